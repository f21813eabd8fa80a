// meshoptimizer's vertices are the looks, so it keeps every seam. It is stopped early because it
// weighs shape alone: pressed further, it deletes eyes and capes.
#include "converters/reduce/mesh/thin.h"

#include <meshoptimizer.h>

// meshoptimizer 0.18 takes time by the square of the faces round a vertex.
static bool has_vast_fan(Arena *arena, const CollapseSurface *surface) {
    enum { MOST_FACES = 1024 };
    uint32_t *faces = ARENA_NEW(arena, uint32_t, surface->vertex_count);
    for (size_t use = 0; use < (size_t)3 * surface->triangle_count; use++)
        if (++faces[surface->triangles[use / 3].vertices[use % 3]] > MOST_FACES)
            return true;
    return false;
}

void surface_thin(Arena *arena, CollapseSurface *surface, size_t triangles, bool keeps_borders) {
    const size_t spare = 4;
    const float most_error = 0.002F; // of the model's size
    const size_t count = surface->triangle_count;
    if (count <= spare * triangles || has_vast_fan(arena, surface))
        return;
    const CollapseTriangle *before = surface->triangles;
    uint32_t *indices = ARENA_NEW(arena, uint32_t, 3 * count);
    uint32_t *uses = ARENA_NEW(arena, uint32_t, surface->look_count); // one corner of each look
    float(*positions)[3] = arena_alloc(arena, surface->look_count, sizeof *positions);
    for (uint32_t use = 0; use < 3 * count; use++) {
        const uint32_t look = before[use / 3].looks[use % 3];
        const Vector at = surface->positions[before[use / 3].vertices[use % 3]];
        indices[use] = look;
        uses[look] = use;
        memcpy(positions[look], (float[]){(float)at.x, (float)at.y, (float)at.z},
               sizeof *positions);
    }
    const size_t left =
        meshopt_simplify(indices, indices, 3 * count, *positions, surface->look_count,
                         sizeof *positions, 3 * spare * triangles, most_error,
                         keeps_borders ? meshopt_SimplifyLockBorder : 0, NULL) /
        3;
    CollapseTriangle *after = ARENA_NEW(arena, CollapseTriangle, left);
    for (size_t i = 0; i < left; i++) {
        after[i] = before[uses[indices[3 * i]] / 3];
        for (size_t corner = 0; corner < 3; corner++) {
            const uint32_t look = indices[3 * i + corner], use = uses[look];
            after[i].looks[corner] = look;
            after[i].vertices[corner] = before[use / 3].vertices[use % 3];
            after[i].importance = KILN_MAX(after[i].importance, before[use / 3].importance);
        }
    }
    surface->triangles = after;
    surface->triangle_count = (uint32_t)left;
}
