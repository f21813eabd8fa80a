// Surfaces whose backs can never be seen from outside.
#ifndef KILN_REDUCE_MESH_CLOSED_H
#define KILN_REDUCE_MESH_CLOSED_H

#include "converters/reduce/mesh/mesh.h"

// For each face, whether it is part of a surface that has no gap and faces outward. A face that is
// `see_through` counts as a gap.
bool *mesh_find_closed(const Mesh *mesh, const bool *see_through);

#endif
