// The one check of what a reader has made, after which the model can be trusted.
#include "converters/read/model/reader.h"

static bool is_finite(ModelVector a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static bool transform_is_finite(const Transform *transform) {
    return is_finite(model_vector(transform->x)) && is_finite(model_vector(transform->y)) &&
           is_finite(model_vector(transform->z)) && is_finite(model_vector(transform->origin));
}

static bool fail_not_finite(Job *job, const char *path) {
    return job_fail(job, path, "has a coordinate that is not a finite number");
}

static bool is_used(const ModelPrimitive *primitive, uint32_t vertex) {
    for (uint32_t i = 0; i < primitive_face_start(primitive, primitive->face_count); i++)
        if (primitive->indices[i] == vertex)
            return true;
    return false;
}

// Exporters leave rubbish in vertices that no face uses, and NaN as the normal of a face with no
// area.
static bool check_vertices(Job *job, const char *path, const ModelPrimitive *primitive) {
    enum { MOST_UNUSED = 64 };
    unsigned unused = 0;
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        if (primitive->normals && !is_finite(primitive->normals[i]))
            primitive->normals[i] = (ModelVector){0};
        const bool placed = is_finite(primitive->positions[i]);
        const bool mapped = !primitive->uvs || (fabsf(primitive->uvs[i].across) <= MODEL_UV_LIMIT &&
                                                fabsf(primitive->uvs[i].down) <= MODEL_UV_LIMIT);
        if (placed && mapped)
            continue;
        if (unused++ == MOST_UNUSED || is_used(primitive, i))
            return placed ? job_fail(job, path,
                                     "has a texture coordinate that is not a finite number within "
                                     "%d of zero",
                                     MODEL_UV_LIMIT)
                          : fail_not_finite(job, path);
        primitive->positions[i] = (ModelVector){0};
        if (primitive->uvs)
            primitive->uvs[i] = (ModelUv){0};
    }
    return true;
}

static bool check_faces(Job *job, const char *path, const ModelPrimitive *primitive) {
    for (uint32_t i = 0; primitive->face_starts && i < primitive->face_count; i++)
        if (primitive_face_sides(primitive, i) > MODEL_SIDE_LIMIT)
            return job_fail(job, path, "has a polygon of %u corners, and the most is %d; cut it up",
                            primitive_face_sides(primitive, i), MODEL_SIDE_LIMIT);
    const uint32_t end = primitive_face_start(primitive, primitive->face_count);
    uint32_t highest = 0;
    for (uint32_t i = 0; i < end; i++)
        highest = KILN_MAX(highest, primitive->indices[i]);
    return highest < primitive->vertex_count || fail_bad_index(job, path);
}

// What a node that places the mesh must answer for.
typedef struct {
    uint64_t faces;
    size_t joints; // that its skin needs
} MeshNeeds;

static bool check_mesh(Job *job, const char *path, const ModelMesh *mesh, MeshNeeds *needs) {
    for (size_t i = 0; i < mesh->primitives.count; i++) {
        const ModelPrimitive *primitive = &mesh->primitives.items[i];
        if (!check_faces(job, path, primitive) || !check_vertices(job, path, primitive))
            return false;
        needs->faces += primitive->face_count;
        for (uint32_t j = 0; primitive->influences && j < primitive->vertex_count; j++)
            for (int k = 0; k < MODEL_INFLUENCES; k++)
                needs->joints = KILN_MAX(needs->joints, primitive->influences[j].joints[k] + 1U);
    }
    return true;
}

static bool check_nodes(Job *job, const SourceModel *model, const MeshNeeds *needs) {
    uint64_t faces = 0;
    ModelNode *const nodes = model->nodes.items;
    for (ModelNode *node = nodes; node < nodes + model->nodes.count; node++) {
        node->world = node == nodes ? node->local
                                    : transform_compose(&nodes[node->parent].world, node->local);
        if (!transform_is_finite(&node->world))
            return fail_not_finite(job, model->path);
        if (node->mesh != MODEL_NONE && !needs[node->mesh].faces)
            node->mesh = MODEL_NONE;
        if (node->mesh == MODEL_NONE || !needs[node->mesh].joints)
            node->skin = MODEL_NONE;
        if (node->skin != MODEL_NONE &&
            needs[node->mesh].joints > model->skins.items[node->skin].count)
            return job_fail(job, model->path,
                            "has a vertex whose joint is not in its skin; export it again");
        faces += node->mesh == MODEL_NONE ? 0 : needs[node->mesh].faces;
    }
    return faces <= MODEL_POLYGON_LIMIT || fail_too_many_faces(job, model->path);
}

static bool channel_is_valid(const ModelChannel *channel) {
    bool valid = isfinite(channel->times[0]) && isfinite(channel->times[channel->key_count - 1]);
    for (uint32_t i = 1; i < channel->key_count; i++)
        valid &= channel->times[i] >= channel->times[i - 1];
    for (size_t i = 0; i < channel_value_count(channel); i++)
        valid &= isfinite(channel->values[i]) != 0;
    return valid;
}

// A damaged clip is no reason to refuse a model that may be wanted only as it stands.
static void drop_damaged_clips(Job *job, SourceModel *model) {
    size_t kept = 0;
    for (size_t i = 0; i < model->clips.count; i++) {
        const ModelClip *clip = &model->clips.items[i];
        bool valid = true;
        for (size_t j = 0; j < clip->channels.count; j++)
            valid &= channel_is_valid(&clip->channels.items[j]);
        if (valid)
            model->clips.items[kept++] = *clip;
        else
            job_warn(job, model->path,
                     "its clip \"%s\" has keys that are out of order or not finite, and is left "
                     "out; export it again",
                     clip->name);
    }
    model->clips.count = kept;
}

bool model_finish(Job *job, SourceModel *model) {
    MeshNeeds *needs = ARENA_NEW(job->arena, MeshNeeds, model->meshes.count);
    for (size_t i = 0; i < model->meshes.count; i++)
        if (!check_mesh(job, model->path, &model->meshes.items[i], &needs[i]))
            return false;
    for (size_t i = 0; i < model->skins.count; i++)
        for (size_t j = 0; j < model->skins.items[i].count; j++)
            if (!transform_is_finite(&model->skins.items[i].items[j].inverse_bind))
                return fail_not_finite(job, model->path);
    for (size_t i = 0; i < model->materials.count; i++) {
        double *colour = model->materials.items[i].colour;
        for (int j = 0; j < 4; j++)
            colour[j] = fmin(fmax(colour[j], 0), 1);
    }
    drop_damaged_clips(job, model);
    return check_nodes(job, model, needs);
}
