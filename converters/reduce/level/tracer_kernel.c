// One ray against eight boxes, or eight triangles, at a time.
#include <string.h>

#include "converters/reduce/level/tracer.h"

#ifdef __AVX2__
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

// Each level of the tree leaves up to seven waiting.
enum { STACK_LIMIT = 1024 };

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Masks __attribute__((vector_size(4 * LANES)));

typedef struct {
    Floats x, y, z;
} Vectors;

static inline Floats load(const float *from) {
    Floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline Vectors load_vectors(const float from[3][TRACER_LANES], size_t lane) {
    return (Vectors){load(from[0] + lane), load(from[1] + lane), load(from[2] + lane)};
}

static inline Vectors spread(Vector vector) {
    const Floats zeros = {0};
    return (Vectors){zeros + (float)vector.x, zeros + (float)vector.y, zeros + (float)vector.z};
}

static inline Floats dot(Vectors a, Vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vectors cross(Vectors a, Vectors b) {
    return (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Floats choose(Masks first, Floats a, Floats b) {
    return (Floats)(((Masks)a & first) | ((Masks)b & ~first));
}

static inline unsigned bits_of(Masks masks) {
#ifdef __AVX2__
    return (unsigned)__builtin_ia32_movmskps256((Floats)masks);
#else
    return (unsigned)((masks[0] & 1) | (masks[1] & 2) | (masks[2] & 4) | (masks[3] & 8));
#endif
}

// Moller and Trumbore's test. Triangles overlap a little, so that no ray slips between two.
static inline void test_leaf(const TracerLeaf *leaf, Vectors origin, Vectors direction, float from,
                             RayHit *hit) {
    const float overlap = 1e-4F;
    for (size_t lane = 0; lane < TRACER_LANES; lane += LANES) {
        const Vectors corner = load_vectors(leaf->corner, lane);
        const Vectors first = load_vectors(leaf->first, lane);
        const Vectors second = load_vectors(leaf->second, lane);
        const Vectors offset = {origin.x - corner.x, origin.y - corner.y, origin.z - corner.z};
        const Vectors p = cross(direction, second), q = cross(offset, first);
        const Floats determinant = dot(first, p), inverse = 1 / determinant;
        const Floats u = dot(offset, p) * inverse, v = dot(direction, q) * inverse;
        const Floats t = dot(second, q) * inverse;
        for (unsigned hits = bits_of((u >= -overlap) & (v >= -overlap) & (u + v <= 1 + overlap) &
                                     (t > from) & (t < hit->distance));
             hits; hits &= hits - 1) {
            const unsigned i = (unsigned)__builtin_ctz(hits);
            if (t[i] < hit->distance)
                *hit = (RayHit){.triangle = leaf->triangles[lane + i],
                                .distance = t[i],
                                .weights = {u[i], v[i]},
                                .from_behind = determinant[i] < 0};
        }
    }
}

static inline double inverse_of(double along) {
    return 1 / (fabs(along) > 1e-20 ? along : 1e-20);
}

bool KERNEL(trace_ray)(const Tracer *tracer, Vector start, Vector heading, float from, float to,
                       RayHit *hit) {
    const Vector slope = {inverse_of(heading.x), inverse_of(heading.y), inverse_of(heading.z)};
    const Vectors origin = spread(start), direction = spread(heading), inverse = spread(slope);
    const size_t x = slope.x < 0, y = slope.y < 0, z = slope.z < 0;
    struct Waiting {
        uint32_t child;
        float distance;
    } stack[STACK_LIMIT], *top = stack;
    *top++ = (struct Waiting){0, from};
    hit->distance = to;
    while (top != stack) {
        const struct Waiting next = *--top;
        if (next.distance > hit->distance)
            continue;
        if (next.child & TRACER_LEAF) {
            test_leaf(&tracer->leaves.items[next.child - TRACER_LEAF], origin, direction, from,
                      hit);
            continue;
        }
        const TracerNode *node = &tracer->nodes.items[next.child];
        struct Waiting *const first = top;
        for (size_t lane = 0; lane < TRACER_LANES && top + LANES <= stack + STACK_LIMIT;
             lane += LANES) {
            const Floats x0 = (load(node->bounds[x][0] + lane) - origin.x) * inverse.x;
            const Floats y0 = (load(node->bounds[y][1] + lane) - origin.y) * inverse.y;
            const Floats z0 = (load(node->bounds[z][2] + lane) - origin.z) * inverse.z;
            const Floats x1 = (load(node->bounds[!x][0] + lane) - origin.x) * inverse.x;
            const Floats y1 = (load(node->bounds[!y][1] + lane) - origin.y) * inverse.y;
            const Floats z1 = (load(node->bounds[!z][2] + lane) - origin.z) * inverse.z;
            Floats enter = choose(x0 > y0, x0, y0), leave = choose(x1 < y1, x1, y1);
            enter = choose(enter > z0, enter, z0);
            leave = choose(leave < z1, leave, z1);
            for (unsigned met =
                     bits_of((enter <= leave) & (leave >= from) & (enter <= hit->distance));
                 met; met &= met - 1) {
                const unsigned i = (unsigned)__builtin_ctz(met);
                struct Waiting *place = top++; // the nearest goes on top
                for (; place != first && place[-1].distance < enter[i]; place--)
                    *place = place[-1];
                *place = (struct Waiting){node->children[lane + i], enter[i]};
            }
        }
    }
    return hit->distance < to;
}
