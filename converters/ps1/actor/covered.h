// Faces that lie just beneath others, as a head does in its helmet. Sorted by their middles, as the
// console sorts, they would often be drawn over them.
#ifndef KILN_PS1_ACTOR_COVERED_H
#define KILN_PS1_ACTOR_COVERED_H

#include "converters/reduce/mesh/mesh.h"
#include "converters/reduce/mesh/nearest.h"

typedef struct {
    double reach;
    // For each material: whether its texture has holes. Such faces count as a little higher than
    // they are, since eyes and badges are laid on the skin with no gap.
    const bool *cut_out;
    SurfaceTree *trees; // for each joint, of the faces whose first corner follows it
} Covers;

// Sets the trees.
void covers_find(Arena *arena, Covers *covers, const Mesh *meshes, size_t count,
                 size_t joint_count);

// Whether a surface that moves with the face, and faces the same way, lies over its middle and
// within reach of it.
bool face_is_covered(const Covers *covers, const Mesh *mesh, const Face *face);

#endif
