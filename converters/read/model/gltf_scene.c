// A glTF file's nodes, with their lights, cameras and instances.
#include <string.h>

#include "converters/base/maths.h"
#include "converters/read/model/gltf.h"

// A node whose children are being read.
typedef struct {
    GltfRow *row;
    uint32_t number;
    const cJSON *next_child;
    bool shown;
} OpenNode;

typedef struct {
    Gltf *gltf;
    LIST(OpenNode) path;       // from a root; kept here since a chain of nodes can be long
    bool *on_path;             // for each of the file's nodes
    LIST(const cJSON *) skins; // for each of the model's nodes: the index of its skin, or NULL
} SceneReader;

static void set_place(ModelNode *node, Trs trs) {
    trs.rotation = quaternion_unit(trs.rotation);
    node->rest = trs;
    node->local = transform_from_trs(&trs);
}

static void read_place(const cJSON *json, ModelNode *node) {
    if (json_member(json, "matrix")) {
        double m[16] = {[0] = 1, [5] = 1, [10] = 1};
        gltf_numbers(json, "matrix", m, KILN_COUNT(m));
        node->local = (Transform){
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        node->rest = trs_from_transform(&node->local);
        return;
    }
    double t[3] = {0}, r[4] = {[3] = 1}, s[3] = {1, 1, 1};
    gltf_numbers(json, "translation", t, 3);
    gltf_numbers(json, "rotation", r, 4);
    gltf_numbers(json, "scale", s, 3);
    set_place(node, (Trs){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}});
}

static uint32_t read_light(const Gltf *gltf, const cJSON *node) {
    GltfRow *row =
        gltf_row(&gltf->lights, json_member(gltf_extension(node, "KHR_lights_punctual"), "light"));
    if (!row || row->number != MODEL_NONE)
        return row ? row->number : MODEL_NONE;
    const cJSON *json = row->json, *spot = json_member(json, "spot");
    const char *type = gltf_text(json, "type", "");
    ModelLight light = {.kind = !strcmp(type, "spot") ? MODEL_SPOT_LIGHT : MODEL_POINT_LIGHT,
                        .colour = {1, 1, 1},
                        .intensity = gltf_number(json, "intensity", 1),
                        .range = gltf_number(json, "range", 0),
                        .inner_cone = gltf_number(spot, "innerConeAngle", 0),
                        .outer_cone = gltf_number(spot, "outerConeAngle", PI / 4)};
    light.kind = !strcmp(type, "directional") ? MODEL_SUN : light.kind;
    gltf_numbers(json, "color", light.colour, 3);
    row->number = (uint32_t)gltf->model->lights.count;
    LIST_PUSH(gltf->job->arena, &gltf->model->lights, light);
    return row->number;
}

static uint32_t read_camera(const Gltf *gltf, const cJSON *node) {
    GltfRow *row = gltf_row(&gltf->cameras, json_member(node, "camera"));
    if (!row || row->number != MODEL_NONE)
        return row ? row->number : MODEL_NONE;
    const cJSON *lens = json_member(row->json, gltf_text(row->json, "type", "perspective"));
    row->number = (uint32_t)gltf->model->cameras.count;
    LIST_PUSH(gltf->job->arena, &gltf->model->cameras,
              (ModelCamera){.field_of_view = gltf_number(lens, "yfov", 0)});
    return row->number;
}

static bool add_node(SceneReader *reader, const char *name, uint32_t parent, ModelNode **node) {
    Gltf *gltf = reader->gltf;
    SourceModel *model = gltf->model;
    if (model->nodes.count >= MODEL_NODE_LIMIT)
        return job_fail(gltf->job, model->path, "has more than %d nodes; join some of them",
                        MODEL_NODE_LIMIT);
    const uint32_t number =
        model_add_node(gltf->job->arena, model, name, parent, IDENTITY_TRANSFORM);
    LIST_PUSH(gltf->job->arena, &reader->skins, NULL);
    *node = &model->nodes.items[number];
    return true;
}

// EXT_mesh_gpu_instancing: the node's mesh goes to a new child for each instance.
static bool add_instances(SceneReader *reader, const cJSON *attributes, uint32_t parent) {
    static const char *const names[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    static const float plain[3][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
    Gltf *gltf = reader->gltf;
    GltfAccessor first;
    if (!gltf_accessor(gltf, attributes->child, &first))
        return false;
    float *values[3] = {0};
    for (int i = 0; i < 3; i++)
        if (json_member(attributes, names[i]) &&
            !gltf_floats(gltf, json_member(attributes, names[i]), NULL, first.count, 4, &values[i]))
            return false;
    const ModelNode owner = gltf->model->nodes.items[parent];
    gltf->model->nodes.items[parent].mesh = MODEL_NONE;
    for (size_t i = 0; i < first.count; i++) {
        ModelNode *node;
        if (!add_node(reader, owner.name, parent, &node))
            return false;
        const float *t = values[0] ? values[0] + 4 * i : plain[0];
        const float *r = values[1] ? values[1] + 4 * i : plain[1];
        const float *s = values[2] ? values[2] + 4 * i : plain[2];
        set_place(node, (Trs){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}});
        node->mesh = owner.mesh;
        node->properties = owner.properties;
    }
    return true;
}

static bool read_contents(SceneReader *reader, const cJSON *json, uint32_t number) {
    Gltf *gltf = reader->gltf;
    ModelNode *node = &gltf->model->nodes.items[number];
    node->light = read_light(gltf, json);
    node->camera = read_camera(gltf, json);
    if (!json_member(json, "mesh"))
        return true;
    reader->skins.items[number] = json_member(json, "skin");
    const cJSON *instances =
        json_member(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    return gltf_mesh(gltf, json, &node->mesh) &&
           (!instances || !instances->child || add_instances(reader, instances, number));
}

// A node that has several parents, which the specification forbids, is read once for each.
static bool open_node(SceneReader *reader, GltfRow *row, uint32_t parent, bool shown) {
    Gltf *gltf = reader->gltf;
    const cJSON *json = row->json, *children = json_member(json, "children");
    const char *name = gltf_text(json, "name", "");
    bool *on_path = &reader->on_path[row - gltf->nodes.items];
    if (*on_path)
        return job_fail(gltf->job, gltf->model->path,
                        "its node %td (\"%s\") is its own ancestor; export it again",
                        row - gltf->nodes.items, name);
    *on_path = true;
    const uint32_t number = (uint32_t)gltf->model->nodes.count;
    ModelNode *node;
    if (!add_node(reader, name, parent, &node))
        return false;
    read_place(json, node);
    row->number = KILN_MIN(row->number, number);
    node->properties = row->number == number ? gltf_properties(gltf->job->arena, json)
                                             : gltf->model->nodes.items[row->number].properties;
    shown &= !cJSON_IsFalse(json_member(gltf_extension(json, "KHR_node_visibility"), "visible"));
    const OpenNode open = {.row = row,
                           .number = number,
                           .next_child = children ? children->child : NULL,
                           .shown = shown};
    LIST_PUSH(gltf->job->arena, &reader->path, open);
    return !shown || read_contents(reader, json, number);
}

static bool read_tree(SceneReader *reader, GltfRow *root, bool shown) {
    Gltf *gltf = reader->gltf;
    if (!open_node(reader, root, 0, shown))
        return false;
    while (reader->path.count) {
        OpenNode *open = &reader->path.items[reader->path.count - 1];
        const cJSON *index = open->next_child;
        if (!index) {
            reader->on_path[open->row - gltf->nodes.items] = false;
            reader->path.count--;
            continue;
        }
        open->next_child = index->next;
        GltfRow *child;
        if (!gltf_need_row(gltf, &gltf->nodes, index, "a node", &child) ||
            !open_node(reader, child, open->number, open->shown))
            return false;
    }
    return true;
}

// The trees that have not been read: all of them in a file with no scene, or those that may hold
// joints. What is left after the roots is in a cycle, or hangs from one.
static bool read_other_trees(SceneReader *reader, bool shown) {
    const GltfTable *nodes = &reader->gltf->nodes;
    bool *is_child = ARENA_NEW(reader->gltf->job->arena, bool, nodes->count);
    for (size_t i = 0; i < nodes->count; i++) {
        const cJSON *index;
        cJSON_ArrayForEach(index, json_member(nodes->items[i].json, "children")) {
            if (gltf_row(nodes, index))
                is_child[gltf_row(nodes, index) - nodes->items] = true;
        }
    }
    for (int roots_only = 1; roots_only >= 0; roots_only--)
        for (size_t i = 0; i < nodes->count; i++)
            if (nodes->items[i].number == MODEL_NONE && !(roots_only && is_child[i]) &&
                !read_tree(reader, &nodes->items[i], shown))
                return false;
    return true;
}

static bool has_joint_outside(const Gltf *gltf, const cJSON *skin_index) {
    const GltfRow *skin = gltf_row(&gltf->skins, skin_index);
    const cJSON *joints =
        skin && skin->number == MODEL_NONE ? json_member(skin->json, "joints") : NULL;
    const cJSON *index;
    cJSON_ArrayForEach(index, joints) {
        if (gltf_row(&gltf->nodes, index) && gltf_row(&gltf->nodes, index)->number == MODEL_NONE)
            return true;
    }
    return false;
}

static bool read_skins(SceneReader *reader) {
    Gltf *gltf = reader->gltf;
    for (size_t i = 0; i < reader->skins.count; i++) {
        const cJSON *index = reader->skins.items[i];
        if (has_joint_outside(gltf, index) && !read_other_trees(reader, false))
            return false;
        if (index && !gltf_skin(gltf, index, &gltf->model->nodes.items[i].skin))
            return false;
    }
    return true;
}

bool gltf_scene(Gltf *gltf) {
    Arena *arena = gltf->job->arena;
    SceneReader reader = {.gltf = gltf, .on_path = ARENA_NEW(arena, bool, gltf->nodes.count)};
    LIST_PUSH(arena, &reader.skins, NULL);
    const GltfTable scenes = gltf_table(arena, json_member(gltf->root, "scenes"));
    const GltfRow *scene = gltf_row(&scenes, json_member(gltf->root, "scene"));
    scene = scene ? scene : scenes.items;
    if (!scene)
        return read_other_trees(&reader, true) && read_skins(&reader);
    gltf->model->nodes.items[0].properties = gltf_properties(arena, scene->json);
    const cJSON *index;
    cJSON_ArrayForEach(index, json_member(scene->json, "nodes")) {
        GltfRow *root;
        if (!gltf_need_row(gltf, &gltf->nodes, index, "a node", &root) ||
            !read_tree(&reader, root, true))
            return false;
    }
    return read_skins(&reader);
}
