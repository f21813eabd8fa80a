// A model file's nodes to a level's objects and lights. A mesh that several nodes show becomes one
// object, in its own axes; any other is turned and moved to where it stands.
#include "converters/base/maths.h"
#include "converters/base/stored.h"
#include "converters/ps1/level/level.h"
#include "converters/ps1/model/faces.h"
#include "converters/reduce/level/regions.h"

// Nodes with the same key can share an object.
typedef struct {
    uint64_t mesh; // a hash of it, since an exporter may write one mesh many times
    int32_t proportions[2], octave;
    uint32_t hidden;
} ShareKey;

typedef struct {
    size_t nodes;
    bool made;
    size_t object;
    Transform to_object; // from the mesh's space
} SharedMesh;

typedef struct {
    FaceBuilder builder;
    Transform to_console;
    ScannedLevel level;
    uint64_t *hashes; // for each mesh
    Welder keys;
    LIST(SharedMesh) shares;
} LevelScanner;

BoundingBox node_bounds(Arena *arena, const SourceModel *model, const ModelNode *node,
                        const Transform *onward) {
    BoundingBox box = EMPTY_BOX;
    for (size_t i = 0; i < model->meshes.items[node->mesh].primitives.count; i++) {
        Transform placed;
        const ModelPrimitive primitive = model_placed_primitive(arena, model, node, i, &placed);
        placed = transform_compose(onward, placed);
        const uint32_t corners = primitive_face_start(&primitive, primitive.face_count);
        for (uint32_t corner = 0; corner < corners; corner++)
            box_add(&box,
                    transform_point(&placed, vector_from_model(
                                                 primitive.positions[primitive.indices[corner]])));
    }
    return box;
}

static uint64_t hash_array(const void *items, size_t count, size_t size, uint64_t seed) {
    return hash_bytes((KilnBytes){items, items ? count * size : 0}, seed);
}

static uint64_t hash_mesh(const ModelMesh *mesh) {
    uint64_t hash = 0;
    for (size_t i = 0; i < mesh->primitives.count; i++) {
        const ModelPrimitive *part = &mesh->primitives.items[i];
        hash = hash_bytes(BYTES_OF(part->material), hash);
        hash = hash_array(part->positions, part->vertex_count, sizeof(ModelVector), hash);
        hash = hash_array(part->normals, part->vertex_count, sizeof(ModelVector), hash);
        hash = hash_array(part->uvs, part->vertex_count, sizeof(ModelUv), hash);
        hash = hash_array(part->colours, part->vertex_count, sizeof(ModelColour), hash);
        hash = hash_array(part->face_starts, part->face_count, sizeof(uint32_t), hash);
        hash = hash_array(part->indices, primitive_face_start(part, part->face_count),
                          sizeof(uint32_t), hash);
    }
    return hash;
}

static Vector axis_lengths(const Transform *transform) {
    return (Vector){vector_length(transform->x), vector_length(transform->y),
                    vector_length(transform->z)};
}

// NULL if the node is skinned, flattened or sheared.
static SharedMesh *share_of(LevelScanner *scanner, const ModelNode *node, NodeUse use) {
    const Transform placed = transform_compose(&scanner->to_console, node->world);
    const Vector scale = axis_lengths(&placed);
    const double squareness = fabs(transform_determinant(&placed)) / (scale.x * scale.y * scale.z);
    if (node->skin != MODEL_NONE || !(squareness > 1 - 1e-8) ||
        !(fmax(scale.y, scale.z) < 1e5 * scale.x))
        return NULL;
    const ShareKey key = {.mesh = scanner->hashes[node->mesh],
                          .proportions = {(int32_t)round(scale.y / scale.x * 8192),
                                          (int32_t)round(scale.z / scale.x * 8192)},
                          .octave = (int32_t)round(exact_log2(scale.x)),
                          .hidden = use.roles & ROLE_HIDDEN};
    Arena *arena = scanner->builder.job->arena;
    const uint32_t number = WELD(arena, &scanner->keys, &key);
    if (number == scanner->shares.count)
        LIST_PUSH(arena, &scanner->shares, (SharedMesh){0});
    return &scanner->shares.items[number];
}

static Transform moved_by(Vector step) {
    Transform transform = IDENTITY_TRANSFORM;
    transform.origin = step;
    return transform;
}

static bool add_primitive(LevelScanner *scanner, ModelPrimitive primitive,
                          const Transform *transform, NodeUse use, Mesh *mesh) {
    if (use.roles & ROLE_HIDDEN)
        primitive.uvs = NULL;
    else
        scanner->level.painted |= primitive.colours && !primitive.alpha_only;
    return faces_add(&scanner->builder, &primitive, transform, NULL, mesh);
}

static bool add_object(LevelScanner *scanner, const ModelNode *node, Mesh *mesh) {
    const char *name =
        *node->name ? node->name : scanner->builder.model->meshes.items[node->mesh].name;
    if (!faces_finish(&scanner->builder, mesh))
        return false;
    LIST_PUSH(mesh->arena, &scanner->level.model.objects, faces_object(name, (Vector){0}, mesh));
    return true;
}

// `onward` leads from the source's world to the object's space.
static bool add_whole(LevelScanner *scanner, const ModelNode *node, NodeUse use,
                      const Transform *onward) {
    const SourceModel *model = scanner->builder.model;
    Mesh mesh = {.arena = scanner->builder.job->arena};
    for (size_t i = 0; i < model->meshes.items[node->mesh].primitives.count; i++) {
        Transform placed;
        const ModelPrimitive primitive =
            model_placed_primitive(mesh.arena, model, node, i, &placed);
        placed = transform_compose(onward, placed);
        if (!add_primitive(scanner, primitive, &placed, use, &mesh))
            return false;
    }
    return add_object(scanner, node, &mesh);
}

static void place(LevelScanner *scanner, size_t object, Transform transform, NodeUse use) {
    LIST_PUSH(scanner->builder.job->arena, &scanner->level.placed,
              (PlacedObject){.transform = transform, .use = use, .object = object});
}

static void place_last(LevelScanner *scanner, Vector origin, NodeUse use) {
    place(scanner, scanner->level.model.objects.count - 1, moved_by(origin), use);
}

static bool add_in_regions(LevelScanner *scanner, const ModelNode *node, NodeUse use) {
    Job *job = scanner->builder.job;
    const SourceModel *model = scanner->builder.model;
    for (size_t i = 0; i < model->meshes.items[node->mesh].primitives.count; i++) {
        Transform placed;
        const ModelPrimitive primitive =
            model_placed_primitive(job->arena, model, node, i, &placed);
        placed = transform_compose(&scanner->to_console, placed);
        PrimitiveRegions regions = {0};
        if (!primitive_regions(job->arena, &primitive, &placed, &regions))
            return job_fail(job, model->path, "would have more than %d polygons; simplify it",
                            MODEL_POLYGON_LIMIT);
        for (size_t region = 0; region < regions.count; region++) {
            const Vector centre = vector_from_whole(regions.items[region].centre);
            Transform local = placed;
            local.origin = vector_subtract(placed.origin, centre);
            Mesh mesh = {.arena = job->arena};
            if (!add_primitive(scanner, regions.items[region].primitive, &local, use, &mesh) ||
                !add_object(scanner, node, &mesh))
                return false;
            place_last(scanner, centre, use);
        }
    }
    return true;
}

// The object's coordinates start at 0, as KilnPlacement.offset needs. Gives false if it is too
// wide.
static bool choose_object_space(LevelScanner *scanner, const ModelNode *node, SharedMesh *share) {
    const Transform placed = transform_compose(&scanner->to_console, node->world);
    const Vector scale = axis_lengths(&placed);
    share->to_object =
        (Transform){.x = {scale.x, 0, 0}, .y = {0, -scale.y, 0}, .z = {0, 0, -scale.z}};
    const Transform onward = transform_compose(&share->to_object, transform_inverse(&node->world));
    const BoundingBox box =
        node_bounds(scanner->builder.job->arena, scanner->builder.model, node, &onward);
    if (!(box_width(&box) < WIDEST_LEVEL_MESH / 2.0 && farthest_reach(&box) < KILN_LEVEL_REACH))
        return false;
    share->to_object.origin = vector_scale(vector_from_whole(whole_vector(box.low)), -1);
    return true;
}

static bool add_node(LevelScanner *scanner, const ModelNode *node, NodeUse use) {
    Job *job = scanner->builder.job;
    const SourceModel *model = scanner->builder.model;
    const BoundingBox box = node_bounds(job->arena, model, node, &scanner->to_console);
    if (!(box.low.x <= box.high.x))
        return true;
    const double reach = farthest_reach(&box), scale = scanner->builder.totals.scale;
    if (!(reach < KILN_LEVEL_REACH - REGION_WIDTH))
        return job_fail(job, model->path,
                        "\"%s\" reaches %.6g units from the origin at a scale of %g, and a level "
                        "ends at %d; move it nearer, leave it out, or lower --scale",
                        node->name, reach, scale, KILN_LEVEL_REACH - REGION_WIDTH);

    SharedMesh *share = share_of(scanner, node, use);
    if (share && share->nodes > 1 && (share->made || choose_object_space(scanner, node, share))) {
        const Transform onward =
            transform_compose(&share->to_object, transform_inverse(&node->world));
        if (!share->made) {
            share->made = true;
            share->object = scanner->level.model.objects.count;
            if (!add_whole(scanner, node, use, &onward))
                return false;
        }
        use.shared = true;
        place(scanner, share->object,
              transform_compose(&scanner->to_console, transform_inverse(&onward)), use);
        return true;
    }
    if (box_width(&box) > 2 * INT16_MAX - 8)
        return add_in_regions(scanner, node, use);
    const Vector centre = vector_from_whole(whole_vector(box_middle(&box)));
    Transform onward = scanner->to_console;
    onward.origin = vector_scale(centre, -1);
    if (!add_whole(scanner, node, use, &onward))
        return false;
    place_last(scanner, centre, use);
    return true;
}

// Blender shows a white surface at full brightness under pi watts a square metre, and exports a
// watt as 683 lumens.
static void add_light(LevelScanner *scanner, const ModelNode *node) {
    const SourceModel *model = scanner->builder.model;
    const ModelLight *light = &model->lights.items[node->light];
    const Transform placed = transform_compose(&scanner->to_console, node->world);
    const double scale = scanner->builder.totals.scale, metre = scale / model->metres;
    const double level =
        light->intensity / (683 * PI) * (light->kind == MODEL_SUN ? 1 : metre * metre);
    const Vector power = vector_scale(
        (Vector){fmax(light->colour[0], 0), fmax(light->colour[1], 0), fmax(light->colour[2], 0)},
        level);
    if (!(level > 0 && vector_largest(power) > 0 && vector_largest(power) < 1e30 &&
          vector_length(placed.origin) < 1e30))
        return;
    LIST_PUSH(scanner->builder.job->arena, &scanner->level.lights,
              (BakedLight){.kind = light->kind,
                           .position = placed.origin,
                           .direction = vector_unit(vector_scale(placed.z, -1)),
                           .power = power,
                           .range = light->range * scale,
                           .inner_cosine = exact_cos(KILN_CLAMP(light->inner_cone, 0, PI)),
                           .outer_cosine = exact_cos(KILN_CLAMP(light->outer_cone, 0, PI))});
}

static bool has_faces(const ModelNode *node, NodeUse use) {
    return node->mesh != MODEL_NONE && !(use.roles & (ROLE_LEFT_OUT | ROLE_TRIGGER));
}

static bool add_nodes(LevelScanner *scanner, const NodeUse *uses) {
    const SourceModel *model = scanner->builder.model;
    const ModelNode *nodes = model->nodes.items;
    scanner->hashes = ARENA_NEW(scanner->builder.job->arena, uint64_t, model->meshes.count);
    for (size_t i = 0; i < model->meshes.count; i++)
        scanner->hashes[i] = hash_mesh(&model->meshes.items[i]);
    for (size_t i = 0; i < model->nodes.count; i++) {
        SharedMesh *share =
            has_faces(&nodes[i], uses[i]) ? share_of(scanner, &nodes[i], uses[i]) : NULL;
        if (share)
            share->nodes++;
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        if (has_faces(&nodes[i], uses[i]) && !add_node(scanner, &nodes[i], uses[i]))
            return false;
        if (nodes[i].light != MODEL_NONE && !(uses[i].roles & ROLE_LEFT_OUT))
            add_light(scanner, &nodes[i]);
    }
    return true;
}

// --- The flat form -------------------------------------------------------------------------------

static void write_part(KilnWriter *writer, const void *data, size_t size) {
    kiln_write_le64(writer, size);
    kiln_write_bytes(writer, data, size);
}

static KilnBytes read_part(KilnReader *reader) {
    return kiln_read_bytes(reader, kiln_read_le64(reader));
}

static KilnBytes flatten(Arena *arena, const ScannedLevel *level) {
    KilnWriter writer = arena_writer(arena);
    write_part(&writer, level->placed.items, level->placed.count * sizeof(PlacedObject));
    write_part(&writer, level->lights.items, level->lights.count * sizeof(BakedLight));
    write_part(&writer, level->markers.data, level->markers.size);
    write_part(&writer, level->properties.data, level->properties.size);
    write_part(&writer, level->text.data, level->text.size);
    kiln_write_le64(&writer, level->painted);
    kiln_write_le64(&writer, level->door_count);
    kiln_write_le64(&writer, level->metre);
    scanned_write(&writer, &level->model);
    return kiln_written(&writer);
}

bool scanned_level_read(Job *job, const char *path, KilnBytes bytes, ScannedLevel *level) {
    KilnReader reader = kiln_reader(bytes);
    const KilnBytes placed = read_part(&reader), lights = read_part(&reader);
    level->placed.items = arena_copy(job->arena, placed.data, placed.size);
    level->placed.count = placed.size / sizeof(PlacedObject);
    level->lights.items = arena_copy(job->arena, lights.data, lights.size);
    level->lights.count = lights.size / sizeof(BakedLight);
    level->markers = read_part(&reader);
    level->properties = read_part(&reader);
    level->text = read_part(&reader);
    level->painted = kiln_read_le64(&reader);
    level->door_count = kiln_read_le64(&reader);
    level->metre = kiln_read_le64(&reader);
    return scanned_read(job, path, kiln_read_bytes(&reader, kiln_reader_left(&reader)),
                        &level->model);
}

bool level_scan(Job *job, const char *path, const LevelSettings *settings, KilnBytes *scanned,
                ModelImages *images) {
    SourceModel model;
    if (!model_read(job, path, settings->model.up, &model))
        return false;
    ModelSettings faces = settings->model;
    faces.lighting = LIGHTING_BAKED;
    const double scale = console_scale(&model, &faces);
    LevelScanner scanner = {.builder = {.job = job,
                                        .model = &model,
                                        .settings = &faces,
                                        .box = EMPTY_BOX,
                                        .totals.scale = scale},
                            .to_console = console_axes(scale)};
    NodeUse *uses = ARENA_NEW(job->arena, NodeUse, model.nodes.count);
    if (!level_find_markers(job, &model, settings, &scanner.to_console, uses, &scanner.level) ||
        !add_nodes(&scanner, uses))
        return false;
    if (!(scanner.builder.kept_area > scanner.builder.source_area / 2))
        return job_fail(job, path,
                        scanner.builder.source_area > 0
                            ? "is so small that most of its faces collapse; raise --scale"
                            : "holds no faces, or all are left out");
    if (model.clips.count)
        job_warn(job, path,
                 "its animation (%zu clip%s) is left out, since a level stands still; make what "
                 "moves an actor or a door",
                 model.clips.count, text_plural(model.clips.count));

    ScannedModel whole = faces_scanned(&scanner.builder);
    whole.objects = scanner.level.model.objects;
    scanner.level.model = whole;
    scanner.level.metre = (uint64_t)fmin(round(scale / model.metres * KILN_ONE), UINT32_MAX);
    *scanned = flatten(job->arena, &scanner.level);
    *images = whole.images;
    return true;
}
