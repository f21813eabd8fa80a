// Packets for polygons that must be clipped or split, by formats/clip.h. See polygons.h.
#include "runtime/ps1/polygons.h"

enum { LONGEST_PACKET = 13 }; // words

// What is read again and again. It goes in the scratchpad if the batch has left room.
typedef struct {
    KilnSplitter splitter;
    KilnRun run; // its command is that of a Gouraud triangle
    int32_t bias;
    uint32_t shift, slot_count, *slots;
    uint32_t *next, *end; // in place of kiln_frame's
    uint32_t clut, page;  // in the upper halves
    bool fogged;
    KilnCorner corners[4];
} Cutter;

// To the nearest texel.
static uint32_t texel_of(const KilnCorner *corner) {
    const uint32_t rounded = corner->uv + 0x00800080;
    return (rounded >> 8 & 0xFF) | (rounded >> 16 & 0xFF00);
}

static uint32_t position_of(const KilnCorner *corner) {
    return *(const uint32_t *)corner;
}

// Whether the triangle in the GTE is to be drawn, if its corners run `way` round.
ALWAYS_INLINE bool is_shown(int32_t way) {
    GTE_RUN(GTE_NCLIP);
    const int32_t area = GTE_GET(GTE_MAC0);
    return area && (!way || (area ^ way) >= 0);
}

static __attribute__((noinline)) void fog_piece(Cutter *cutter, uint32_t *packet,
                                                const KilnCorner *const corners[4]) {
    KilnRun run = cutter->run;
    run.command |= corners[3] ? GPU_QUAD : 0;
    uint32_t levels = 0;
    for (size_t i = 0; i < 4 && corners[i]; i++)
        levels |= fog_level(&kiln_camera.fog, corners[i]->depth) << 8 * i;
    if (!levels)
        return;
    kiln_frame.next = cutter->next;
    kiln_camera.fog.apply(packet, &levels, 1, run);
    cutter->next = kiln_frame.next;
}

// The texture word that ends an untextured polygon's corner is covered by the next corner, or lies
// past the packet.
ALWAYS_INLINE bool emit(const KilnSplitter *splitter, const KilnCorner *a, const KilnCorner *b,
                        const KilnCorner *c, const KilnCorner *d) {
    Cutter *const cutter = (Cutter *)splitter;
    GTE_LOAD(GTE_SXY0, *(const uint32_t *)a);
    GTE_LOAD(GTE_SXY1, *(const uint32_t *)b);
    GTE_LOAD(GTE_SXY2, *(const uint32_t *)c);
    if (!is_shown(splitter->lens.facing)) {
        if (!d)
            return true;
        GTE_LOAD(GTE_SXY0, *(const uint32_t *)d);
        if (!is_shown(-splitter->lens.facing))
            return true;
    }
    uint32_t *const packet = cutter->next;
    if (RARELY(packet + LONGEST_PACKET > cutter->end)) {
        kiln_frame.dropped++;
        return false;
    }
    const uint32_t command = cutter->run.command | (d ? GPU_QUAD : 0U);
    const size_t textured = !!(command & GPU_TEXTURED), stride = 2 + textured;
    packet[1] = prelude_of(command);
    uint32_t *out = packet + 2 - textured;
    out[0] = gpu_word(command, a->colour), out[1] = position_of(a),
    out[2] = texel_of(a) | cutter->clut;
    out += stride;
    out[0] = b->colour, out[1] = position_of(b), out[2] = texel_of(b) | cutter->page;
    out += stride;
    out[0] = c->colour, out[1] = position_of(c), out[2] = texel_of(c);
    out += stride;
    uint32_t depth = a->depth + b->depth + c->depth;
    uint32_t farthest = KILN_MAX(KILN_MAX(a->depth, b->depth), c->depth);
    if (d) {
        out[0] = d->colour, out[1] = position_of(d), out[2] = texel_of(d);
        out += stride;
        depth = (depth + d->depth) * 3 / 4;
        farthest = KILN_MAX(farthest, d->depth);
    }
    if (cutter->run.flags & KILN_RUN_FLOOR)
        depth = 3 * farthest;
    uint32_t *const slot =
        cutter->slots + slot_of(depth, cutter->shift, cutter->bias, cutter->slot_count);
    packet[0] = gpu_word((uint32_t)(out - packet) - 1, *slot);
    *slot = dma_address(packet);
    cutter->next = out;
    if (RARELY(cutter->fogged))
        fog_piece(cutter, packet, (const KilnCorner *[]){a, b, c, d});
    return true;
}

static __attribute__((noinline)) bool split(Cutter *cutter, const KilnCorner *a,
                                            const KilnCorner *b, const KilnCorner *c) {
    return kiln_split_triangle(&cutter->splitter, emit, a, b, c);
}

static __attribute__((noinline)) bool clip(Cutter *cutter, KilnCorner *a, KilnCorner *b,
                                           KilnCorner *c) {
    KilnCorner room[KILN_CLIP_CORNERS];
    KilnOutline outline;
    kiln_clip_triangle(&cutter->splitter.lens, (KilnCorner *[]){a, b, c}, room, &outline);
    for (size_t i = 2; i < outline.count; i++)
        if (!split(cutter, outline.corners[0], outline.corners[i - 1], outline.corners[i]))
            return false;
    return true;
}

ALWAYS_INLINE bool cut_triangle(Cutter *cutter, KilnCorner *a, KilnCorner *b, KilnCorner *c) {
    if (a->off_screen & b->off_screen & c->off_screen)
        return true;
    return a->depth && b->depth && c->depth ? split(cutter, a, b, c) : clip(cutter, a, b, c);
}

static __attribute__((noinline)) const KilnMatrix *load_joint(const RunDrawing *run,
                                                              unsigned word) {
    uint8_t joint;
    kiln_batch_vertex(run->batch, word, &joint);
    kiln_load_view(&run->drawing->joints[joint].view);
    return &run->drawing->joints[joint].view;
}

// The scratchpad keeps no positions in the view, since few are wanted, so they are found again.
// An untextured polygon's texture words are whatever follows it, and go unused.
static __attribute__((noinline)) void read_corners(const RunDrawing *run, const uint32_t *polygon,
                                                   KilnCorner *corner) {
    enum { SPARE = KILN_ONE_BITS - KILN_CLIP_BITS, UNIT = 1 << KILN_CLIP_BITS };
    const Drawing *const drawing = run->drawing;
    const KilnTriple *const triples =
        (const KilnTriple *)((const KilnGroup *)(run->batch + 1) + run->batch->group_count);
    const uint32_t offset_xy = drawing->offset_xy, offset_z = drawing->offset_z;
    const bool jointed = drawing->joints;
    KilnVector origin = drawing->placing.view.position;
    uint32_t vertices = polygon[0], shades = polygon[1];
    for (size_t i = 0, count = kiln_corner_count(run->run.command); i < count;
         i++, corner++, vertices >>= 8, shades >>= 8) {
        const unsigned word = vertices & 0xFF, place = word / 2 % 3;
        if (RARELY(jointed))
            origin = load_joint(run, word)->position;
        const KilnTriple *const triple = &triples[word / 6];
        GTE_SET(GTE_VXY0, triple->xy[place] + offset_xy);
        GTE_SET(GTE_VZ0, ((const uint16_t *)&triple->z01)[place] + offset_z);
        GTE_RUN(GTE_ROTATE_EXACTLY);
        const Projected *const vertex = (const Projected *)(SCRATCHPAD + word);
        const uint32_t uv = *(const uint16_t *)((const uint8_t *)polygon + kiln_polygon_uv_at(i));
        const uint32_t marks = vertex->marks;
        *(uint32_t *)corner = *(const uint32_t *)vertex;
        corner->depth = marks & MARK_UNPROJECTED ? 0 : vertex->depth;
        corner->off_screen = marks & MARKS_OUTSIDE;
        corner->colour = SCRATCHPAD[shades & 0xFF];
        corner->uv = (uv & 0xFF) << 8 | (uv & 0xFF00) << 16;
        corner->seen = (KilnVector){origin.x * UNIT + (GTE_GET(GTE_MAC1) >> SPARE),
                                    origin.y * UNIT + (GTE_GET(GTE_MAC2) >> SPARE),
                                    origin.z * UNIT + (GTE_GET(GTE_MAC3) >> SPARE)};
    }
}

void kiln_draw_cut_polygons(const RunDrawing *drawing, const uint32_t *const *polygons,
                            size_t count) {
    KilnSplit slow[KILN_SPLIT_DEPTH];
    Cutter in_ram, *cutter = (Cutter *)drawing->spare;
    const size_t spare = (size_t)(SCRATCHPAD + SCRATCHPAD_WORDS - drawing->spare) * 4;
    if (spare < sizeof *cutter)
        cutter = &in_ram;
    KilnSplitter *const splitter = &cutter->splitter;
    splitter->lens =
        (KilnLens){kiln_camera.focal_length, kiln_frame.width, kiln_frame.height, drawing->facing};
    splitter->fast = cutter == &in_ram ? NULL : (KilnSplit *)(cutter + 1);
    splitter->fast_end =
        cutter == &in_ram ? NULL : splitter->fast + (spare - sizeof *cutter) / sizeof(KilnSplit);
    splitter->slow = slow;
    cutter->run = drawing->run;
    cutter->run.command = (uint8_t)((drawing->run.command & ~GPU_QUAD) | GPU_GOURAUD);
    cutter->bias = drawing->bias;
    cutter->shift = kiln_frame.depth_shift;
    cutter->slot_count = kiln_frame.slot_count;
    cutter->slots = kiln_frame.slots;
    cutter->next = kiln_frame.next;
    cutter->end = kiln_frame.end;
    cutter->fogged = drawing->fogged;

    KilnCorner *const corners = cutter->corners;
    for (const bool quad = drawing->run.command & GPU_QUAD; count--; polygons++) {
        const uint32_t *const polygon = *polygons;
        cutter->clut = polygon[2] & 0xFFFF0000;
        cutter->page = polygon[3] & 0xFFFF0000;
        read_corners(drawing, polygon, corners);
        if (cut_triangle(cutter, &corners[0], &corners[1], &corners[2]) && quad)
            cut_triangle(cutter, &corners[1], &corners[3], &corners[2]);
    }
    kiln_frame.next = cutter->next;
}
