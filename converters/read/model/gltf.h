// The state of the glTF 2.0 reader, which its files share.
#ifndef KILN_READ_MODEL_GLTF_H
#define KILN_READ_MODEL_GLTF_H

#include <cjson/cJSON.h>

#include "converters/base/json.h"
#include "converters/read/model/reader.h"

// One of the file's arrays, by index: cJSON's own are linked lists.
typedef struct {
    const cJSON *json;
    uint32_t number;  // in the source model, or MODEL_NONE if it has not been read
    const void *read; // what else has been made of it, or NULL
} GltfRow;

typedef LIST(GltfRow) GltfTable;

typedef struct {
    Job *job;
    SourceModel *model;
    const cJSON *root;
    KilnBytes chunk; // a GLB's binary part
    GltfTable buffers, views, accessors, images, samplers, textures, materials, meshes, skins,
        lights, cameras, nodes;
    LIST(MaterialDraft) drafts; // one for each of the model's materials
    GltfRow default_material;
    unsigned embedded_images;
    uint64_t numbers_made; // of all kinds: a small file can ask for any amount
} Gltf;

// --- JSON

static inline const cJSON *gltf_extension(const cJSON *object, const char *name) {
    return json_member(json_member(object, "extensions"), name);
}

// Each gives `otherwise` for a member that is missing or of another kind.
double gltf_number(const cJSON *object, const char *key, double otherwise);
size_t gltf_size(const cJSON *object, const char *key, size_t otherwise);
const char *gltf_text(const cJSON *object, const char *key, const char *otherwise);

// Reads up to `most` numbers of an array, and leaves the rest as they were.
void gltf_numbers(const cJSON *object, const char *key, double *numbers, size_t most);

GltfTable gltf_table(Arena *arena, const cJSON *array);

// NULL if `index` names nothing.
GltfRow *gltf_row(const GltfTable *table, const cJSON *index);

// The same, with an error. `what` is the kind of thing.
bool gltf_need_row(const Gltf *gltf, const GltfTable *table, const cJSON *index, const char *what,
                   GltfRow **row);

// Says that the file cannot be read without that extension.
bool gltf_fail_extension(const Gltf *gltf, const char *name);

ModelProperties gltf_properties(Arena *arena, const cJSON *object);

// --- Binary data

// The content of a data: URI, or NULL data if it is none.
KilnBytes gltf_data_uri(Arena *arena, const char *uri);

bool gltf_buffer(Gltf *gltf, GltfRow *buffer, KilnBytes *bytes);
bool gltf_view(Gltf *gltf, const cJSON *index, KilnBytes *bytes);

// Counts numbers that are about to be made, and fails past the limit.
bool gltf_spend(Gltf *gltf, uint64_t numbers);

// All of its items lie inside `data`.
typedef struct {
    const uint8_t *data;
    size_t stride;
    uint32_t count, width, type;
    bool normalised;
} GltfAccessor;

bool gltf_accessor(Gltf *gltf, const cJSON *index, GltfAccessor *accessor);

uint32_t accessor_integer(const GltfAccessor *accessor, size_t item);

// `width` floats for each of `count` items: those that `chosen` lists, or if it is NULL the first.
// Parts that the accessor lacks are 1.
bool gltf_floats(Gltf *gltf, const cJSON *index, const uint32_t *chosen, size_t count, size_t width,
                 float **floats);

// --- The parts of a model. Each gives the number in the source model.

// `index` may be NULL, for the default material.
bool gltf_material(Gltf *gltf, const cJSON *index, uint32_t *number);

bool gltf_mesh(Gltf *gltf, const cJSON *node, uint32_t *number);

// After the nodes have been read.
bool gltf_skin(Gltf *gltf, const cJSON *index, uint32_t *number);
bool gltf_clips(Gltf *gltf);

// Adds the nodes of the scene, with all that they carry.
bool gltf_scene(Gltf *gltf);

#endif
