// Fewer triangles on one surface, by collapsing its edges.
#ifndef KILN_REDUCE_MESH_COLLAPSE_H
#define KILN_REDUCE_MESH_COLLAPSE_H

#include "converters/reduce/mesh/mesh.h"

// A look is the caller's number for what a corner shows. An edge is a seam if its two triangles
// differ in their looks at either end, and a corner only ever takes a look from its own side of
// one.
typedef struct {
    uint32_t vertices[3], looks[3];
    uint32_t source;  // the caller's
    float importance; // multiplies the cost of changing it
    bool loose;       // its open edges need not stay
} CollapseTriangle;

typedef struct {
    Vector *positions;
    uint32_t vertex_count;
    float (*uvs)[2]; // of each look; they follow their vertex as it moves along an edge
    uint32_t look_count;
    CollapseTriangle *triangles;
    uint32_t triangle_count;
} CollapseSurface;

// Leaves at most `triangles`, in their order. A vertex moves to where it best stands for those that
// it took in. With `keeps_borders` none moves and open edges stay, so more may be left.
void surface_collapse(Arena *arena, CollapseSurface *surface, size_t triangles, bool keeps_borders);

#endif
