// Finds the point of a surface that is nearest to another.
#ifndef KILN_REDUCE_MESH_NEAREST_H
#define KILN_REDUCE_MESH_NEAREST_H

#include "converters/base/arena.h"
#include "converters/read/model/vector.h"

typedef struct {
    Vector corners[3];
    Vector direction; // that it faces, of unit length
} SurfaceTriangle;

// A balanced tree of boxes over some of an array's triangles.
typedef struct {
    const SurfaceTriangle *triangles;
    uint32_t *numbers;
    size_t count;
    BoundingBox *boxes; // the children of box i are 2i + 1 and 2i + 2
} SurfaceTree;

// It keeps `numbers`, of which there is at least one, and changes their order.
SurfaceTree surface_tree(Arena *arena, const SurfaceTriangle *triangles, uint32_t *numbers,
                         size_t count);

typedef struct {
    uint32_t triangle;
    double weights[3]; // of its corners
} SurfacePoint;

// A triangle that does not face along `direction` counts as `penalty` further away.
SurfacePoint surface_nearest(const SurfaceTree *tree, Vector point, Vector direction,
                             double penalty);

#endif
