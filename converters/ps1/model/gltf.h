// What Kiln does to a glTF file before Assimp reads it. Left to itself, Assimp takes the integers
// of a quantised mesh for floats, crashes on a skin with no bind matrices, and carries on without
// extensions that the file cannot be shown without.
#ifndef KILN_PS1_MODEL_GLTF_H
#define KILN_PS1_MODEL_GLTF_H

#include "converters/base/job.h"

// The names by which a restated file asks for its two buffers that are no files.
#define GLTF_CHUNK_NAME "kiln-chunk.bin"
#define GLTF_FLOATS_NAME "kiln-floats.bin"

typedef struct {
    KilnBytes json;   // empty if the file can be read as it is
    KilnBytes chunk;  // a GLB's own buffer
    KilnBytes floats; // the data that was added
} RestatedGltf;

// `file` is JSON or a GLB. Damage that this does not meet is left for Assimp to find.
bool gltf_restate(Job *job, const char *path, KilnBytes file, RestatedGltf *restated);

#endif
