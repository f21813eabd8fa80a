// Rays against a level's solid faces.
#include "formats/level_search.h"

enum {
    LONGEST_STEP = 16384, // of a search, along each axis
    FRACTION_BITS = 16,
    EDGE_SLACK = 2, // units by which faces overlap, so that rounding opens no gap between them
};

typedef struct {
    KilnFaceSearch search;
    int32_t step[3];
    uint32_t nearest; // as a fraction of the step; over 1 until something is hit
    KilnHit hit;
    KilnNearFace face;
} Ray;

static void visit(KilnFaceSearch *search, const KilnNearFace *face) {
    static const int32_t start[3] = {0};
    Ray *const ray = (Ray *)search;
    const int32_t before = kiln_face_height(face, start), after = kiln_face_height(face, ray->step);
    if ((before > 0 && after > 0) || (before < 0 && after < 0) || before == after)
        return;
    const uint32_t part = kiln_magnitude(before);
    const uint32_t fraction =
        kiln_fraction(part, (uint64_t)part + kiln_magnitude(after), FRACTION_BITS);
    if (fraction >= ray->nearest)
        return;
    int32_t point[3];
    for (size_t axis = 0; axis < 3; axis++)
        point[axis] =
            (ray->step[axis] * (int32_t)fraction + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
    if (kiln_face_edges_outside(face, point, EDGE_SLACK))
        return;

    const KilnVector normal = {face->normal[0], face->normal[1], face->normal[2]};
    const int32_t to_one = KILN_ONE >> (KILN_SOLID_NORMAL_BITS - KILN_ONE_BITS);
    ray->nearest = fraction;
    search->path = (KilnVector){point[0], point[1], point[2]};
    ray->hit = (KilnHit){.point = kiln_vector_add(search->start, search->path),
                         .normal = kiln_vector_scale(normal, before > after ? to_one : -to_one),
                         .marker = kiln_face_marker(search->level, face->marker)};
}

static int32_t in_reach(int32_t value) {
    return KILN_CLAMP(value, -4 * KILN_LEVEL_REACH, 4 * KILN_LEVEL_REACH);
}

static KilnVector clamped(KilnVector point) {
    return (KilnVector){in_reach(point.x), in_reach(point.y), in_reach(point.z)};
}

bool kiln_level_ray(const KilnLevel *level, KilnVector from, KilnVector to, KilnHit *hit) {
    from = clamped(from);
    to = clamped(to);
    KilnVector left = kiln_vector_subtract(to, from);
    const uint32_t across = KILN_MAX(kiln_magnitude(left.x), kiln_magnitude(left.z));
    const uint32_t longest = KILN_MAX(across, kiln_magnitude(left.y));
    for (int32_t steps = (int32_t)(longest / (LONGEST_STEP - 4)) + 1; steps; steps--) {
        const KilnVector step = {left.x / steps, left.y / steps, left.z / steps};
        Ray ray = {.search = {.level = level,
                              .start = from,
                              .path = step,
                              .reach = EDGE_SLACK,
                              .visit = visit,
                              .room = &ray.face},
                   .step = {step.x, step.y, step.z},
                   .nearest = UINT32_MAX};
        kiln_level_search(&ray.search);
        if (ray.nearest != UINT32_MAX) {
            if (hit)
                *hit = ray.hit;
            return true;
        }
        from = kiln_vector_add(from, step);
        left = kiln_vector_subtract(left, step);
    }
    return false;
}

bool kiln_level_floor(const KilnLevel *level, KilnVector point, KilnHit *hit) {
    const KilnVector from = {point.x, in_reach(point.y) - KILN_METRE / 8, point.z};
    const KilnVector to = {point.x, in_reach(level->header->high.y) + 1, point.z};
    return from.y < to.y && kiln_level_ray(level, from, to, hit);
}
