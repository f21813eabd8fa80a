#include "formats/clip.h"

enum {
    PLANES = 5,
    DEEPEST = (1 << 18) - 1, // keeps the projection within 32 bits
    FRACTION_BITS = 24,
};

// Rounds down, as the GTE does.
static int32_t divide(int32_t along, int32_t depth, int32_t focal_length, int32_t limit) {
    const uint32_t lifted = (uint32_t)along * (uint32_t)focal_length + (uint32_t)(limit * depth);
    const uint32_t place = lifted / (uint32_t)depth;
    if (place < 2 * (uint32_t)limit)
        return (int32_t)place - limit;
    return along < 0 ? -limit : limit - 1; // just outside, by rounding
}

static void project(const KilnLens *lens, KilnVector seen, KilnCorner *corner) {
    const int32_t depth = KILN_MAX(seen.z, 1), width = lens->width, height = lens->height;
    const int32_t x = (width >> 1) + divide(seen.x, depth, lens->focal_length, KILN_CLIP_WIDTH);
    const int32_t y = (height >> 1) + divide(seen.y, depth, lens->focal_length, KILN_CLIP_HEIGHT);
    corner->x = (int16_t)x;
    corner->y = (int16_t)y;
    corner->depth = (uint32_t)depth >> KILN_CLIP_BITS;
    corner->off_screen = kiln_off_screen(x, y, width, height);
}

// A side of the GPU's limits, or the near plane.
typedef struct {
    int32_t along, back, offset;
    bool vertical;
} Plane;

static Plane plane_of(const KilnLens *lens, size_t number) {
    if (number == 0)
        return (Plane){.back = 1, .offset = KILN_NEAR_PLANE << KILN_CLIP_BITS};
    return (Plane){.along = number % 2 ? lens->focal_length : -lens->focal_length,
                   .back = number <= 2 ? KILN_CLIP_WIDTH : KILN_CLIP_HEIGHT,
                   .vertical = number > 2};
}

// Negative outside the plane.
static inline int64_t distance(Plane plane, const KilnVector *seen) {
    return (int64_t)plane.along * (plane.vertical ? seen->y : seen->x) +
           (int64_t)plane.back * seen->z - plane.offset;
}

static int32_t between(int32_t from, int32_t to, int32_t fraction) {
    return from + (int32_t)(((int64_t)(to - from) * fraction + (1 << (FRACTION_BITS - 1))) >>
                            FRACTION_BITS);
}

// Of two fields of 16 bits that hold up to 8, by a fraction of 8.
static uint32_t bytes_between(uint32_t from, uint32_t to, uint32_t fraction) {
    return (fraction * to + (256 - fraction) * from + 0x00800080) >> 8 & 0x00FF00FF;
}

// Always from the end that is inside, so that both triangles on the edge get the same corner.
static __attribute__((noinline)) void cut_edge(KilnSeenCorner *cut, const KilnSeenCorner *inside,
                                               const KilnSeenCorner *outside, int64_t within,
                                               int64_t beyond) {
    const int32_t fraction =
        (int32_t)kiln_fraction((uint64_t)within, (uint64_t)(within - beyond), FRACTION_BITS);
    cut->seen = (KilnVector){between(inside->seen.x, outside->seen.x, fraction),
                             between(inside->seen.y, outside->seen.y, fraction),
                             between(inside->seen.z, outside->seen.z, fraction)};
    const uint32_t from = inside->corner.colour, to = outside->corner.colour;
    const uint32_t coarse =
        (uint32_t)(fraction + (1 << (FRACTION_BITS - 9))) >> (FRACTION_BITS - 8);
    cut->corner.colour = bytes_between(from & 0xFF00FF, to & 0xFF00FF, coarse) |
                         bytes_between(from >> 8 & 0xFF, to >> 8 & 0xFF, coarse) << 8;
    const uint32_t near = inside->corner.uv, far = outside->corner.uv;
    cut->corner.uv = (uint32_t)between(near & 0xFFFF, far & 0xFFFF, fraction) |
                     (uint32_t)between((int32_t)(near >> 16), (int32_t)(far >> 16), fraction) << 16;
    cut->corner.depth = 0;
}

// Sutherland and Hodgman's method. New corners are taken from `*next`, up to `end`.
static __attribute__((noinline)) void clip_to_plane(const KilnOutline *whole, Plane plane,
                                                    KilnOutline *kept, KilnSeenCorner **next,
                                                    const KilnSeenCorner *end) {
    const KilnSeenCorner *from = whole->corners[whole->count - 1];
    int64_t from_distance = distance(plane, &from->seen);
    size_t count = 0;
    for (size_t i = 0; i < whole->count && count + 1 < KILN_CLIP_CORNERS; i++) {
        KilnSeenCorner *const to = whole->corners[i];
        const int64_t to_distance = distance(plane, &to->seen);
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
static bool is_off_screen(const KilnLens *lens, KilnSeenCorner *const triangle[3]) {
    unsigned shared = ~0U;
    for (size_t i = 0; i < 3 && shared; i++)
        shared &= triangle[i]->corner.depth ? triangle[i]->corner.off_screen
                                            : sides_outside(triangle[i]->seen, lens->focal_length,
                                                            lens->width / 2 + KILN_CLIP_MARGIN,
                                                            lens->height / 2 + KILN_CLIP_MARGIN);
    return shared;
}

static unsigned planes_outside(const KilnLens *lens, const KilnSeenCorner *corner) {
    return (corner->seen.z < KILN_NEAR_PLANE << KILN_CLIP_BITS) |
           sides_outside(corner->seen, lens->focal_length, KILN_CLIP_WIDTH, KILN_CLIP_HEIGHT) << 1;
}

void kiln_clip_triangle(const KilnLens *lens, KilnSeenCorner *const triangle[3],
                        KilnSeenCorner room[KILN_CLIP_CORNERS], KilnOutline *outline) {
    unsigned crossed = 0, shared = ~0U;
    outline->count = 0;
    if (is_off_screen(lens, triangle))
        return;
    for (size_t i = 0; i < 3; i++) {
        const unsigned planes = triangle[i]->corner.depth ? 0 : planes_outside(lens, triangle[i]);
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
    KilnSeenCorner *next = room;
    for (size_t plane = 0; crossed >> plane && whole->count >= 3; plane++) {
        if (!(crossed >> plane & 1))
            continue;
        KilnOutline *const kept = whole == outline ? &other : outline;
        clip_to_plane(whole, plane_of(lens, plane), kept, &next, room + KILN_CLIP_CORNERS);
        whole = kept;
    }
    outline->count = whole->count;
    for (size_t i = 0; i < whole->count; i++) {
        KilnSeenCorner *const corner = whole->corners[i];
        outline->corners[i] = corner;
        if (!corner->corner.depth)
            project(lens, corner->seen, &corner->corner);
    }
}
