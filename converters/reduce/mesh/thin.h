// The first stage of reducing a surface, by meshoptimizer: the detail whose loss barely shows.
#ifndef KILN_REDUCE_MESH_THIN_H
#define KILN_REDUCE_MESH_THIN_H

#include "converters/reduce/mesh/collapse.h"

// Leaves a few times `triangles`, or more, for surface_collapse() to choose from.
void surface_thin(Arena *arena, CollapseSurface *surface, size_t triangles, bool keeps_borders);

#endif
