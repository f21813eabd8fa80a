// A model file as Assimp reads it. Call this only inside job_isolate(): Assimp keeps global state,
// and may crash or hang on a damaged file.
#ifndef KILN_PS1_MODEL_IMPORT_H
#define KILN_PS1_MODEL_IMPORT_H

#include <assimp/scene.h>

#include "converters/ps1/model/model.h"
#include "converters/ps1/model/surface.h"

typedef enum {
    SOURCE_OBJ,
    SOURCE_GLTF,
    SOURCE_GLB,
    SOURCE_COLLADA,
    SOURCE_FBX,
    SOURCE_BINARY_FBX,
} SourceFormat;

typedef struct {
    const char *path;
    SourceFormat format;
    const struct aiScene *scene; // lasts as long as the job's arena
    const Surface *surfaces;     // one for each of its materials
    Texts object_names;          // for OBJ, whose nodes are named by their numbers here
} Import;

static inline bool is_gltf(const Import *import) {
    return import->format == SOURCE_GLTF || import->format == SOURCE_GLB;
}

static inline bool is_fbx(const Import *import) {
    return import->format == SOURCE_FBX || import->format == SOURCE_BINARY_FBX;
}

bool import_model(Job *job, const char *path, Shading shading, Import *import);

// What the file says of itself, or NULL.
const struct aiMetadataEntry *import_metadata(const Import *import, const char *key);

// For every format but OBJ.
Surface import_surface(Arena *arena, const Import *import, const struct aiMaterial *material);

static inline Vector vector_imported(struct aiVector3D a) {
    return (Vector){a.x, a.y, a.z};
}

// One appearance of a mesh.
typedef struct {
    const struct aiMesh *mesh;
    const struct aiVector3D *positions, *normals; // the mesh's own, or as its bones pose them
    Transform transform;                          // to the console's axes, in the source's units
    Transform normal_transform;
    bool mirrored;
} Instance;

typedef struct {
    const char *name;
    Vector pivot;
    LIST(Instance) instances;
} SourceObject;

typedef struct {
    LIST(SourceObject) objects;
    double metres; // in one of the source's units
} Hierarchy;

// The nodes that hold meshes, each with its place in the whole model.
bool import_hierarchy(Job *job, const Import *import, const ModelSettings *settings,
                      Hierarchy *hierarchy);

#endif
