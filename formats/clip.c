#include "formats/clip.h"

enum {
    PLANES = 5,
    DEEPEST = (1 << 18) - 1, // keeps the projection within 32 bits
    FRACTION_BITS = 24,
};

// Negative outside the plane.
static int64_t distance(const KilnLens *lens, const KilnCorner *corner, size_t plane) {
    const KilnVector seen = corner->seen;
    if (plane == 0)
        return seen.z - (KILN_NEAR_PLANE << KILN_CLIP_BITS);
    const int32_t along = plane <= 2 ? seen.x : seen.y;
    const int32_t limit = plane <= 2 ? KILN_CLIP_WIDTH : KILN_CLIP_HEIGHT;
    return (int64_t)seen.z * limit + (int64_t)(plane % 2 ? along : -along) * lens->focal_length;
}

static int32_t between(int32_t from, int32_t to, int32_t fraction) {
    return from + (int32_t)(((int64_t)(to - from) * fraction + (1 << (FRACTION_BITS - 1))) >>
                            FRACTION_BITS);
}

static uint32_t packed_between(uint32_t from, uint32_t to, int32_t fraction, unsigned bits) {
    const uint32_t mask = (1U << bits) - 1;
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += bits)
        mixed |= (uint32_t)between((int32_t)(from >> shift & mask), (int32_t)(to >> shift & mask),
                                   fraction)
                 << shift;
    return mixed;
}

// Always from the end that is inside, so that both triangles on the edge get the same corner.
static void cut_edge(KilnCorner *cut, const KilnCorner *inside, const KilnCorner *outside,
                     int64_t within, int64_t beyond) {
    const int32_t fraction =
        (int32_t)kiln_fraction((uint64_t)within, (uint64_t)(within - beyond), FRACTION_BITS);
    cut->seen = (KilnVector){between(inside->seen.x, outside->seen.x, fraction),
                             between(inside->seen.y, outside->seen.y, fraction),
                             between(inside->seen.z, outside->seen.z, fraction)};
    cut->colour = packed_between(inside->colour, outside->colour, fraction, 8);
    cut->uv = packed_between(inside->uv, outside->uv, fraction, 16);
    cut->depth = 0;
}

// Sutherland and Hodgman's method. New corners are taken from `*next`, up to `end`.
static void clip_to_plane(const KilnLens *lens, const KilnOutline *whole, size_t plane,
                          KilnOutline *kept, KilnCorner **next, const KilnCorner *end) {
    const KilnCorner *from = whole->corners[whole->count - 1];
    int64_t from_distance = distance(lens, from, plane);
    size_t count = 0;
    for (size_t i = 0; i < whole->count && count + 1 < KILN_CLIP_CORNERS; i++) {
        KilnCorner *const to = whole->corners[i];
        const int64_t to_distance = distance(lens, to, plane);
        if ((from_distance < 0) != (to_distance < 0) && *next != end) {
            if (to_distance < 0)
                cut_edge(*next, from, to, from_distance, to_distance);
            else
                cut_edge(*next, to, from, to_distance, from_distance);
            kept->corners[count++] = (*next)++;
        }
        if (to_distance >= 0)
            kept->corners[count++] = to;
        from = to;
        from_distance = to_distance;
    }
    kept->count = count;
}

// A bit for each side that a point is beyond, in the order of both the planes and KILN_OFF_*.
static inline unsigned sides_outside(KilnVector seen, int32_t focal_length, int32_t width,
                                     int32_t height) {
    const int64_t across = (int64_t)seen.x * focal_length, wide = (int64_t)seen.z * width;
    const int64_t down = (int64_t)seen.y * focal_length, high = (int64_t)seen.z * height;
    return (unsigned)(wide + across < 0) | (unsigned)(wide - across < 0) << 1 |
           (unsigned)(high + down < 0) << 2 | (unsigned)(high - down < 0) << 3;
}

// Most of the triangles that reach behind the eye are beside the view, not in it.
static bool is_off_screen(const KilnLens *lens, KilnCorner *const triangle[3]) {
    unsigned shared = ~0U;
    for (size_t i = 0; i < 3 && shared; i++)
        shared &= triangle[i]->depth ? triangle[i]->off_screen
                                     : sides_outside(triangle[i]->seen, lens->focal_length,
                                                     lens->width / 2 + KILN_CLIP_MARGIN,
                                                     lens->height / 2 + KILN_CLIP_MARGIN);
    return shared;
}

static unsigned planes_outside(const KilnLens *lens, const KilnCorner *corner) {
    return (corner->seen.z < KILN_NEAR_PLANE << KILN_CLIP_BITS) |
           sides_outside(corner->seen, lens->focal_length, KILN_CLIP_WIDTH, KILN_CLIP_HEIGHT) << 1;
}

void kiln_clip_triangle(const KilnLens *lens, KilnCorner *const triangle[3],
                        KilnCorner room[KILN_CLIP_CORNERS], KilnOutline *outline) {
    unsigned crossed = 0, shared = ~0U;
    outline->count = 0;
    if (is_off_screen(lens, triangle))
        return;
    for (size_t i = 0; i < 3; i++) {
        const unsigned planes = triangle[i]->depth ? 0 : planes_outside(lens, triangle[i]);
        crossed |= planes;
        shared &= planes;
        outline->corners[i] = triangle[i];
        if (triangle[i]->seen.z >> KILN_CLIP_BITS > DEEPEST)
            return;
    }
    if (shared)
        return;
    outline->count = 3;

    KilnOutline other, *whole = outline;
    KilnCorner *next = room;
    for (size_t plane = 0; crossed >> plane && whole->count >= 3; plane++) {
        if (!(crossed >> plane & 1))
            continue;
        KilnOutline *const kept = whole == outline ? &other : outline;
        clip_to_plane(lens, whole, plane, kept, &next, room + KILN_CLIP_CORNERS);
        whole = kept;
    }
    outline->count = whole->count;
    for (size_t i = 0; i < whole->count; i++) {
        KilnCorner *const corner = whole->corners[i];
        outline->corners[i] = corner;
        if (!corner->depth)
            kiln_clip_project(lens, corner->seen, corner);
    }
}
