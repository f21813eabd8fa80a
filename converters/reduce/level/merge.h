// Fewer faces of the same shape, for collision.
#ifndef KILN_REDUCE_LEVEL_MERGE_H
#define KILN_REDUCE_LEVEL_MERGE_H

#include "converters/reduce/mesh/mesh.h"

// Joins quads that share a whole edge and make a quad between them. It takes no notice of what
// their corners hold besides a position, and leaves T-junctions.
void mesh_merge_quads(Mesh *mesh);

#endif
