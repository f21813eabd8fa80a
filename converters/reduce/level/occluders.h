// How far a line of sight runs, erring on the side of seeing.
//
// Rays cannot be relied on to find a narrow view between two door posts. So every edge that one can
// look round is worn back by a margin, which makes each such view wide enough to be found.
#ifndef KILN_REDUCE_LEVEL_OCCLUDERS_H
#define KILN_REDUCE_LEVEL_OCCLUDERS_H

#include "converters/reduce/level/tracer.h"

typedef struct {
    // For each corner: a hit that has less of its weight is within the margin of the opposite edge.
    float worn[3];
    bool two_sided;
    bool floor;
} Occluder;

typedef struct {
    const Tracer *tracer;
    Occluder *triangles; // by RayHit.triangle
    bool backs_are_seen; // from somewhere above a floor, and so are seen through
} Occluders;

enum { HIGHEST_EYE = KILN_METRE * 7 / 2 }; // above a floor, that the table allows for

// One that can be stood on, or nearly.
static inline bool soup_is_floor(const SoupFace *face) {
    const double up = -vector_unit(soup_normal(face)).y;
    return (soup_is_two_sided(face) ? fabs(up) : up) > 0.5;
}

Occluders occluders_new(const Job *job, const Soup *soup, const Tracer *tracer);

bool occluders_are_underfoot(const Occluders *occluders, Vector eye);

// A ray from what is seen towards the eye, in stretches. Set the first two; the rest starts as
// zeros.
typedef struct {
    Vector origin, direction; // of unit length
    float from, to;           // of the stretch in hand
    // It has gone in by the front of a face, so an eye here would be looking through its back. That
    // is inside a wall or outside the level, unless there is a floor beneath.
    bool behind;
    // The rest is private.
    bool next_behind, stays_behind, ended;
    unsigned hits;
} SightLine;

bool sight_line_next(const Occluders *occluders, SightLine *line);

#endif
