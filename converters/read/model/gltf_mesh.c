// A glTF file's meshes.
#include <stdio.h>

#include "converters/read/model/gltf.h"
#include "converters/read/model/welder.h"

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN }; // a mode

typedef struct {
    Gltf *gltf;
    const cJSON *json, *attributes;
    ModelPrimitive primitive;
    const uint32_t *chosen; // the file's number for each vertex; NULL if it is the same
} PrimitiveReader;

static uint32_t corner_position(size_t mode, uint32_t face, uint32_t corner) {
    if (mode == TRIANGLE_STRIP)
        return face + (face % 2 && corner < 2 ? 1 - corner : corner);
    if (mode == TRIANGLE_FAN)
        return corner ? face + corner : 0;
    return 3 * face + corner;
}

// Primitives may each use a little of one vast set of vertices.
static void keep_used_vertices(PrimitiveReader *reader) {
    ModelPrimitive *primitive = &reader->primitive;
    Welder used = {0};
    for (uint32_t i = 0; i < 3 * primitive->face_count; i++)
        primitive->indices[i] = WELD(reader->gltf->job->arena, &used, &primitive->indices[i]);
    arena_release(reader->gltf->job->arena, used.slots);
    reader->chosen = used.records;
    primitive->vertex_count = used.count;
}

static bool read_faces(PrimitiveReader *reader) {
    Gltf *gltf = reader->gltf;
    ModelPrimitive *primitive = &reader->primitive;
    const cJSON *indexed = json_member(reader->json, "indices");
    GltfAccessor positions, indices = {0};
    if (!gltf_accessor(gltf, json_member(reader->attributes, "POSITION"), &positions) ||
        (indexed && !gltf_accessor(gltf, indexed, &indices)))
        return false;
    const uint32_t count = indexed ? indices.count : positions.count;
    const size_t mode = gltf_size(reader->json, "mode", TRIANGLES);
    if (mode < TRIANGLES) {
        gltf->model->lines_and_points += mode == LINES ? count / 2 : count;
        return true;
    }
    if (mode > TRIANGLE_FAN)
        return job_fail(gltf->job, gltf->model->path, "is damaged: a mesh has the mode %zu", mode);
    const bool chained = mode == TRIANGLE_STRIP || mode == TRIANGLE_FAN;
    const uint32_t faces = chained ? KILN_MAX(count, 2) - 2 : count / 3;
    if (faces > MODEL_POLYGON_LIMIT)
        return fail_too_many_faces(gltf->job, gltf->model->path);
    if (!gltf_spend(gltf, (uint64_t)3 * faces))
        return false;
    primitive->face_count = faces;
    primitive->vertex_count = positions.count;
    primitive->indices = arena_resize(gltf->job->arena, NULL, faces, 3 * sizeof(uint32_t));
    for (uint32_t i = 0; i < 3 * faces; i++) {
        const uint32_t at = chained ? corner_position(mode, i / 3, i % 3) : i;
        primitive->indices[i] = indexed ? accessor_integer(&indices, at) : at;
        if (primitive->indices[i] >= positions.count)
            return fail_bad_index(gltf->job, gltf->model->path);
    }
    if (positions.count > 3 * faces)
        keep_used_vertices(reader);
    return true;
}

// Leaves `*floats` at NULL if `attributes` has no such member.
static bool read_attribute(const PrimitiveReader *reader, const cJSON *attributes, const char *name,
                           size_t width, float **floats) {
    const cJSON *index = json_member(attributes, name);
    *floats = NULL;
    return !index || gltf_floats(reader->gltf, index, reader->chosen,
                                 reader->primitive.vertex_count, width, floats);
}

// With what the morph targets add to it at their `weights`.
static bool read_morphed(const PrimitiveReader *reader, const char *name, size_t width,
                         const cJSON *weights, float **floats) {
    if (!read_attribute(reader, reader->attributes, name, width, floats))
        return false;
    const cJSON *targets = json_member(reader->json, "targets");
    const cJSON *target = targets ? targets->child : NULL;
    for (const cJSON *weight = weights ? weights->child : NULL; *floats && target && weight;
         target = target->next, weight = weight->next) {
        float *steps = NULL;
        if (weight->valuedouble != 0 && !read_attribute(reader, target, name, width, &steps))
            return false;
        for (size_t i = 0; steps && i < reader->primitive.vertex_count * width; i++)
            (*floats)[i] += (float)weight->valuedouble * steps[i];
        arena_release(reader->gltf->job->arena, steps);
    }
    return true;
}

typedef struct {
    char text[24];
} SetName;

static SetName set_name(const char *kind, unsigned set) {
    SetName name;
    snprintf(name.text, sizeof name.text, "%s_%u", kind, set);
    return name;
}

static bool read_influences(PrimitiveReader *reader) {
    enum { MOST_SETS = 8, PER_SET = 4 };
    Arena *arena = reader->gltf->job->arena;
    ModelPrimitive *primitive = &reader->primitive;
    for (unsigned set = 0; set < MOST_SETS; set++) {
        const SetName joint_set = set_name("JOINTS", set), weight_set = set_name("WEIGHTS", set);
        float *joints, *weights;
        if (!read_attribute(reader, reader->attributes, joint_set.text, PER_SET, &joints) ||
            !read_attribute(reader, reader->attributes, weight_set.text, PER_SET, &weights))
            return false;
        if (!joints || !weights)
            break;
        if (!set)
            primitive->influences = ARENA_NEW(arena, ModelInfluences, primitive->vertex_count);
        for (size_t i = 0; i < (size_t)PER_SET * primitive->vertex_count; i++)
            influences_add(&primitive->influences[i / PER_SET],
                           (uint16_t)fminf(fmaxf(joints[i], 0), UINT16_MAX), weights[i]);
        arena_release(arena, joints);
        arena_release(arena, weights);
    }
    return true;
}

static bool read_primitive(Gltf *gltf, const cJSON *json, const cJSON *weights, ModelMesh *mesh) {
    PrimitiveReader reader = {
        .gltf = gltf, .json = json, .attributes = json_member(json, "attributes")};
    ModelPrimitive *primitive = &reader.primitive;
    if (!json_member(reader.attributes, "POSITION"))
        return true;
    if (!gltf_material(gltf, json_member(json, "material"), &primitive->material) ||
        !read_faces(&reader))
        return false;
    const MaterialDraft *draft = &gltf->drafts.items[primitive->material];
    SetName uv_set = set_name("TEXCOORD", draft->uv_channel);
    if (!json_member(reader.attributes, uv_set.text))
        uv_set = set_name("TEXCOORD", 0);
    float *positions, *normals, *colours, *uvs = NULL;
    if (!read_morphed(&reader, "POSITION", 3, weights, &positions) ||
        !read_morphed(&reader, "NORMAL", 3, weights, &normals) ||
        !read_attribute(&reader, reader.attributes, "COLOR_0", 4, &colours) ||
        (draft->material.texture.written &&
         !read_morphed(&reader, uv_set.text, 2, weights, &uvs)) ||
        !read_influences(&reader))
        return false;
    primitive->positions = (ModelVector *)positions;
    primitive->normals = (ModelVector *)normals;
    primitive->colours = (ModelColour *)colours;
    primitive->uvs = (ModelUv *)uvs;
    mesh_add_primitive(gltf->job->arena, gltf->model, mesh, *primitive, draft);
    return true;
}

// A node with morph weights of its own gets a mesh of its own.
bool gltf_mesh(Gltf *gltf, const cJSON *node, uint32_t *number) {
    enum { NUMBERS_IN_A_PRIMITIVE = 256 }; // what even an empty one costs
    GltfRow *row;
    if (!gltf_need_row(gltf, &gltf->meshes, json_member(node, "mesh"), "a mesh", &row))
        return false;
    const cJSON *own_weights = json_member(node, "weights");
    *number = row->number;
    if (*number != MODEL_NONE && !own_weights)
        return true;
    const cJSON *weights = own_weights ? own_weights : json_member(row->json, "weights");
    ModelMesh mesh = {.name = gltf_text(row->json, "name", ""),
                      .properties = gltf_properties(gltf->job->arena, row->json)};
    const cJSON *primitive;
    cJSON_ArrayForEach(primitive, json_member(row->json, "primitives")) {
        if (!gltf_spend(gltf, NUMBERS_IN_A_PRIMITIVE) ||
            !read_primitive(gltf, primitive, weights, &mesh))
            return false;
    }
    *number = (uint32_t)gltf->model->meshes.count;
    LIST_PUSH(gltf->job->arena, &gltf->model->meshes, mesh);
    row->number = own_weights ? row->number : *number;
    return true;
}
