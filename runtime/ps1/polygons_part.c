// Packets for polygons that may be off the screen, near, fogged, two-sided, mirrored or floors.
// See polygons.h.
#include "runtime/ps1/polygons.h"

enum {
    MARKS_SHIFT = 16, // in a vertex's second word
    // Twice the area, in pixels, that rounding can take from a polygon within the GPU's limits.
    AREA_DOUBT = 2 * KILN_CLIP_WIDTH * KILN_CLIP_MARGIN,
};

ALWAYS_INLINE bool edge_warps(const Projected *a, const Projected *b) {
    return kiln_edge_warp(a->x - b->x, a->y - b->y, a->depth, b->depth) > 0;
}

ALWAYS_INLINE uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// A triangle's fourth corner is its third again.
static __attribute__((noinline)) bool warps(uint32_t vertices) {
    const Projected *const v0 = (const Projected *)scratch(vertices, 0);
    const Projected *const v1 = (const Projected *)scratch(vertices, 1);
    const Projected *const v2 = (const Projected *)scratch(vertices, 2);
    const Projected *const v3 = (const Projected *)scratch(vertices, 3);
    return edge_warps(v1, v2) || edge_warps(v0, v1) || edge_warps(v0, v2) ||
           (v3 != v2 && (edge_warps(v1, v3) || edge_warps(v2, v3)));
}

// Twice the area on the screen of the half that is best seen, or at least something positive if
// either is. The first half's NCLIP has been started. `flip` is 0 or -1.
ALWAYS_INLINE int32_t shown_area(const uint32_t *fourth_vertex, int32_t flip) {
    const int32_t first = (GTE_GET(GTE_MAC0) ^ flip) - flip;
    if (first > 0 || !fourth_vertex)
        return first;
    GTE_LOAD(GTE_SXY0, *fourth_vertex);
    GTE_RUN(GTE_NCLIP);
    const int32_t second = flip - (GTE_GET(GTE_MAC0) ^ flip);
    return KILN_MAX(first, second);
}

// The polygons of a run that are left to draw, or to cut.
typedef struct {
    const uint32_t *polygons[KILN_BATCH_POLYGONS];
    const uint32_t **whole_end; // those to draw run from the start up to here,
    const uint32_t **cut;       // and those to cut from here to the end
} Sorted;

ALWAYS_INLINE void sort_out(const RunDrawing *drawing, const uint32_t *polygon, Sorted *sorted,
                            bool quad) {
    const size_t words = kiln_polygon_words(drawing->run.command);
    const uint32_t *const end = polygon + drawing->run.count * words;
    const int32_t flip = drawing->facing >> 1;
    const bool two_sided = !drawing->facing;
    const uint32_t **whole = sorted->polygons, **cut = whole + KILN_BATCH_POLYGONS;
    for (uint32_t next = fetch(polygon); polygon != end; polygon += words) {
        const uint32_t vertices = next;
        const uint32_t *const v2 = scratch(vertices, 2), *const v3 = scratch(vertices, 3);
        uint32_t z0, z1;
        start_facing_test(scratch(vertices, 0), scratch(vertices, 1), v2, &z0, &z1);
        const uint32_t z2 = v2[1], z3 = quad ? v3[1] : z2;
        next = fetch(polygon + words);
        if ((z0 & z1 & z2 & z3) >> MARKS_SHIFT & MARKS_OUTSIDE)
            continue;
        const uint8_t marks = (uint8_t)((z0 | z1 | z2 | z3) >> MARKS_SHIFT);
        const int32_t area = two_sided ? 1 : shown_area(quad ? v3 : NULL, flip);
        if (marks && (marks & MARK_UNPROJECTED || (area > -AREA_DOUBT && warps(vertices))))
            *--cut = polygon;
        else if (area > 0)
            *whole++ = polygon;
    }
    sorted->whole_end = whole;
    sorted->cut = cut;
}

// Gives the fog at each packet's corners in `levels`, and the number of packets. A flat polygon's
// later colours are written too, and then covered by the word that belongs there.
ALWAYS_INLINE size_t write_packets(const RunDrawing *drawing, const Sorted *sorted,
                                   uint32_t *levels, unsigned shape) {
    const bool quad = shape & GPU_QUAD, textured = shape & GPU_TEXTURED;
    const uint32_t command = gpu_word(drawing->run.command, 0);
    const uint32_t packet_words = kiln_packet_words(drawing->run.command);
    const size_t stride = 1U + textured + !!(drawing->run.command & GPU_GOURAUD);
    const bool floor = drawing->run.flags & KILN_RUN_FLOOR;
    const int32_t bias = drawing->bias;
    const uint32_t shift = kiln_frame.depth_shift, slot_count = kiln_frame.slot_count;
    uint32_t *const slots = kiln_frame.slots, *packet = kiln_frame.next;

    size_t count = (size_t)(sorted->whole_end - sorted->polygons);
    if (RARELY(packet + count * packet_words > kiln_frame.end)) {
        const size_t fitting = (size_t)(kiln_frame.end - packet) / packet_words;
        kiln_frame.dropped += count - fitting;
        count = fitting;
    }
    const uint32_t *const *next = sorted->polygons, *const *const end = next + count;
    for (; next != end; next++, packet += packet_words) {
        const uint32_t *const polygon = *next;
        const uint32_t vertices = polygon[0], shades = polygon[1];
        const Projected *const v0 = (const Projected *)scratch(vertices, 0);
        const Projected *const v1 = (const Projected *)scratch(vertices, 1);
        const Projected *const v2 = (const Projected *)scratch(vertices, 2);
        const Projected *const v3 = (const Projected *)scratch(vertices, 3);
        const uint32_t z0 = v0->depth, z1 = v1->depth, z2 = v2->depth, z3 = quad ? v3->depth : 0;
        uint32_t depth = quad ? (z0 + z1 + z2 + z3) * 3 / 4 : z0 + z1 + z2;
        if (floor)
            depth = 3 * larger(larger(z0, z1), larger(z2, z3));
        uint32_t *const slot = slots + slot_of(depth, shift, bias, slot_count);
        packet[0] = gpu_word(packet_words - 1, *slot);
        *slot = dma_address(packet);
        if (levels)
            *levels++ =
                (uint32_t)(v0->fog | v1->fog << 8 | v2->fog << 16 | (quad ? v3->fog << 24 : 0));

        uint32_t *const c0 = packet + 1 + !textured, *const c1 = c0 + stride;
        uint32_t *const c2 = c1 + stride, *const c3 = c2 + stride;
        if (!textured)
            packet[1] = prelude_of(command >> 24);
        c0[0] = *scratch(shades, 0) | command;
        c1[0] = *scratch(shades, 1);
        c2[0] = *scratch(shades, 2);
        if (quad) {
            c3[0] = *scratch(shades, 3);
            c3[1] = *(const uint32_t *)v3;
        }
        c0[1] = *(const uint32_t *)v0;
        c1[1] = *(const uint32_t *)v1;
        c2[1] = *(const uint32_t *)v2;
        if (textured) {
            const uint32_t third = polygon[4];
            c0[2] = polygon[2];
            c1[2] = polygon[3];
            c2[2] = third;
            if (quad)
                c3[2] = third >> 16;
        }
    }
    kiln_frame.next = packet;
    return count;
}

#define WRITE_SHAPE(name, shape)                                                                   \
    static size_t name(const RunDrawing *drawing, const Sorted *sorted, uint32_t *levels) {        \
        return write_packets(drawing, sorted, levels, shape);                                      \
    }

WRITE_SHAPE(write_3, 0)
WRITE_SHAPE(write_t3, GPU_TEXTURED)
WRITE_SHAPE(write_4, GPU_QUAD)
WRITE_SHAPE(write_t4, GPU_QUAD | GPU_TEXTURED)

void kiln_draw_part_run(const RunDrawing *drawing, const uint32_t *polygons) {
    // By bits 2 and 3 of the command.
    static size_t (*const shapes[])(const RunDrawing *, const Sorted *,
                                    uint32_t *) = {write_3, write_t3, write_4, write_t4};
    Sorted sorted;
    if (drawing->run.command & GPU_QUAD)
        sort_out(drawing, polygons, &sorted, true);
    else
        sort_out(drawing, polygons, &sorted, false);

    if (sorted.whole_end != sorted.polygons) {
        uint32_t levels[KILN_BATCH_POLYGONS], *const first = kiln_frame.next;
        const size_t count = shapes[drawing->run.command >> 2 & 3](drawing, &sorted,
                                                                   drawing->fogged ? levels : NULL);
        if (drawing->fogged)
            kiln_camera.fog.apply(first, levels, count, drawing->run);
    }
    const size_t cut = (size_t)(sorted.polygons + KILN_BATCH_POLYGONS - sorted.cut);
    if (cut)
        kiln_draw_cut_polygons(drawing, sorted.cut, cut);
}
