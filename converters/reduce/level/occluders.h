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
    bool open_behind; // an eye can be behind it, and then sees through it
} Occluder;

typedef struct {
    const Tracer *tracer;
    Occluder *triangles; // by RayHit.triangle
} Occluders;

Occluders occluders_new(const Job *job, const Soup *soup, const Tracer *tracer);

// How far along `direction`, of unit length, an eye may be and see `origin`: at most `limit`.
float occluders_reach(const Occluders *occluders, Vector origin, Vector direction, float limit);

#endif
