// Packets for a batch that may be off the screen, near, fogged or mirrored. See polygons.h.
//
// A level's runs are short, so each step takes all of a batch's at once. They are separate
// functions because together they would not fit the registers.
#include "runtime/ps1/polygons.h"

#define STEP WITH_PART_BATCHES static __attribute__((noinline))

enum {
    MARKS_SHIFT = 16, // in a vertex's second word
    // The runs' own flags are few, and leave room for these.
    FACES_AWAY = 0x80 << LISTED_FLAGS,
    UNPROJECTED = 0x40 << LISTED_FLAGS,
};

typedef struct {
    Listed *whole_end; // those to draw run from the start up to here,
    Listed *doubtful;  // and those that may need cutting from here to the end
    Listed polygons[KILN_BATCH_POLYGONS];
    Listed cut[KILN_BATCH_POLYGONS];
} Lists;

// Twice the area on the screen of the half that is best seen, or at least something positive if
// either is. The first half's NCLIP has been started. `flip` is 0 or -1.
ALWAYS_INLINE int32_t shown_area(const uint32_t *fourth_vertex, bool quad, int32_t flip) {
    const int32_t first = (GTE_GET(GTE_MAC0) ^ flip) - flip;
    if (first > 0 || !quad)
        return first;
    GTE_LOAD(GTE_SXY0, *fourth_vertex);
    GTE_RUN(GTE_NCLIP);
    const int32_t second = flip - (GTE_GET(GTE_MAC0) ^ flip);
    return KILN_MAX(first, second);
}

// A sliver that faces away may have pieces that do not. `area` is its own, doubled.
ALWAYS_INLINE bool is_sliver(const Projected *v0, const Projected *v1, const Projected *v2,
                             const Projected *v3, int32_t area) {
    return -area <= kiln_area_doubt(v1->x - v2->x, v1->y - v2->y, v3->x - v0->x, v3->y - v0->y);
}

// A triangle's fourth corner is its third again.
STEP void cull(const Drawing *drawing, const KilnBatch *batch, const uint32_t *next, Lists *lists,
               Listed added) {
    const int32_t flip = -drawing->mirrored;
    Listed *whole = lists->polygons, *doubtful = whole + KILN_BATCH_POLYGONS;
    for (size_t runs = batch->run_count; runs--;) {
        const uint32_t run = *next++, words = kiln_polygon_words(run);
        const Listed kind = (run & 0xFFFF & ~(uint32_t)(FACES_AWAY | UNPROJECTED)) | added;
        const uint32_t *const end = next + (run >> 16) * words;
        for (uint32_t vertices = fetch(next); next != end; next += words) {
            const uint32_t *const v0 = scratch(vertices, 0), *const v1 = scratch(vertices, 1);
            const uint32_t *const v2 = scratch(vertices, 2), *const v3 = scratch(vertices, 3);
            uint32_t z0, z1;
            start_facing_test(v0, v1, v2, &z0, &z1);
            const uint32_t z2 = v2[1], z3 = v3[1];
            vertices = fetch(next + words);
            if (z0 & z1 & z2 & z3 & MARKS_OUTSIDE << MARKS_SHIFT)
                continue;
            const uint32_t marks = (uint8_t)((z0 | z1 | z2 | z3) >> MARKS_SHIFT);
            const Listed listed = kind | ((uintptr_t)next - (uintptr_t)batch) << LISTED_OFFSET;
            if (marks & MARK_UNPROJECTED) {
                *--doubtful = listed | UNPROJECTED;
                continue;
            }
            const int32_t area =
                kind & KILN_RUN_TWO_SIDED << LISTED_FLAGS ? 1 : shown_area(v3, v3 != v2, flip);
            if (area > 0)
                *(marks ? --doubtful : whole++) = listed;
            else if (marks && is_sliver((const Projected *)v0, (const Projected *)v1,
                                        (const Projected *)v2, (const Projected *)v3, area))
                *--doubtful = listed | FACES_AWAY;
        }
    }
    lists->whole_end = whole;
    lists->doubtful = doubtful;
}

ALWAYS_INLINE bool edge_warps(Projected a, Projected b) {
    return kiln_edge_warp(a.x - b.x, a.y - b.y, a.depth, b.depth) > 0;
}

// Each corner makes a triangle with the two of the diagonal.
ALWAYS_INLINE bool warps(uint32_t vertices) {
    const Projected *const second = (const Projected *)scratch(vertices, 2);
    const Projected *const last = (const Projected *)scratch(vertices, 3);
    const Projected v1 = *(const Projected *)scratch(vertices, 1), v2 = *second;
    if (edge_warps(v1, v2))
        return true;
    for (const Projected *tip = (const Projected *)scratch(vertices, 0);; tip = last) {
        if (edge_warps(*tip, v1) || edge_warps(*tip, v2))
            return true;
        if (tip == last || last == second)
            return false;
    }
}

// Moves those that need no cutting to the other list. Gives the end of those that are left.
STEP Listed *settle_doubts(const KilnBatch *batch, Lists *lists) {
    Listed *const end = lists->polygons + KILN_BATCH_POLYGONS;
    Listed *whole = lists->whole_end, *cut = lists->cut;
    for (const Listed *next = lists->doubtful; next != end; next++) {
        const Listed listed = *next;
        if (listed & UNPROJECTED || warps(*listed_polygon(batch, listed)))
            *cut++ = listed;
        else if (!(listed & FACES_AWAY))
            *whole++ = listed;
    }
    lists->whole_end = whole;
    return cut;
}

// A flat polygon's later colours are written too, and then covered by the word that belongs there.
// Gives the first for which there was no room.
STEP const Listed *write_packets(const Drawing *drawing, const KilnBatch *batch, const Listed *next,
                                 const Listed *end) {
    const int32_t bias = drawing->depth_bias;
    const uint32_t shift = kiln_frame.depth_shift, slot_count = kiln_frame.slot_count;
    const uint32_t *const last_packet = kiln_frame.end - LONGEST_PACKET;
    uint32_t *const slots = kiln_frame.slots, *packet = kiln_frame.next;
    for (; next != end && packet <= last_packet; next++) {
        const Listed listed = *next;
        const uint32_t *const polygon = listed_polygon(batch, listed);
        const uint32_t vertices = fetch(polygon);
        const Projected *const v0 = (const Projected *)scratch(vertices, 0);
        const Projected *const v1 = (const Projected *)scratch(vertices, 1);
        const Projected *const v2 = (const Projected *)scratch(vertices, 2);
        const Projected *const v3 = (const Projected *)scratch(vertices, 3);
        const uint32_t z0 = v0->depth, z1 = v1->depth, z2 = v2->depth, z3 = v3->depth;
        const uint32_t shades = fetch(polygon + 1);
        uint32_t depth = z0 + z1 + z2;
        if (listed & KILN_RUN_FLOOR << LISTED_FLAGS)
            depth = 3 * larger(larger(z0, z1), larger(z2, z3));
        else if (listed & GPU_QUAD)
            depth = (depth + z3) * 3 / 4;
        if (listed & (KILN_RUN_GROUND | KILN_RUN_COVERED) << LISTED_FLAGS)
            depth += depth_added(drawing, batch, listed >> LISTED_FLAGS);
        uint32_t *const slot = slots + slot_of(depth, shift, bias, slot_count);
        const uint32_t link = fetch(slot);
        *slot = dma_address(packet);

        uint32_t *out = packet + 1;
        size_t stride = 2 + !!(listed & GPU_GOURAUD);
        if (!(listed & GPU_TEXTURED)) {
            *out++ = prelude_of(listed);
            stride--;
        }
        uint32_t *const second = out + stride, *const third = second + stride;
        const uint32_t *const s0 = scratch(shades, 0), *const s1 = scratch(shades, 1);
        const uint32_t *const s2 = scratch(shades, 2);
        const uint32_t c0 = *s0, c1 = *s1, c2 = *s2;
        const uint32_t xy0 = *(const uint32_t *)v0, xy1 = *(const uint32_t *)v1,
                       xy2 = *(const uint32_t *)v2;
        uint32_t *const last = listed & GPU_QUAD ? third + stride : third;
        if (listed & GPU_QUAD)
            last[0] = *scratch(shades, 3), last[1] = *(const uint32_t *)v3;
        if (listed & GPU_TEXTURED) {
            const uint32_t uv0 = fetch(polygon + 2);
            out[0] = gpu_word(listed, c0), second[0] = c1, third[0] = c2;
            const uint32_t uv1 = fetch(polygon + 3);
            out[1] = xy0, second[1] = xy1, third[1] = xy2, out[2] = uv0;
            const uint32_t uv2 = fetch(polygon + 4);
            second[2] = uv1, last[2] = uv2 >> 16, third[2] = uv2;
            out = last + 3;
        } else {
            out[0] = gpu_word(listed, c0), second[0] = c1, third[0] = c2;
            out[1] = xy0, second[1] = xy1, third[1] = xy2;
            out = last + 2;
        }
        packet[0] = gpu_word((uint32_t)(out - packet) - 1, link);
        packet = out;
    }
    kiln_frame.next = packet;
    return next;
}

static __attribute__((noinline)) void fog_polygons(const KilnBatch *batch, const Listed *next,
                                                   const Listed *end, uint32_t *packets) {
    Fogged fogged[KILN_BATCH_POLYGONS], *out = fogged;
    for (; next != end; next++, out++) {
        const Listed listed = *next;
        const uint32_t vertices = *listed_polygon(batch, listed);
        uint32_t levels = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++)
            levels |= (uint32_t)((const Projected *)scratch(vertices, i))->fog << 8 * i;
        *out = (Fogged){listed, listed & GPU_QUAD ? levels : levels & 0xFFFFFF};
    }
    kiln_camera.fog.apply(packets, fogged, out);
}

WITH_PART_BATCHES void kiln_draw_part_runs(const Drawing *drawing, const KilnBatch *batch,
                                           const KilnRun *run, bool fogged) {
    Lists lists;
    cull(drawing, batch, (const uint32_t *)run, &lists,
         (uint32_t)drawing->flags << LISTED_FLAGS | (fogged ? GPU_GOURAUD : 0));
    const Listed *const cut_end = settle_doubts(batch, &lists);
    if (lists.whole_end != lists.polygons) {
        uint32_t *const packets = kiln_frame.next;
        const Listed *const written =
            write_packets(drawing, batch, lists.polygons, lists.whole_end);
        kiln_frame.dropped += (uint32_t)(lists.whole_end - written);
        if (fogged)
            fog_polygons(batch, lists.polygons, written, packets);
    }
    if (cut_end != lists.cut)
        kiln_cut_later(drawing, batch, lists.cut, cut_end);
}
