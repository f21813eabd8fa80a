// Fewer polygons.
#ifndef KILN_REDUCE_MESH_SIMPLIFY_H
#define KILN_REDUCE_MESH_SIMPLIFY_H

#include "converters/reduce/mesh/mesh.h"

// A quad counts as two.
size_t meshes_triangles(const Mesh *meshes, size_t count);

// Takes the meshes down to `triangles` between them, wherever that changes their shape least.
// With `keeps_borders` their open edges stay, which may stop them short of that.
//
// Vertices keep their joints, and with `keeps_borders` their places. A new face shows only what one
// piece of its texture showed, though it may cross into another copy of a texture that repeats.
void meshes_simplify(Mesh *meshes, size_t count, size_t triangles, bool keeps_borders);

#endif
