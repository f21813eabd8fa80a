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

// `shape` is a constant in each of the eight copies, so its tests cost nothing.
ALWAYS_INLINE void draw_polygons(const KilnRun *run, int32_t bias, unsigned shape) {
    const bool quad = shape & GPU_QUAD, gouraud = shape & GPU_GOURAUD;
    const bool textured = shape & GPU_TEXTURED;
    // A packet is a tag and then, for each corner: a colour (if flat, only the first), a position
    // and a texture word.
    const uint32_t stride = 1U + gouraud + textured, packet_words = kiln_packet_words(shape);
    const size_t words = kiln_polygon_words(shape);

    const uint32_t *polygon = (const uint32_t *)(run + 1);
    const uint32_t *const end = polygon + run->count * words;
    const uint32_t command = gpu_word(run->command, 0);
    const uint32_t prelude = prelude_of(run->command);
    const uint32_t shift = kiln_frame.depth_shift, slot_count = kiln_frame.slot_count;
    const uint32_t *const last_packet = kiln_frame.end - packet_words;
    uint32_t *const slots = kiln_frame.slots, *packet = kiln_frame.next;

    for (uint32_t vertices = fetch(polygon); polygon != end; polygon += words) {
        const uint32_t *const v0 = scratch(vertices, 0), *const v1 = scratch(vertices, 1);
        const uint32_t *const v2 = scratch(vertices, 2), *const v3 = scratch(vertices, 3);
        uint32_t z0, z1;
        start_facing_test(v0, v1, v2, &z0, &z1);
        vertices = fetch(polygon + words);
        if (!faces_camera(quad ? v3 : NULL))
            continue;

        const uint32_t z2 = v2[1], z3 = quad ? v3[1] : 0;
        const uint32_t shades = fetch(polygon + 1);
        const uint32_t depth = quad ? (z0 + z1 + z2 + z3) * 3 / 4 : z0 + z1 + z2;
        const uint32_t slot = slot_of(depth, shift, bias, slot_count);

        const uint32_t first = textured ? fetch(polygon + 2) : 0;
        if (RARELY(packet > last_packet)) {
            kiln_frame.dropped++;
            continue;
        }
        uint32_t *const body = packet + !textured;
        if (!quad) // a quad's first corner may have left the GTE
            GTE_STORE(GTE_SXY0, body[2]);
        GTE_STORE(GTE_SXY1, body[2 + stride]);
        GTE_STORE(GTE_SXY2, body[2 + 2 * stride]);

        const uint32_t link = fetch(slots + slot);
        slots[slot] = dma_address(packet);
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
            packet[1] = prelude;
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
    kiln_frame.next = packet;
}

#define DRAW_SHAPE(name, shape)                                                                    \
    static void name(const KilnRun *run, int32_t bias) {                                           \
        draw_polygons(run, bias, shape);                                                           \
    }

DRAW_SHAPE(draw_f3, 0)
DRAW_SHAPE(draw_ft3, GPU_TEXTURED)
DRAW_SHAPE(draw_f4, GPU_QUAD)
DRAW_SHAPE(draw_ft4, GPU_QUAD | GPU_TEXTURED)
DRAW_SHAPE(draw_g3, GPU_GOURAUD)
DRAW_SHAPE(draw_gt3, GPU_GOURAUD | GPU_TEXTURED)
DRAW_SHAPE(draw_g4, GPU_GOURAUD | GPU_QUAD)
DRAW_SHAPE(draw_gt4, GPU_GOURAUD | GPU_QUAD | GPU_TEXTURED)

void kiln_draw_whole_run(const KilnRun *run, int32_t bias) {
    // By bits 2 to 4 of the command.
    static void (*const shapes[])(const KilnRun *, int32_t) = {
        draw_f3, draw_ft3, draw_f4, draw_ft4, draw_g3, draw_gt3, draw_g4, draw_gt4};
    shapes[run->command >> 2 & 7](run, bias);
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
