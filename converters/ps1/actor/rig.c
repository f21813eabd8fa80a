#include "converters/ps1/actor/rig.h"

#include "converters/ps1/actor/selection.h"
#include "converters/ps1/model/faces.h"

static double visible_scale(double scale) {
    return fabs(scale) < 1e-6 ? 1 : scale;
}

void rig_prepare(SourceModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (size_t j = 0; j < model->meshes.items[i].primitives.count; j++) {
            const ModelPrimitive *primitive = &model->meshes.items[i].primitives.items[j];
            for (uint32_t k = 0; primitive->influences && k < primitive->vertex_count; k++) {
                ModelInfluences *influences = &primitive->influences[k];
                *influences = (ModelInfluences){.joints = {influences->joints[0]},
                                                .weights = {influences->weights[0] > 0 ? 1 : 0}};
            }
        }
    }
    ModelNode *const nodes = model->nodes.items;
    for (ModelNode *node = nodes + 1; node < nodes + model->nodes.count; node++) {
        Trs shown = node->rest;
        shown.scale = (Vector){visible_scale(shown.scale.x), visible_scale(shown.scale.y),
                               visible_scale(shown.scale.z)};
        const bool hidden = vector_length(vector_subtract(shown.scale, node->rest.scale)) > 0;
        node->world = transform_compose(&nodes[node->parent].world,
                                        hidden ? transform_from_trs(&shown) : node->local);
    }
}

// --- Choosing

// What is known of one of the model's nodes.
typedef struct {
    bool holds;   // vertices follow it directly
    bool needed;  // it or a descendant holds vertices or was asked for
    bool skinned; // it or a descendant is a skin's joint with vertices
    bool moves, stretches, asked_for;
} NodeRole;

// For each node, the one that stands for it. Nameless nodes that only lead to another, as the steps
// of an FBX transform do, count as part of that.
static uint32_t *find_owners(Arena *arena, const SourceModel *model) {
    const size_t count = model->nodes.count;
    uint32_t *owners = ARENA_NEW(arena, uint32_t, count),
             *children = ARENA_NEW(arena, uint32_t, count);
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        const ModelNode *node = &model->nodes.items[i];
        if (*node->name || node->mesh != MODEL_NONE || children[i] != 1)
            owners[i] = i;
        if (i) {
            children[node->parent]++;
            owners[node->parent] = owners[i];
        }
    }
    return owners;
}

static Map nodes_by_name(Arena *arena, const SourceModel *model) {
    Map nodes = {0};
    // A mesh often has its joint's name.
    for (int meshes = 0; meshes < 2; meshes++)
        for (size_t i = 0; i < model->nodes.count; i++)
            if (*model->nodes.items[i].name && (model->nodes.items[i].mesh != MODEL_NONE) == meshes)
                map_add(arena, &nodes, text_bytes(model->nodes.items[i].name), i);
    return nodes;
}

static void note_channel(const ModelChannel *channel, const Trs *rest, NodeRole *role) {
    const double slight = 1e-5;
    role->moves |= channel->interpolation == KEYS_CUBIC;
    for (uint32_t key = 0; key < channel->key_count; key++) {
        if (role->moves && (role->stretches || channel->target != CHANNEL_SCALE))
            return;
        Trs posed = *rest;
        channel_apply(channel, channel->times[key], &posed);
        const Vector ratio = {posed.scale.x / visible_scale(rest->scale.x),
                              posed.scale.y / visible_scale(rest->scale.y),
                              posed.scale.z / visible_scale(rest->scale.z)};
        role->stretches |= fabs(ratio.x - ratio.y) + fabs(ratio.y - ratio.z) > 100 * slight;
        role->moves |= vector_length(vector_subtract(posed.translation, rest->translation)) >
                           slight * vector_length(rest->translation) ||
                       vector_length(vector_subtract(posed.scale, rest->scale)) >
                           slight * vector_length(rest->scale) ||
                       fabs(quaternion_dot(posed.rotation, rest->rotation)) < 1 - slight * slight;
    }
}

static void note_movement(Arena *arena, const SourceModel *model, const Map *names,
                          const ClipFile *file, NodeRole *roles) {
    const uint32_t *owners = find_owners(arena, file->model);
    const ModelNode *nodes = file->model->nodes.items;
    for (size_t i = 0; i < file->clips.count; i++) {
        const ModelClip *clip = file->clips.items[i];
        for (size_t number = 0; number < clip->channels.count; number++) {
            const ModelChannel *channel = &clip->channels.items[number];
            const size_t owner = owners[channel->node];
            const size_t *own =
                file->model == model ? &owner : map_find(names, text_bytes(nodes[owner].name));
            if (!own)
                continue;
            note_channel(channel, &nodes[channel->node].rest, &roles[*own]);
            roles[*own].moves |= file->model != model; // whose rest may be another pose
        }
    }
}

static void note_vertices(const SourceModel *model, uint32_t number, NodeRole *roles) {
    const ModelNode *node = &model->nodes.items[number];
    const ModelMesh *mesh = &model->meshes.items[node->mesh];
    for (const ModelPrimitive *primitive = mesh->primitives.items;
         primitive < mesh->primitives.items + mesh->primitives.count; primitive++) {
        for (uint32_t i = 0; i < primitive_face_start(primitive, primitive->face_count); i++) {
            const uint32_t followed = vertex_node(model, number, primitive, primitive->indices[i]);
            roles[followed].holds = true;
            roles[followed].skinned |= followed != number;
        }
    }
}

static bool note_requests(Job *job, const SourceModel *model, const char *patterns,
                          NodeRole *roles) {
    Texts names = {0};
    for (size_t i = 0; i < model->nodes.count; i++)
        LIST_PUSH(job->arena, &names, model->nodes.items[i].name);
    bool *chosen;
    if (!select_names(job, model->path, "joint", patterns ? patterns : "", &names, &chosen))
        return false;
    for (size_t i = 0; i < names.count; i++)
        roles[i].asked_for = chosen[i] && *names.items[i];
    return true;
}

// The first node becomes a joint only if some vertices follow no other.
static void keep_joints(Arena *arena, const NodeRole *roles, bool with_first, Rig *rig) {
    const SourceModel *model = rig->model;
    Map taken = {0};
    rig->joints.count = 0;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        const NodeRole *role = &roles[i];
        const uint32_t above = i ? rig->joint_of[node->parent] : MODEL_NONE;
        const bool kept = i ? role->asked_for || (role->needed && role->moves) : with_first;
        rig->joint_of[i] = kept ? (uint32_t)rig->joints.count : above;
        if (!kept)
            continue;
        const char *name = *node->name ? node->name : text_format(arena, "node%u", i);
        LIST_PUSH(arena, &rig->joints,
                  (RigJoint){.name = unique_among(arena, &taken, name),
                             .node = i,
                             .parent = above,
                             .skinned = role->skinned,
                             .asked_for = role->asked_for,
                             .stretches = role->stretches});
    }
}

// A file of clips must have every joint of the skins, whether its clips move them or not. Rigid
// parts may be missing, as props are, but not all of them.
static bool check_skeleton(Job *job, const SourceModel *model, const NodeRole *roles,
                           const SourceModel *other) {
    const Map names = nodes_by_name(job->arena, other);
    const char *missing = NULL, *missing_part = NULL;
    bool any = false;
    for (size_t i = model->nodes.count - 1; i > 0; i--) {
        const char *name = model->nodes.items[i].name;
        const bool found = map_find(&names, text_bytes(name));
        any |= found && roles[i].needed;
        missing = !found && roles[i].holds && roles[i].skinned ? name : missing;
        missing_part = !found && roles[i].holds ? name : missing_part;
    }
    missing = missing || any ? missing : missing_part;
    return !missing ||
           job_fail(job, other->path, "has no joint \"%s\", so its skeleton is not that of %s",
                    missing, model->path);
}

bool rig_choose(Job *job, const SourceModel *model, const ClipFile *files, size_t file_count,
                const char *patterns, Rig *rig) {
    Arena *arena = job->arena;
    const uint32_t count = (uint32_t)model->nodes.count;
    NodeRole *roles = ARENA_NEW(arena, NodeRole, count);
    if (!note_requests(job, model, patterns, roles))
        return false;
    const Map names = nodes_by_name(arena, model);
    for (size_t i = 0; i < file_count; i++)
        note_movement(arena, model, &names, &files[i], roles);
    for (uint32_t i = 0; i < count; i++)
        if (model->nodes.items[i].mesh != MODEL_NONE)
            note_vertices(model, i, roles);
    for (uint32_t i = count - 1; i > 0; i--) {
        NodeRole *parent = &roles[model->nodes.items[i].parent];
        roles[i].needed |= roles[i].holds || roles[i].asked_for;
        parent->needed |= roles[i].needed;
        parent->skinned |= roles[i].skinned;
    }
    for (size_t i = 0; i < file_count; i++)
        if (files[i].model != model && !check_skeleton(job, model, roles, files[i].model))
            return false;
    *rig = (Rig){.model = model, .joint_of = ARENA_NEW(arena, uint32_t, count)};
    keep_joints(arena, roles, false, rig);
    for (uint32_t i = 0; i < count; i++)
        if (roles[i].holds && rig->joint_of[i] == MODEL_NONE)
            keep_joints(arena, roles, true, rig);
    return rig->joints.count <= KILN_JOINT_LIMIT ||
           job_fail(job, model->path,
                    "has %zu joints that move or were asked for, and an actor may have %d; the "
                    "first too many is \"%s\"; leave out parts or clips, or merge joints such as "
                    "the fingers'",
                    rig->joints.count, KILN_JOINT_LIMIT, rig->joints.items[KILN_JOINT_LIMIT].name);
}

// --- Spaces

Quaternion rig_joint_axes(const Rig *rig, const RigJoint *joint) {
    const Transform turn = console_axes(1);
    const Transform world = transform_compose(
        &turn, transform_compose(&rig->model->nodes.items[joint->node].world, turn));
    return trs_from_transform(&world).rotation;
}

void rig_place(Rig *rig, double fine_units_per_unit) {
    rig->to_actor = console_axes(fine_units_per_unit);
    for (RigJoint *joint = rig->joints.items; joint < rig->joints.items + rig->joints.count;
         joint++) {
        const Vector origin =
            transform_point(&rig->to_actor, rig->model->nodes.items[joint->node].world.origin);
        Trs frame = IDENTITY_TRS;
        frame.translation = (Vector){round(origin.x), round(origin.y), round(origin.z)};
        frame.rotation = joint->stretches ? rig_joint_axes(rig, joint) : frame.rotation;
        joint->frame = transform_from_trs(&frame);
        joint->box = EMPTY_BOX;
        joint->lever = 1;
    }
}

void rig_measure(Rig *rig, double reach) {
    for (size_t i = rig->joints.count; i-- > 0;) {
        RigJoint *joint = &rig->joints.items[i];
        for (int sign = -1; joint->asked_for && sign <= 1; sign += 2)
            box_add(&joint->box, vector_scale((Vector){reach, reach, reach}, sign / sqrt(3)));
        for (unsigned corner = 0; !box_is_empty(&joint->box) && corner < 8; corner++)
            joint->lever = fmax(joint->lever, vector_length(box_corner(&joint->box, corner)));
        if (joint->parent == MODEL_NONE)
            continue;
        RigJoint *parent = &rig->joints.items[joint->parent];
        const double bone =
            vector_length(vector_subtract(joint->frame.origin, parent->frame.origin));
        parent->lever = fmax(parent->lever, bone + joint->lever);
    }
}

// --- Other files

static bool is_below(const SourceModel *model, uint32_t node, uint32_t ancestor) {
    while (node != MODEL_NONE && node > ancestor)
        node = model->nodes.items[node].parent;
    return node == ancestor;
}

// Gives the file's node for a joint in `*node`, after those of the joints before it.
static bool match_joint(Job *job, const Rig *rig, const RigJoint *joint, const Map *names,
                        const ClipFile *file, uint32_t *node) {
    const char *name = rig->model->nodes.items[joint->node].name, *path = file->model->path;
    const size_t *found = joint->node ? map_find(names, text_bytes(name)) : &(size_t){0};
    const uint32_t above = joint->parent == MODEL_NONE ? 0 : file->nodes[joint->parent];
    *node = found && above != MODEL_NONE ? (uint32_t)*found : MODEL_NONE;
    if (!found && joint->skinned)
        return job_fail(job, path, "has no joint \"%s\", so its skeleton is not that of %s",
                        joint->name, rig->model->path);
    return *node == MODEL_NONE || is_below(file->model, *node, above) ||
           job_fail(job, path,
                    "has no joint \"%s\" below \"%s\", so its skeleton is not that of %s", name,
                    rig->joints.items[joint->parent].name, rig->model->path);
}

static double size_of(const Transform *transform) {
    return vector_length(transform->x) + vector_length(transform->y) + vector_length(transform->z);
}

// Another file may count its bones in another unit, and rest in another pose.
bool rig_bind(Job *job, const Rig *rig, ClipFile *file) {
    const size_t count = rig->joints.count;
    const Map names = nodes_by_name(job->arena, file->model);
    file->nodes = ARENA_NEW(job->arena, uint32_t, count);
    file->to_node = ARENA_NEW(job->arena, Transform, count);
    file->from_node = ARENA_NEW(job->arena, Transform, count);
    file->to_actor = transform_scaled(rig->to_actor, file->model->metres / rig->model->metres);
    for (size_t i = 0; i < count; i++) {
        const RigJoint *joint = &rig->joints.items[i];
        file->nodes[i] = joint->node;
        if (file->model != rig->model &&
            !match_joint(job, rig, joint, &names, file, &file->nodes[i]))
            return false;
        if (file->nodes[i] == MODEL_NONE)
            continue;
        const Transform own =
            transform_compose(&rig->to_actor, rig->model->nodes.items[joint->node].world);
        const Transform other =
            transform_compose(&file->to_actor, file->model->nodes.items[file->nodes[i]].world);
        const Transform inverse = transform_inverse(&own);
        file->to_node[i] = transform_scaled(transform_compose(&inverse, joint->frame),
                                            size_of(&own) / size_of(&other));
        file->from_node[i] = transform_inverse(&file->to_node[i]);
    }
    return true;
}
