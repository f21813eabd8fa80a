// Packets for a batch that is wholly in view. See polygons.h.
#include "runtime/ps1/polygons.h"

// Whether a polygon whose first triangle is in the GTE faces the camera. Seen nearly edge on,
// a quad can show its second triangle alone.
ALWAYS_INLINE bool faces_camera(const uint32_t *fourth_vertex) {
    if (GTE_GET(GTE_MAC0) > 0)
        return true;
    if (!fourth_vertex)
        return false;
    GTE_LOAD(GTE_SXY0, *fourth_vertex);
    GTE_RUN(GTE_NCLIP);
    return GTE_GET(GTE_MAC0) < 0;
}

// kiln_frame's, in registers.
typedef struct {
    uint32_t shift, slot_count, *slots;
} Table;

// `shape` is a constant in each of the eight copies, so its tests cost nothing. Gives the end of
// its packets.
ALWAYS_INLINE uint32_t *draw_polygons(const uint32_t *polygon, const uint32_t *end, uint32_t run,
                                      int32_t bias, Table table, uint32_t *packet, unsigned shape) {
    const bool quad = shape & GPU_QUAD, gouraud = shape & GPU_GOURAUD;
    const bool textured = shape & GPU_TEXTURED;
    // A packet is a tag and then, for each corner: a colour (if flat, only the first), a position
    // and a texture word.
    const uint32_t stride = 1U + gouraud + textured, packet_words = kiln_packet_words(shape);
    const size_t words = kiln_polygon_words(shape);

    const uint32_t command = gpu_word(run, 0);

    for (uint32_t vertices = fetch(polygon); polygon != end; polygon += words) {
        const uint32_t *const v0 = scratch(vertices, 0), *const v1 = scratch(vertices, 1);
        const uint32_t *const v2 = scratch(vertices, 2), *const v3 = scratch(vertices, 3);
        uint32_t z0, z1;
        start_facing_test(v0, v1, v2, &z0, &z1);
        vertices = fetch(polygon + words);
        if (!faces_camera(quad ? v3 : NULL) && !(run & KILN_RUN_TWO_SIDED << LISTED_FLAGS))
            continue;

        const uint32_t z2 = v2[1], z3 = quad ? v3[1] : 0;
        const uint32_t shades = fetch(polygon + 1);
        uint32_t depth = quad ? (z0 + z1 + z2 + z3) * 3 / 4 : z0 + z1 + z2;
        if (run & KILN_RUN_FLOOR << LISTED_FLAGS)
            depth = 3 * larger(larger(z0, z1), larger(z2, z3));
        const uint32_t slot = slot_of(depth, table.shift, bias, table.slot_count);

        const uint32_t first = textured ? fetch(polygon + 2) : 0;
        uint32_t *const body = packet + !textured;
        if (!quad) // a quad's first corner may have left the GTE
            GTE_STORE(GTE_SXY0, body[2]);
        GTE_STORE(GTE_SXY1, body[2 + stride]);
        GTE_STORE(GTE_SXY2, body[2 + 2 * stride]);

        const uint32_t link = fetch(table.slots + slot);
        table.slots[slot] = dma_address(packet);
        if (textured)
            body[3] = first;
        const uint32_t *const s0 = scratch(shades, 0), *const s1 = scratch(shades, 1);
        const uint32_t *const s2 = scratch(shades, 2), *const s3 = scratch(shades, 3);
        const uint32_t c0 = *s0, c1 = *s1, c2 = *s2;
        if (quad) {
            const uint32_t xy0 = *v0, xy3 = *v3, c3 = *s3;
            body[2] = xy0;
            body[2 + 3 * stride] = xy3;
            if (gouraud)
                body[1 + 3 * stride] = c3;
        }

        const uint32_t second = textured ? fetch(polygon + 3) : 0;
        const uint32_t third = textured ? fetch(polygon + 4) : 0;
        packet[0] = gpu_word(packet_words - 1, link);
        if (!textured)
            packet[1] = prelude_of(run);
        body[1] = c0 | command;
        if (gouraud) {
            body[1 + stride] = c1;
            body[1 + 2 * stride] = c2;
        }
        if (textured) {
            body[3 + stride] = second;
            body[3 + 2 * stride] = third;
            if (quad)
                body[3 + 3 * stride] = third >> 16;
        }
        packet += packet_words;
    }
    return packet;
}

// Draws runs of triangles and of quads for as long as they are of one `kind`, which is the rest of
// their shape. Gives the first that is not.
ALWAYS_INLINE const uint32_t *draw_runs(const Drawing *drawing, const KilnBatch *batch,
                                        const uint32_t *next, unsigned kind) {
    const Table table = {kiln_frame.depth_shift, kiln_frame.slot_count, kiln_frame.slots};
    const uint32_t *const last = (const uint32_t *)kiln_batch_next(batch);
    uint32_t *packet = kiln_frame.next;
    for (uint32_t run; next != last && ((run = *next) & (GPU_GOURAUD | GPU_TEXTURED)) == kind;) {
        const uint32_t *const first = next + 1;
        next = first + (run >> 16) * kiln_polygon_words(kind);
        const int32_t bias =
            drawing->depth_bias +
            (int32_t)(depth_added(drawing, batch, run >> LISTED_FLAGS) >> table.shift);
        packet = run & GPU_QUAD
                     ? draw_polygons(first, next, run, bias, table, packet, kind | GPU_QUAD)
                     : draw_polygons(first, next, run, bias, table, packet, kind);
    }
    kiln_frame.next = packet;
    return next;
}

#define DRAW_KIND(name, kind)                                                                      \
    static __attribute__((noinline)) const uint32_t *name(                                         \
        const Drawing *drawing, const KilnBatch *batch, const uint32_t *run) {                     \
        return draw_runs(drawing, batch, run, kind);                                               \
    }

DRAW_KIND(draw_flat, 0)
DRAW_KIND(draw_flat_textured, GPU_TEXTURED)
DRAW_KIND(draw_gouraud, GPU_GOURAUD)
WITH_WHOLE_BATCHES DRAW_KIND(draw_gouraud_textured, GPU_GOURAUD | GPU_TEXTURED)

    WITH_WHOLE_BATCHES void kiln_draw_whole_runs(const Drawing *drawing, const KilnBatch *batch,
                                                 const KilnRun *first) {
    const uint32_t *const end = (const uint32_t *)kiln_batch_next(batch);
    for (const uint32_t *run = (const uint32_t *)first; run != end;) {
        if (*run & GPU_TEXTURED)
            run = (*run & GPU_GOURAUD ? draw_gouraud_textured : draw_flat_textured)(drawing, batch,
                                                                                    run);
        else
            run = (*run & GPU_GOURAUD ? draw_gouraud : draw_flat)(drawing, batch, run);
    }
}

void kiln_draw_loose_batch(const KilnBatch *batch, int32_t bias) {
    enum { COMMAND = GPU_POLYGON | GPU_GOURAUD | GPU_TEXTURED, PACKET_WORDS = 10 };
    const KilnGroup *const group = (const KilnGroup *)(batch + 1);
    const size_t count = group->vertex_triples;
    const KilnTriple *triple = (const KilnTriple *)(group + 1), *normal = triple + count;
    const KilnTriple *const end = normal;
    // After the run, and the two words of indices.
    const uint32_t *texture = (const uint32_t *)(normal + count) + 3;
    const uint32_t slot_count = kiln_frame.slot_count;
    const uint32_t *const last_packet = kiln_frame.end - PACKET_WORDS;
    uint32_t *const slots = kiln_frame.slots, *packet = kiln_frame.next;

    GTE_SET(GTE_RGBC, gpu_word(COMMAND, NEUTRAL_TINT));
    for (KilnTriple vertices = fetch_triple(triple); triple != end;
         triple++, normal++, texture += kiln_polygon_words(COMMAND)) {
        set_vectors(vertices);
        GTE_RUN(GTE_RTPT);
        const KilnTriple normals = fetch_triple(normal);
        GTE_RUN(GTE_NCLIP);
        const uint32_t first = fetch(&texture[0]);
        const bool hidden = !faces_camera(NULL);
        if (hidden || RARELY(packet > last_packet)) {
            kiln_frame.dropped += !hidden;
            vertices = fetch_triple(triple + 1);
            continue;
        }

        GTE_RUN(GTE_AVSZ3);
        const uint32_t second = fetch(&texture[1]);
        GTE_STORE(GTE_SXY0, packet[2]);
        GTE_STORE(GTE_SXY1, packet[5]);
        GTE_STORE(GTE_SXY2, packet[8]);
        const uint32_t unbiased = (uint32_t)GTE_GET(GTE_OTZ);
        set_vectors(normals);
        GTE_RUN(GTE_NCCT);
        vertices = fetch_triple(triple + 1);
        const uint32_t third = fetch(&texture[2]);
        const uint32_t slot = slot_of(unbiased, 0, bias, slot_count);
        packet[0] = gpu_word(PACKET_WORDS - 1, slots[slot]);
        slots[slot] = dma_address(packet);
        packet[3] = first;
        packet[6] = second;
        packet[9] = third;
        GTE_STORE(GTE_RGB0, packet[1]);
        GTE_STORE(GTE_RGB1, packet[4]);
        GTE_STORE(GTE_RGB2, packet[7]);
        packet += PACKET_WORDS;
    }
    kiln_frame.next = packet;
}
