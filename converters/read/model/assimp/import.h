// An Assimp scene to a source model. Only the program kiln-assimp holds this folder's code.
#ifndef KILN_READ_MODEL_ASSIMP_IMPORT_H
#define KILN_READ_MODEL_ASSIMP_IMPORT_H

#include <assimp/scene.h>

#include "converters/read/model/assimp_call.h"
#include "converters/read/model/reader.h"

typedef struct {
    Arena *arena;
    const struct aiScene *scene;
    bool fbx, collada, gltf;
    SourceModel model;
    MaterialDraft *drafts; // one for each of the scene's materials
    Map node_numbers;      // from a name
} Import;

// Gives NULL, or what is wrong. The model points into the arena and into Assimp's own memory.
const char *import_model(Arena *arena, const AssimpCall *call, SourceModel *model);

// What the file says of itself, or NULL.
const struct aiMetadataEntry *import_metadata(const Import *import, const char *key);

MaterialDraft import_material(const Import *import, const struct aiMaterial *material);

// Each gives NULL, or what is wrong. They are called in this order.
const char *import_nodes(Import *import);
const char *import_mesh(Import *import, const struct aiNode *source, ModelNode *node);
void import_clips(Import *import);

static inline Vector vector_imported(struct aiVector3D a) {
    return (Vector){a.x, a.y, a.z};
}

static inline Transform transform_imported(const struct aiMatrix4x4 *m) {
    return (Transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

#endif
