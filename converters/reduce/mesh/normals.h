// New normals for a mesh.
#ifndef KILN_REDUCE_MESH_NORMALS_H
#define KILN_REDUCE_MESH_NORMALS_H

#include "converters/read/model/source_model.h"

// A copy that is smooth but for creases of over 60 degrees. Its vertex i is the source's vertex
// indices[i], and it has no influences.
ModelPrimitive primitive_smoothed(Arena *arena, const ModelPrimitive *source);

#endif
