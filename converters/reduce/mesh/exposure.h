// How much of each triangle can be seen from outside its model.
#ifndef KILN_REDUCE_MESH_EXPOSURE_H
#define KILN_REDUCE_MESH_EXPOSURE_H

#include "converters/reduce/mesh/collapse.h"

// Adds to each triangle's importance: nothing if the others hide its middle from every direction,
// about 1 if they hide it from none on one side.
void add_exposure(Arena *arena, const Vector *positions, CollapseTriangle *triangles, size_t count);

#endif
