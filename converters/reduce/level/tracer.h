// Rays against the faces of a soup that are not see-through.
#ifndef KILN_REDUCE_LEVEL_TRACER_H
#define KILN_REDUCE_LEVEL_TRACER_H

#include "converters/base/kernel.h"
#include "converters/reduce/level/soup.h"

enum { TRACER_LANES = 8, TRACER_LEAF = 1 << 30 };

// Eight boxes side by side. An unused one is empty.
typedef struct {
    float bounds[2][3][TRACER_LANES]; // low and high, by axis
    uint32_t children[TRACER_LANES];  // a node, or TRACER_LEAF and a leaf
} TracerNode;

// Eight triangles side by side. An unused one has no area.
typedef struct {
    float corner[3][TRACER_LANES], first[3][TRACER_LANES], second[3][TRACER_LANES]; // and two edges
    uint32_t triangles[TRACER_LANES];
} TracerLeaf;

typedef struct {
    // Twice the face's number, plus 1 for the second half of a quad: its corners 0-2-3.
    uint32_t triangle;
    float distance;   // in lengths of the direction
    float weights[2]; // of its second and third corners
    bool from_behind;
} RayHit;

typedef struct Tracer Tracer;

// The nearest hit beyond `from` and before `to`, in lengths of `direction`.
typedef bool TraceRay(const Tracer *tracer, Vector origin, Vector direction, float from, float to,
                      RayHit *hit);

struct Tracer {
    LIST(TracerNode) nodes;
    LIST(TracerLeaf) leaves;
    TraceRay *trace;
};

Tracer tracer_new(Arena *arena, const Soup *soup);

KERNEL_DECLARE(bool, trace_ray,
               (const Tracer *tracer, Vector origin, Vector direction, float from, float to,
                RayHit *hit));

static inline bool tracer_is_blocked(const Tracer *tracer, Vector from, Vector to) {
    RayHit hit;
    return tracer->trace(tracer, from, vector_subtract(to, from), 0, 1, &hit);
}

// Chooses rays. The same seed gives the same ones on every machine.
typedef struct {
    uint64_t state;
} RaySampler;

// From 0 up to 1: the top of a linear congruential generator with Knuth's constants.
static inline double sample_share(RaySampler *sampler) {
    sampler->state = sampler->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(uint32_t)(sampler->state >> 40) / (1 << 24);
}

static inline size_t sample_below(RaySampler *sampler, size_t limit) {
    return (size_t)(sample_share(sampler) * (double)limit);
}

// In the cube from -1 to 1.
static inline Vector sample_cube(RaySampler *sampler) {
    const double x = sample_share(sampler), y = sample_share(sampler), z = sample_share(sampler);
    return (Vector){2 * x - 1, 2 * y - 1, 2 * z - 1};
}

// Of unit length.
Vector sample_direction(RaySampler *sampler);

// Anywhere on a face.
Vector sample_face(RaySampler *sampler, const SoupFace *face);

#endif
