// Finding a level's solid faces near a line, for level_ray.c and level_sphere.c. Games have no use
// for it. Sums wrap round, so that a damaged level gives wrong answers and nothing worse.
#ifndef KILN_FORMATS_LEVEL_SEARCH_H
#define KILN_FORMATS_LEVEL_SEARCH_H

#include "formats/level.h"

KILN_BEGIN_C

// A face in the world's axes, counted from the search's start.
typedef struct {
    int32_t corners[4][3];
    int32_t normal[3]; // with KILN_SOLID_NORMAL_BITS
    uint16_t corner_count, marker;
} KilnNearFace;

// A path with its reach, in a tree's own space.
typedef struct {
    int32_t low[3], high[3];
    int32_t twice_start[3], path[3], reach;
    bool is_long;
} KilnSweep;

typedef struct KilnFaceSearch {
    const KilnLevel *level;
    KilnVector start;
    KilnVector path; // from `start`; `visit` may shorten it. Up to 16384 along each axis.
    int32_t reach;   // round the path
    void (*visit)(struct KilnFaceSearch *search, const KilnNearFace *face);
    KilnNearFace *room;  // for the next face; `visit` may keep one by changing this
    KilnSweep sweeps[2]; // private
} KilnFaceSearch;

// Visits every face within reach of the path, and some that are not.
void kiln_level_search(KilnFaceSearch *search);

static inline int32_t kiln_wrapping_dot(const int32_t a[3], const int32_t b[3]) {
    return (int32_t)((uint32_t)a[0] * (uint32_t)b[0] + (uint32_t)a[1] * (uint32_t)b[1] +
                     (uint32_t)a[2] * (uint32_t)b[2]);
}

// How far a point is in front of a face's plane, with KILN_SOLID_NORMAL_BITS.
static inline int32_t kiln_face_height(const KilnNearFace *face, const int32_t point[3]) {
    const int32_t *const corner = face->corners[0];
    const int32_t offset[3] = {point[0] - corner[0], point[1] - corner[1], point[2] - corner[2]};
    return kiln_wrapping_dot(offset, face->normal);
}

// For a point in a face's plane: a bit for each edge, from its first corner on, that the point is
// more than about `slack` units outside.
unsigned kiln_face_edges_outside(const KilnNearFace *face, const int32_t point[3], uint32_t slack);

static inline const KilnMarker *kiln_face_marker(const KilnLevel *level, uint16_t marker) {
    return marker == KILN_LEVEL_NONE ? NULL : &level->markers[marker];
}

KILN_END_C

#endif
