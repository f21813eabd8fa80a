// Packets for polygons that must be clipped or split, by formats/clip.h. See polygons.h.
#include "runtime/ps1/polygons.h"

// They are put aside and drawn together, so that this code is read into the instruction cache once,
// and has the scratchpad to itself.
enum { WAITING_POLYGONS = 32 };

typedef struct {
    uint8_t command, flags;
    bool mirrored, fogged;
    int32_t bias;
    uint16_t clut, page;
    bool clipped; // only then do the corners have `seen`
    KilnSeenCorner corners[4];
} CutPolygon;

static struct {
    size_t count;
    CutPolygon polygons[WAITING_POLYGONS];
} waiting;

// The scratchpad, while they are drawn.
typedef struct {
    KilnSplitter splitter;
    uint32_t command; // of a Gouraud triangle
    uint32_t shift, slot_count, *slots;
    uint32_t *next, *end; // in place of kiln_frame's
    CutPolygon polygon;
    KilnSplit splits[];
} Cutter;

#define CUTTER ((Cutter *)SCRATCHPAD)

// --- Drawing -------------------------------------------------------------------------------------

static __attribute__((noinline)) void fog_piece(uint32_t *packet, const KilnCorner *a,
                                                const KilnCorner *b, const KilnCorner *c,
                                                const KilnCorner *d) {
    const KilnCorner *const corners[4] = {a, b, c, d};
    uint32_t levels = 0;
    for (size_t i = 0; i < 4 && corners[i]; i++)
        levels |= fog_level(&kiln_camera.fog, corners[i]->depth) << 8 * i;
    if (!levels)
        return;
    kiln_frame.next = CUTTER->next;
    const Fogged fogged = {
        CUTTER->command | (d ? GPU_QUAD : 0) | (uint32_t)CUTTER->polygon.flags << 8, levels};
    kiln_camera.fog.apply(packet, &fogged, &fogged + 1);
    CUTTER->next = kiln_frame.next;
}

// The texture word that ends an untextured polygon's corner is covered by the next corner, or lies
// past the packet. Gives the corner's depth.
ALWAYS_INLINE uint32_t write_corner(uint32_t *out, const KilnCorner *corner, uint32_t command) {
    const uint32_t colour = corner->colour, position = *(const uint32_t *)corner;
    const uint8_t u = ((const uint8_t *)&corner->uv)[1], v = ((const uint8_t *)&corner->uv)[3];
    const uint32_t depth = corner->depth;
    out[0] = gpu_word(command, colour);
    out[1] = position;
    ((uint8_t *)out)[8] = u;
    ((uint8_t *)out)[9] = v;
    return depth;
}

ALWAYS_INLINE bool emit(const KilnSplitter *splitter, const KilnCorner *a, const KilnCorner *b,
                        const KilnCorner *c, const KilnCorner *d) {
    Cutter *const cutter = (Cutter *)splitter;
    uint32_t *const packet = cutter->next;
    if (RARELY(packet + LONGEST_PACKET > cutter->end)) {
        kiln_frame.dropped++;
        return false;
    }
    const uint32_t command = cutter->command | (d ? GPU_QUAD : 0U);
    uint32_t *out = packet + 1;
    size_t stride = 3;
    if (command & GPU_TEXTURED) {
        ((uint16_t *)out)[5] = cutter->polygon.clut;
        ((uint16_t *)out)[11] = cutter->polygon.page;
    } else {
        *out++ = prelude_of(command);
        stride = 2;
    }
    const uint32_t z0 = write_corner(out, a, command), z1 = write_corner(out += stride, b, 0);
    const uint32_t z2 = write_corner(out += stride, c, 0);
    const uint32_t z3 = d ? write_corner(out += stride, d, 0) : 0;
    out += stride;
    uint32_t depth = d ? (z0 + z1 + z2 + z3) * 3 / 4 : z0 + z1 + z2;
    if (cutter->polygon.flags & KILN_RUN_FLOOR)
        depth = 3 * larger(larger(z0, z1), larger(z2, z3));
    uint32_t *const slot =
        cutter->slots + slot_of(depth, cutter->shift, cutter->polygon.bias, cutter->slot_count);
    const uint32_t link = *slot;
    *slot = dma_address(packet);
    cutter->next = out;
    packet[0] = gpu_word((uint32_t)(out - packet) - 1, link);
    if (RARELY(cutter->polygon.fogged))
        fog_piece(packet, a, b, c, d);
    return true;
}

static __attribute__((noinline)) bool split(const KilnSeenCorner *a, const KilnSeenCorner *b,
                                            const KilnSeenCorner *c) {
    return kiln_split_triangle(&CUTTER->splitter, emit, &a->corner, &b->corner, &c->corner);
}

static __attribute__((noinline)) bool clip(KilnSeenCorner *a, KilnSeenCorner *b,
                                           KilnSeenCorner *c) {
    KilnSeenCorner room[KILN_CLIP_CORNERS];
    KilnOutline outline;
    kiln_clip_triangle(&CUTTER->splitter.lens, (KilnSeenCorner *[]){a, b, c}, room, &outline);
    for (size_t i = 2; i < outline.count; i++)
        if (!split(outline.corners[0], outline.corners[i - 1], outline.corners[i]))
            return false;
    return true;
}

ALWAYS_INLINE bool cut_triangle(KilnSeenCorner *a, KilnSeenCorner *b, KilnSeenCorner *c) {
    if (a->corner.off_screen & b->corner.off_screen & c->corner.off_screen)
        return true;
    return a->corner.depth && b->corner.depth && c->corner.depth ? split(a, b, c) : clip(a, b, c);
}

void kiln_draw_cut_polygons(void) {
    if (!waiting.count)
        return;
    KilnSplit slow[KILN_SPLIT_DEPTH];
    Cutter *const cutter = CUTTER;
    cutter->splitter =
        (KilnSplitter){{kiln_camera.focal_length, kiln_frame.width, kiln_frame.height, 0},
                       cutter->splits,
                       cutter->splits + (SCRATCHPAD_WORDS * 4 - sizeof *cutter) / sizeof(KilnSplit),
                       slow};
    cutter->shift = kiln_frame.depth_shift;
    cutter->slot_count = kiln_frame.slot_count;
    cutter->slots = kiln_frame.slots;
    cutter->next = kiln_frame.next;
    cutter->end = kiln_frame.end;

    KilnSeenCorner *const corners = cutter->polygon.corners;
    const CutPolygon *const end = waiting.polygons + waiting.count;
    for (const CutPolygon *polygon = waiting.polygons; polygon != end; polygon++) {
        for (size_t i = 0; i < offsetof(CutPolygon, corners) / 4; i++)
            ((uint32_t *)&cutter->polygon)[i] = ((const uint32_t *)polygon)[i];
        const uint32_t command = cutter->polygon.command;
        for (size_t i = 0; i < kiln_corner_count(command); i++) {
            corners[i].corner = polygon->corners[i].corner;
            if (cutter->polygon.clipped)
                corners[i].seen = polygon->corners[i].seen;
        }
        cutter->command = (command & ~(uint32_t)GPU_QUAD) | GPU_GOURAUD;
        cutter->splitter.lens.facing =
            cutter->polygon.flags & KILN_RUN_TWO_SIDED ? 0 : 1 - 2 * cutter->polygon.mirrored;
        if (cut_triangle(&corners[0], &corners[1], &corners[2]) && command & GPU_QUAD)
            cut_triangle(&corners[1], &corners[3], &corners[2]);
    }
    kiln_frame.next = cutter->next;
    waiting.count = 0;
}

// --- Putting aside -------------------------------------------------------------------------------

static __attribute__((noinline)) void make_room(void) {
    uint32_t batch[SCRATCHPAD_WORDS];
    for (size_t i = 0; i < SCRATCHPAD_WORDS; i++)
        batch[i] = SCRATCHPAD[i];
    kiln_draw_cut_polygons();
    for (size_t i = 0; i < SCRATCHPAD_WORDS; i++)
        SCRATCHPAD[i] = batch[i];
}

static __attribute__((noinline)) const KilnMatrix *
load_joint(const Drawing *drawing, const KilnBatch *batch, unsigned word) {
    uint8_t joint;
    kiln_batch_vertex(batch, word, &joint);
    kiln_load_view(&drawing->joints[joint].view);
    return &drawing->joints[joint].view;
}

// The scratchpad keeps no positions in the view, since few are wanted, so they are found again.
static __attribute__((noinline)) void find_in_view(const Drawing *drawing, const KilnBatch *batch,
                                                   uint32_t vertices, KilnSeenCorner *corner,
                                                   size_t count) {
    enum { SPARE = KILN_ONE_BITS - KILN_CLIP_BITS, UNIT = 1 << KILN_CLIP_BITS };
    const KilnTriple *const triples =
        (const KilnTriple *)((const KilnGroup *)(batch + 1) + batch->group_count);
    const uint32_t offset_xy = drawing->offset_xy, offset_z = drawing->offset_z;
    const bool jointed = drawing->joints;
    KilnVector origin = drawing->placing.view.position;
    for (; count--; corner++, vertices >>= 8) {
        const unsigned word = vertices & 0xFF, third = word * 171 >> 10; // a byte over 6
        const unsigned place = word / 2 - 3 * third;
        if (RARELY(jointed))
            origin = load_joint(drawing, batch, word)->position;
        GTE_SET(GTE_VXY0, triples[third].xy[place] + offset_xy);
        GTE_SET(GTE_VZ0, ((const uint16_t *)&triples[third].z01)[place] + offset_z);
        GTE_RUN(GTE_ROTATE_EXACTLY);
        corner->seen = (KilnVector){origin.x * UNIT + (GTE_GET(GTE_MAC1) >> SPARE),
                                    origin.y * UNIT + (GTE_GET(GTE_MAC2) >> SPARE),
                                    origin.z * UNIT + (GTE_GET(GTE_MAC3) >> SPARE)};
    }
}

// An untextured polygon's texture words are whatever follows it, and go unused.
ALWAYS_INLINE void put_aside(const Drawing *drawing, const KilnBatch *batch, Listed listed) {
    enum { HALF_TEXELS = 0x00800080 }; // so that dropping the fractions rounds them
    if (RARELY(waiting.count == WAITING_POLYGONS))
        make_room();
    CutPolygon *const cut = &waiting.polygons[waiting.count++];
    const uint32_t *const polygon = listed_polygon(batch, listed), flags = listed >> LISTED_FLAGS;
    const size_t count = kiln_corner_count(listed);
    const uint32_t vertices = polygon[0];
    uint32_t shades = polygon[1], uv = polygon[2], next = polygon[3], last = polygon[4], any = 0;
    cut->clut = (uint16_t)(uv >> 16);
    cut->page = (uint16_t)(next >> 16);
    for (size_t i = 0; i < count; i++, shades >>= 8, uv = next, next = last, last >>= 16) {
        const Projected *const vertex = (const Projected *)scratch(vertices >> 8 * i, 0);
        KilnCorner *const corner = &cut->corners[i].corner;
        const uint32_t marks = *(const uint16_t *)&vertex->marks;
        any |= marks;
        *(uint32_t *)corner = *(const uint32_t *)vertex;
        corner->depth = marks & MARK_UNPROJECTED ? 0 : vertex->depth;
        corner->off_screen = marks & MARKS_OUTSIDE;
        corner->colour = *scratch(shades, 0);
        corner->uv = (uv & 0xFF) << 8 | (uv & 0xFF00) << 16 | HALF_TEXELS;
    }
    cut->command = (uint8_t)listed;
    cut->flags = (uint8_t)flags;
    cut->bias = drawing->depth_bias +
                (int32_t)(depth_added(drawing, batch, flags) >> kiln_frame.depth_shift);
    cut->mirrored = drawing->mirrored;
    cut->fogged = any >> 8;
    cut->clipped = any & MARK_UNPROJECTED;
    if (any & MARK_UNPROJECTED)
        find_in_view(drawing, batch, vertices, cut->corners, count);
}

void kiln_cut_later(const Drawing *drawing, const KilnBatch *batch, const Listed *first,
                    const Listed *end) {
    for (const Listed *listed = first; listed != end; listed++)
        put_aside(drawing, batch, *listed);
}
