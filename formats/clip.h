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
    KILN_CLIP_MARGIN = 4, // pixels by which the GTE's projection and the exact one may differ
    KILN_CLIP_CORNERS = 48,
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

typedef struct KilnClipper {
    int32_t focal_length, width, height;
    int32_t facing; // 1 keeps clockwise triangles, -1 anticlockwise ones, and 0 both
    // It must still drop a piece that faces the wrong way. It answers false to stop.
    bool (*emit)(const struct KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                 const KilnCorner *c);
    KilnCorner *room; // for KILN_CLIP_CORNERS
} KilnClipper;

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

// For corners whose places on the screen are known, and well within the limits.
bool kiln_split_triangle(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                         const KilnCorner *c);

// For any corners. Those whose `depth` is 0 are projected here if they are kept.
bool kiln_clip_triangle(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                        const KilnCorner *c);

KILN_END_C

#endif
