#include "formats/clip.h"

enum {
    PLANES = 5,
    CLIPPED_LIMIT = 3 + PLANES + 2, // rounding can bend a sliver, so that a plane cuts it twice
    DEEPEST = (1 << 18) - 1,        // keeps the projection within 32 bits
    FRACTION_BITS = 24,
};

// Rounds down, as the GTE does.
static int32_t on_screen(int32_t along, int32_t depth, int32_t focal_length, int32_t limit) {
    const uint32_t lifted = (uint32_t)along * (uint32_t)focal_length + (uint32_t)(limit * depth);
    const int32_t place =
        (int32_t)lifted < 0 && along < 0 ? 0 : (int32_t)(lifted / (uint32_t)depth);
    return KILN_MIN(place, 2 * limit - 1) - limit;
}

static void project(const KilnClipper *clipper, KilnCorner *corner) {
    const int32_t depth = KILN_MAX(corner->seen.z, 1), focal_length = clipper->focal_length;
    const int32_t x =
        clipper->width / 2 + on_screen(corner->seen.x, depth, focal_length, KILN_CLIP_WIDTH);
    const int32_t y =
        clipper->height / 2 + on_screen(corner->seen.y, depth, focal_length, KILN_CLIP_HEIGHT);
    corner->x = (int16_t)x;
    corner->y = (int16_t)y;
    corner->depth = (uint32_t)depth >> KILN_CLIP_BITS;
    corner->off_screen = kiln_off_screen(x, y, clipper->width, clipper->height);
}

// --- Splitting -----------------------------------------------------------------------------------

static inline int32_t warp(const KilnCorner *a, const KilnCorner *b) {
    return kiln_edge_warp(a->x - b->x, a->y - b->y, a->depth, b->depth);
}

// Of each field, where `low_bits` are their lowest.
static uint32_t packed_mean(uint32_t a, uint32_t b, uint32_t low_bits) {
    return (a & b) + (((a ^ b) & ~low_bits) >> 1);
}

// Halves the worst edge until none is bad. `ab` is the warp from a to b, and so on.
static bool split(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                  const KilnCorner *c, int32_t ab, int32_t bc, int32_t ca, KilnCorner *middle) {
    for (;; middle++) {
        if (a->off_screen & b->off_screen & c->off_screen)
            return true;
        if ((ab <= 0 && bc <= 0 && ca <= 0) || middle == clipper->room + KILN_CLIP_CORNERS)
            return clipper->emit(clipper, a, b, c);
        while (ab < bc || ab < ca) {
            const KilnCorner *const corner = a;
            const int32_t edge = ab;
            a = b, b = c, c = corner;
            ab = bc, bc = ca, ca = edge;
        }
        middle->seen = (KilnVector){(a->seen.x + b->seen.x) >> 1, (a->seen.y + b->seen.y) >> 1,
                                    (a->seen.z + b->seen.z) >> 1};
        middle->colour = packed_mean(a->colour, b->colour, 0x010101);
        middle->uv = packed_mean(a->uv, b->uv, 0x00010001);
        project(clipper, middle);
        const int32_t inner = warp(middle, c);
        if (!split(clipper, a, middle, c, warp(a, middle), inner, ca, middle + 1))
            return false;
        a = middle;
        ab = warp(middle, b);
        ca = inner;
    }
}

// A sliver may face either way by rounding, and its pieces may differ, so it is kept.
static bool clearly_faces_away(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                               const KilnCorner *c) {
    const int32_t ux = b->x - a->x, uy = b->y - a->y, vx = c->x - a->x, vy = c->y - a->y;
    const uint32_t size =
        kiln_magnitude(ux) + kiln_magnitude(uy) + kiln_magnitude(vx) + kiln_magnitude(vy);
    return (ux * vy - uy * vx) * clipper->facing < -KILN_CLIP_MARGIN * (int32_t)size;
}

bool kiln_split_triangle(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                         const KilnCorner *c) {
    return clearly_faces_away(clipper, a, b, c) ||
           split(clipper, a, b, c, warp(a, b), warp(b, c), warp(c, a), clipper->room);
}

// --- Clipping ------------------------------------------------------------------------------------

// Negative outside the plane.
static int64_t distance(const KilnClipper *clipper, const KilnCorner *corner, size_t plane) {
    const KilnVector seen = corner->seen;
    if (plane == 0)
        return seen.z - (KILN_NEAR_PLANE << KILN_CLIP_BITS);
    const int32_t along = plane <= 2 ? seen.x : seen.y;
    const int32_t limit = plane <= 2 ? KILN_CLIP_WIDTH : KILN_CLIP_HEIGHT;
    return (int64_t)seen.z * limit + (int64_t)(plane % 2 ? along : -along) * clipper->focal_length;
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

typedef struct {
    KilnCorner *corners[CLIPPED_LIMIT + 1];
    size_t count;
} Outline;

// Sutherland and Hodgman's method. New corners are taken from `*next`, up to `end`.
static void clip_to_plane(const KilnClipper *clipper, const Outline *whole, size_t plane,
                          Outline *kept, KilnCorner **next, const KilnCorner *end) {
    const KilnCorner *from = whole->corners[whole->count - 1];
    int64_t from_distance = distance(clipper, from, plane);
    size_t count = 0;
    for (size_t i = 0; i < whole->count && count < CLIPPED_LIMIT; i++) {
        KilnCorner *const to = whole->corners[i];
        const int64_t to_distance = distance(clipper, to, plane);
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

// A bit for each plane that a corner is outside. One that has been projected is inside them all.
static unsigned planes_outside(const KilnClipper *clipper, const KilnCorner *corner) {
    unsigned planes = 0;
    for (size_t plane = 0; plane < PLANES && !corner->depth; plane++)
        planes |= (unsigned)(distance(clipper, corner, plane) < 0) << plane;
    return planes;
}

bool kiln_clip_triangle(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                        const KilnCorner *c) {
    const KilnCorner *const given[3] = {a, b, c};
    KilnCorner corners[3 + 2 * PLANES + 4], *next = corners + 3;
    Outline outlines[2], *outline = outlines;
    unsigned crossed = 0, shared = ~0U;
    for (size_t i = 0; i < 3; i++) {
        const unsigned planes = planes_outside(clipper, given[i]);
        crossed |= planes;
        shared &= planes;
        corners[i] = *given[i];
        outline->corners[i] = &corners[i];
        if (corners[i].seen.z >> KILN_CLIP_BITS > DEEPEST)
            return true;
    }
    outline->count = shared ? 0 : 3;

    for (size_t plane = 0; plane < PLANES && outline->count >= 3; plane++) {
        if (!(crossed >> plane & 1))
            continue;
        Outline *const kept = outline == outlines ? outlines + 1 : outlines;
        clip_to_plane(clipper, outline, plane, kept, &next, corners + KILN_COUNT(corners));
        outline = kept;
    }
    for (size_t i = 0; i < outline->count; i++)
        if (!outline->corners[i]->depth)
            project(clipper, outline->corners[i]);
    for (size_t i = 2; i < outline->count; i++)
        if (!kiln_split_triangle(clipper, outline->corners[0], outline->corners[i - 1],
                                 outline->corners[i]))
            return false;
    return true;
}
