// Packets for polygons that must be clipped or split, by formats/clip.h. See polygons.h.
#include "runtime/ps1/polygons.h"

typedef struct {
    KilnClipper clipper;
    RunDrawing drawing;  // its command is that of the pieces
    uint32_t clut, page; // in the upper halves
} Cutter;

// To the nearest texel.
static uint32_t texel_of(const KilnCorner *corner) {
    const uint32_t rounded = corner->uv + 0x00800080;
    return (rounded >> 8 & 0xFF) | (rounded >> 16 & 0xFF00);
}

static bool emit(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                 const KilnCorner *c) {
    const Cutter *const cutter = (const Cutter *)clipper;
    const uint32_t a_xy = *(const uint32_t *)a, b_xy = *(const uint32_t *)b;
    const uint32_t c_xy = *(const uint32_t *)c;
    GTE_SET(GTE_SXY0, a_xy);
    GTE_SET(GTE_SXY1, b_xy);
    GTE_SET(GTE_SXY2, c_xy);
    GTE_RUN(GTE_NCLIP);
    const KilnRun run = cutter->drawing.run;
    const int32_t facing = clipper->facing, area = GTE_GET(GTE_MAC0);
    if (!area || (facing && (area ^ facing) < 0))
        return true;

    const bool textured = run.command & GPU_TEXTURED;
    const uint32_t words = textured ? 10 : 8;
    uint32_t *const packet = kiln_frame.next;
    if (RARELY(packet + words > kiln_frame.end)) {
        kiln_frame.dropped++;
        return false;
    }
    kiln_frame.next = packet + words;
    const uint32_t depth = run.flags & KILN_RUN_FLOOR
                               ? 3 * KILN_MAX(KILN_MAX(a->depth, b->depth), c->depth)
                               : a->depth + b->depth + c->depth;
    uint32_t *const slot = kiln_frame.slots + slot_of(depth, kiln_frame.depth_shift,
                                                      cutter->drawing.bias, kiln_frame.slot_count);
    packet[0] = gpu_word(words - 1, *slot);
    *slot = dma_address(packet);
    const uint32_t first = gpu_word(run.command, a->colour);
    if (textured) {
        packet[1] = first, packet[2] = a_xy, packet[3] = texel_of(a) | cutter->clut;
        packet[4] = b->colour, packet[5] = b_xy, packet[6] = texel_of(b) | cutter->page;
        packet[7] = c->colour, packet[8] = c_xy, packet[9] = texel_of(c);
    } else {
        packet[1] = prelude_of(run.command);
        packet[2] = first, packet[3] = a_xy;
        packet[4] = b->colour, packet[5] = b_xy;
        packet[6] = c->colour, packet[7] = c_xy;
    }
    if (cutter->drawing.fogged) {
        const uint32_t levels =
            fog_level(a->depth) | fog_level(b->depth) << 8 | fog_level(c->depth) << 16;
        if (levels)
            kiln_camera.fog.apply(packet, &levels, 1, run);
    }
    return true;
}

// The scratchpad keeps no positions in the view, since few are wanted, so it is found again.
static KilnVector exactly_in_view(const RunDrawing *run, unsigned word) {
    const Drawing *const drawing = run->drawing;
    const KilnMatrix *view = &drawing->placing.view;
    uint8_t joint;
    const KilnTmdVector at = kiln_batch_vertex(run->batch, word, &joint);
    if (drawing->joints) {
        view = &drawing->joints[joint].view;
        kiln_load_view(view);
    }
    GTE_SET(GTE_VXY0, pair(at.x, at.y) + drawing->offset_xy);
    GTE_SET(GTE_VZ0, (uint32_t)at.z + drawing->offset_z);
    GTE_RUN(GTE_ROTATE_EXACTLY);
    enum { SPARE = KILN_ONE_BITS - KILN_CLIP_BITS, UNIT = 1 << KILN_CLIP_BITS };
    return (KilnVector){view->position.x * UNIT + (GTE_GET(GTE_MAC1) >> SPARE),
                        view->position.y * UNIT + (GTE_GET(GTE_MAC2) >> SPARE),
                        view->position.z * UNIT + (GTE_GET(GTE_MAC3) >> SPARE)};
}

static bool cut_triangle(const KilnClipper *clipper, const KilnCorner *a, const KilnCorner *b,
                         const KilnCorner *c) {
    if (a->off_screen & b->off_screen & c->off_screen)
        return true;
    return a->depth && b->depth && c->depth ? kiln_split_triangle(clipper, a, b, c)
                                            : kiln_clip_triangle(clipper, a, b, c);
}

void kiln_draw_cut_polygons(const RunDrawing *drawing, const uint32_t *const *polygons,
                            size_t count) {
    KilnCorner room[KILN_CLIP_CORNERS], corners[4];
    Cutter cutter = {.clipper = {.focal_length = kiln_camera.focal_length,
                                 .width = kiln_frame.width,
                                 .height = kiln_frame.height,
                                 .facing = drawing->facing,
                                 .emit = emit,
                                 .room = room},
                     .drawing = *drawing};
    cutter.drawing.run.command = (uint8_t)((drawing->run.command & ~GPU_QUAD) | GPU_GOURAUD);
    const size_t corner_count = kiln_corner_count(drawing->run.command);

    for (; count--; polygons++) {
        // An untextured polygon's texture words are whatever follows it, and go unused.
        const uint8_t *const bytes = (const uint8_t *)*polygons;
        cutter.clut = (*polygons)[2] & 0xFFFF0000;
        cutter.page = (*polygons)[3] & 0xFFFF0000;
        for (size_t i = 0; i < corner_count; i++) {
            const Projected *const vertex = (const Projected *)(SCRATCHPAD + bytes[i]);
            const uint32_t uv = *(const uint16_t *)(bytes + kiln_polygon_uv_at(i));
            KilnCorner *const corner = &corners[i];
            *(uint32_t *)corner = *(const uint32_t *)vertex;
            corner->depth = vertex->marks & MARK_UNPROJECTED ? 0 : vertex->depth;
            corner->off_screen = vertex->marks & MARKS_OUTSIDE;
            corner->seen = exactly_in_view(drawing, bytes[i]);
            corner->colour = SCRATCHPAD[bytes[4 + i]];
            corner->uv = (uv & 0xFF) << 8 | (uv & 0xFF00) << 16;
        }
        if (cut_triangle(&cutter.clipper, &corners[0], &corners[1], &corners[2]) &&
            corner_count == 4)
            cut_triangle(&cutter.clipper, &corners[1], &corners[3], &corners[2]);
    }
}
