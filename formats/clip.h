// Cuts a triangle into pieces that the PlayStation's GPU can draw: in front of the eye, within its
// size limit, and small enough that the texture, which it maps without perspective, looks right.
// The console draws with this, and the host counts with it.
//
// Whether and where an edge is cut depends on its two ends alone. So the triangles on either side
// of it agree, and no crack opens between them.
#ifndef KILN_FORMATS_CLIP_H
#define KILN_FORMATS_CLIP_H

#include "formats/vector.h"

KILN_BEGIN_C

enum {
    KILN_CLIP_BITS = 4, // binary places in a corner's position
    KILN_NEAR_PLANE = 16,
    KILN_WARP_PIXELS = 4,
    // Either side of the screen's centre. The GPU skips a triangle that spans over 1023 x 511
    // (psx-spx, "GPU Render Polygon Commands").
    KILN_CLIP_WIDTH = 512,
    KILN_CLIP_HEIGHT = 256,
    KILN_CLIP_MARGIN = 4,   // pixels by which the GTE's projection and the exact one may differ
    KILN_CLIP_CORNERS = 20, // that clipping one triangle can need
};

// Which sides of the screen a corner is beyond, by more than the margin.
enum { KILN_OFF_LEFT = 1, KILN_OFF_RIGHT = 2, KILN_OFF_TOP = 4, KILN_OFF_BOTTOM = 8 };

typedef struct {
    int16_t x, y; // on the screen
    uint32_t depth;
    uint32_t off_screen;
    KilnVector seen; // in the view, with KILN_CLIP_BITS
    uint32_t colour;
    uint32_t uv; // u | v << 16, each with 8 binary places
} KilnCorner;

typedef struct {
    int32_t focal_length, width, height;
    int32_t facing; // 1 keeps clockwise triangles, -1 anticlockwise ones, and 0 both
} KilnLens;

static inline uint32_t kiln_off_screen(int32_t x, int32_t y, int32_t width, int32_t height) {
    uint32_t sides = 0;
    if ((uint32_t)(x + KILN_CLIP_MARGIN) > (uint32_t)(width + 2 * KILN_CLIP_MARGIN))
        sides = x < 0 ? KILN_OFF_LEFT : KILN_OFF_RIGHT;
    if ((uint32_t)(y + KILN_CLIP_MARGIN) > (uint32_t)(height + 2 * KILN_CLIP_MARGIN))
        sides |= y < 0 ? KILN_OFF_TOP : KILN_OFF_BOTTOM;
    return sides;
}

// Positive if an edge must be split, and larger the worse it is. The middle of an edge that is L
// pixels long, between the depths a and b, is drawn L * |a - b| / (2 * (a + b)) from its place.
static inline int32_t kiln_edge_warp(int32_t across, int32_t down, uint32_t a, uint32_t b) {
    const uint32_t x = kiln_magnitude(across), y = kiln_magnitude(down);
    const uint32_t length = x > y ? x + y / 2 : y + x / 2; // never too short
    return (int32_t)(length * (a > b ? a - b : b - a)) - (int32_t)(2 * KILN_WARP_PIXELS * (a + b));
}

// Rounds down, as the GTE does.
static inline int32_t kiln_clip_divide(int32_t along, int32_t depth, int32_t focal_length,
                                       int32_t limit) {
    const uint32_t lifted = (uint32_t)along * (uint32_t)focal_length + (uint32_t)(limit * depth);
    const uint32_t place = lifted / (uint32_t)depth;
    if (place < 2 * (uint32_t)limit)
        return (int32_t)place - limit;
    return along < 0 ? -limit : limit - 1; // just outside, by rounding
}

static inline void kiln_clip_project(const KilnLens *lens, KilnVector seen, KilnCorner *corner) {
    const int32_t depth = KILN_MAX(seen.z, 1), width = lens->width, height = lens->height;
    const int32_t x =
        (width >> 1) + kiln_clip_divide(seen.x, depth, lens->focal_length, KILN_CLIP_WIDTH);
    const int32_t y =
        (height >> 1) + kiln_clip_divide(seen.y, depth, lens->focal_length, KILN_CLIP_HEIGHT);
    corner->x = (int16_t)x;
    corner->y = (int16_t)y;
    corner->depth = (uint32_t)depth >> KILN_CLIP_BITS;
    corner->off_screen = kiln_off_screen(x, y, width, height);
    corner->seen = seen;
}

// --- Clipping (clip.c) ---------------------------------------------------------------------------

// A convex polygon, all of whose corners have been projected.
typedef struct {
    KilnCorner *corners[KILN_CLIP_CORNERS];
    size_t count;
} KilnOutline;

// Corners whose `depth` is 0 are yet to be projected, and any other is taken to be within the
// limits. Those that are kept are projected where they lie; new ones are put in `room`.
void kiln_clip_triangle(const KilnLens *lens, KilnCorner *const triangle[3],
                        KilnCorner room[KILN_CLIP_CORNERS], KilnOutline *outline);

// --- Splitting. It is inlined, since on the console a call costs a tenth of a piece. -------------

// The middle of an edge, and the triangle beyond it that is still to be drawn.
typedef struct KilnSplit {
    KilnCorner middle;
    const KilnCorner *b, *c;
    int32_t mb, bc, cm; // its warps
    struct KilnSplit *earlier;
} KilnSplit;

enum { KILN_SPLIT_DEPTH = 40 };

// Splits are taken from `fast` up to `fast_end`, and then from KILN_SPLIT_DEPTH more at `slow`.
typedef struct {
    KilnLens lens;
    KilnSplit *fast, *fast_end, *slow;
} KilnSplitter;

// Is given a triangle, or if `d` is not NULL a quad, which it must still drop if it faces the wrong
// way. It answers false to stop.
typedef bool KilnEmit(const KilnSplitter *splitter, const KilnCorner *a, const KilnCorner *b,
                      const KilnCorner *c, const KilnCorner *d);

static inline int32_t kiln_corners_warp(const KilnCorner *a, const KilnCorner *b) {
    return kiln_edge_warp(a->x - b->x, a->y - b->y, a->depth, b->depth);
}

// A sliver may face either way by rounding, and its pieces may differ, so it is kept.
static inline bool kiln_clearly_faces_away(int32_t facing, const KilnCorner *a, const KilnCorner *b,
                                           const KilnCorner *c) {
    const int32_t ux = b->x - a->x, uy = b->y - a->y, vx = c->x - a->x, vy = c->y - a->y;
    const int32_t area = (ux * vy - uy * vx) * facing;
    return area < 0 &&
           (uint32_t)-area > KILN_CLIP_MARGIN * (kiln_magnitude(ux) + kiln_magnitude(uy) +
                                                 kiln_magnitude(vx) + kiln_magnitude(vy));
}

// Of each field, where `low_bits` are their lowest.
static inline uint32_t kiln_packed_mean(uint32_t a, uint32_t b, uint32_t low_bits) {
    return (a & b) + (((a ^ b) & ~low_bits) >> 1);
}

static inline __attribute__((always_inline)) void kiln_halve_edge(const KilnLens *lens,
                                                                  const KilnCorner *a,
                                                                  const KilnCorner *b,
                                                                  KilnCorner *middle) {
    middle->colour = kiln_packed_mean(a->colour, b->colour, 0x010101);
    middle->uv = kiln_packed_mean(a->uv, b->uv, 0x00010001);
    kiln_clip_project(lens,
                      KILN_LITERAL(KilnVector){(a->seen.x + b->seen.x) >> 1,
                                               (a->seen.y + b->seen.y) >> 1,
                                               (a->seen.z + b->seen.z) >> 1},
                      middle);
}

// Halves the worst edge until none is bad. `ab` is the warp from a to b, and so on. Two halves that
// are both good go as one quad.
static inline __attribute__((always_inline)) bool
kiln_split_triangle(const KilnSplitter *splitter, KilnEmit *emit, const KilnCorner *a,
                    const KilnCorner *b, const KilnCorner *c) {
    if (kiln_clearly_faces_away(splitter->lens.facing, a, b, c))
        return true;
    int32_t ab = kiln_corners_warp(a, b), bc = kiln_corners_warp(b, c),
            ca = kiln_corners_warp(c, a);
    KilnSplit *next = splitter->fast, *waiting = NULL;
    for (;;) {
        const KilnCorner *d = NULL;
        const bool shown = !(a->off_screen & b->off_screen & c->off_screen);
        if (next == splitter->fast_end)
            next = splitter->slow;
        if (shown && (ab > 0 || bc > 0 || ca > 0) && next != splitter->slow + KILN_SPLIT_DEPTH) {
            while (ab < bc || ab < ca) {
                const KilnCorner *const corner = a;
                const int32_t edge = ab;
                a = b, b = c, c = corner;
                ab = bc, bc = ca, ca = edge;
            }
            KilnSplit *const split = next++;
            kiln_halve_edge(&splitter->lens, a, b, &split->middle);
            d = b;
            b = &split->middle;
            const int32_t mb = kiln_corners_warp(b, d), cm = kiln_corners_warp(b, c);
            ab = kiln_corners_warp(a, b);
            if (ab > 0 || mb > 0 || cm > 0 || bc > 0 || ca > 0) {
                split->b = d, split->c = c;
                split->mb = mb, split->bc = bc, split->cm = cm;
                split->earlier = waiting;
                waiting = split;
                bc = cm;
                continue;
            }
        }
        if (shown && !emit(splitter, a, b, c, d))
            return false;
        if (!waiting)
            return true;
        a = &waiting->middle, b = waiting->b, c = waiting->c;
        ab = waiting->mb, bc = waiting->bc, ca = waiting->cm;
        next = waiting + 1;
        waiting = waiting->earlier;
    }
}

KILN_END_C

#endif
