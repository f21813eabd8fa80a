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

// The middle of an edge that is L pixels long, between the depths a and b, is drawn
// L * |a - b| / (2 * (a + b)) from its place. This is the numerator.
static inline int32_t kiln_edge_slant(int32_t across, int32_t down, uint32_t a, uint32_t b) {
    const uint32_t x = kiln_magnitude(across), y = kiln_magnitude(down);
    const uint32_t length = x > y ? x + y / 2 : y + x / 2; // never too short
    return (int32_t)(length * kiln_magnitude((int32_t)(a - b)));
}

// The most that an edge between those depths may have.
static inline int32_t kiln_slant_limit(uint32_t a, uint32_t b) {
    return (int32_t)(2 * KILN_WARP_PIXELS * (a + b));
}

// Positive if an edge must be split, and larger the worse it is.
static inline int32_t kiln_edge_warp(int32_t across, int32_t down, uint32_t a, uint32_t b) {
    return kiln_edge_slant(across, down, a, b) - kiln_slant_limit(a, b);
}

// --- Clipping (clip.c) ---------------------------------------------------------------------------

typedef struct {
    KilnCorner corner;
    KilnVector seen; // in the view, with KILN_CLIP_BITS
} KilnSeenCorner;

// A convex polygon, all of whose corners have been projected.
typedef struct {
    KilnSeenCorner *corners[KILN_CLIP_CORNERS];
    size_t count;
} KilnOutline;

// Corners whose `depth` is 0 are yet to be projected, and any other is taken to be within the
// limits. Those that are kept are projected where they lie; new ones are put in `room`.
void kiln_clip_triangle(const KilnLens *lens, KilnSeenCorner *const triangle[3],
                        KilnSeenCorner room[KILN_CLIP_CORNERS], KilnOutline *outline);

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

// Is given a triangle, or if `d` is not NULL a quad. It answers false to stop.
typedef bool KilnEmit(const KilnSplitter *splitter, const KilnCorner *a, const KilnCorner *b,
                      const KilnCorner *c, const KilnCorner *d);

static inline int32_t kiln_corners_warp(const KilnCorner *a, const KilnCorner *b) {
    return kiln_edge_warp(a->x - b->x, a->y - b->y, a->depth, b->depth);
}

// Twice the area on the screen, positive if the corners run clockwise.
static inline int32_t kiln_corners_area(const KilnCorner *a, const KilnCorner *b,
                                        const KilnCorner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

// Twice the area that rounding the middles of its edges can add to a triangle with these two.
static inline int32_t kiln_area_doubt(int32_t ux, int32_t uy, int32_t vx, int32_t vy) {
    return 2 * (int32_t)(kiln_magnitude(ux) + kiln_magnitude(uy) + kiln_magnitude(vx) +
                         kiln_magnitude(vy));
}

// Of each field, where `low_bits` are their lowest.
static inline uint32_t kiln_packed_mean(uint32_t a, uint32_t b, uint32_t low_bits) {
    return (a & b) + (((a ^ b) & ~low_bits) >> 1);
}

// Finds the middle of the edge from `a` to `b` in the view, which on the screen is nearer the far
// end, with one division. `*from_a` is the edge's warp, and becomes that of its first half. Gives
// that of its second.
static inline __attribute__((always_inline)) int32_t
kiln_halve_edge(const KilnLens *lens, const KilnCorner *a, const KilnCorner *b, KilnCorner *middle,
                int32_t *from_a) {
    enum { BITS = 14, HALF = 1 << (BITS - 1) };
    const bool a_is_near = a->depth < b->depth;
    const KilnCorner *const near = a_is_near ? a : b, *const far = a_is_near ? b : a;
    const uint32_t least = near->depth, most = far->depth, depth = (least + most) / 2;
    const int32_t share = (int32_t)((least << BITS) / (least + most));
    middle->depth = depth;
    middle->colour = kiln_packed_mean(near->colour, far->colour, 0x010101);
    middle->uv = kiln_packed_mean(near->uv, far->uv, 0x00010001);
    // It is even, so that it does not matter which of two equal depths is taken for the nearer.
    const uint32_t slants = (uint32_t)(*from_a + kiln_slant_limit(least, most)) / 4 * 2;
    const int32_t x = far->x + (((near->x - far->x) * share + HALF) >> BITS);
    const int32_t y = far->y + (((near->y - far->y) * share + HALF) >> BITS);
    const uint32_t far_slant =
        (uint32_t)((uint64_t)slants * ((uint32_t)share << (32 - BITS)) >> 32);
    middle->x = (int16_t)x;
    middle->y = (int16_t)y;
    middle->off_screen =
        near->off_screen | far->off_screen ? kiln_off_screen(x, y, lens->width, lens->height) : 0;
    const int32_t far_warp = (int32_t)far_slant - kiln_slant_limit(depth, most);
    const int32_t near_warp = (int32_t)(slants - far_slant) - kiln_slant_limit(least, depth);
    *from_a = a_is_near ? near_warp : far_warp;
    return a_is_near ? far_warp : near_warp;
}

// Halves the worst edge until none is bad. `ab` is the warp from a to b, and so on. Two halves that
// are both good go as one quad.
static inline __attribute__((always_inline)) bool
kiln_split_triangle(const KilnSplitter *splitter, KilnEmit *emit, const KilnCorner *a,
                    const KilnCorner *b, const KilnCorner *c) {
    // A sliver that faces away may still have pieces that fill a crack between its neighbours'.
    const int32_t area = kiln_corners_area(a, b, c) * splitter->lens.facing;
    if (area < 0 && -area > kiln_area_doubt(b->x - a->x, b->y - a->y, c->x - a->x, c->y - a->y))
        return true;
    int32_t ab = kiln_corners_warp(a, b), bc = kiln_corners_warp(b, c),
            ca = kiln_corners_warp(c, a);
    KilnSplit *next = splitter->fast, *waiting = NULL;
    for (;;) {
        const KilnCorner *d = NULL;
        bool shown = !(a->off_screen & b->off_screen & c->off_screen);
        if (next == splitter->fast_end)
            next = splitter->slow;
        if (shown && (ab > 0 || bc > 0 || ca > 0) && next != splitter->slow + KILN_SPLIT_DEPTH) {
            if (ab < bc || ab < ca) {
                const KilnCorner *const corner = a;
                const int32_t edge = ab;
                if (bc > ca)
                    a = b, b = c, c = corner, ab = bc, bc = ca, ca = edge;
                else
                    a = c, c = b, b = corner, ab = ca, ca = bc, bc = edge;
            }
            KilnSplit *const split = next++;
            const int32_t mb = kiln_halve_edge(&splitter->lens, a, b, &split->middle, &ab);
            d = b;
            b = &split->middle;
            const int32_t cm = kiln_corners_warp(b, c);
            if (ab > 0 || mb > 0 || cm > 0 || bc > 0 || ca > 0) {
                split->b = d, split->c = c;
                split->mb = mb, split->bc = bc, split->cm = cm;
                split->earlier = waiting;
                waiting = split;
                bc = cm;
                continue;
            }
        }
        if (area < 0 && shown)
            shown = kiln_corners_area(a, b, c) * splitter->lens.facing > 0 ||
                    (d && kiln_corners_area(b, d, c) * splitter->lens.facing > 0);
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
