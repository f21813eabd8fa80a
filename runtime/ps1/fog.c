// Fog, added to packets that have been written. A vertex's colour only multiplies a texel, so a
// textured polygon is faded to black, and a second polygon then adds the fog's colour over it.
#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"

static uint32_t hazes[FOG_LEVELS + 1]; // the fog's colour, times each level

// Links the second polygon in straight after `packet`, whose corners are three words apart.
static void add_haze(uint32_t *packet, uint32_t levels, uint32_t command) {
    const uint32_t corners = (uint32_t)kiln_corner_count(command), words = 2 + 2 * corners;
    uint32_t *const haze = kiln_frame.next;
    if (haze + words > kiln_frame.end) {
        kiln_frame.dropped++;
        return;
    }
    kiln_frame.next = haze + words;
    haze[0] = gpu_word(words - 1, packet[0] & DMA_ADDRESS_MASK);
    haze[1] = gpu_word(GPU_SET_PAGE, (KILN_ADD - KILN_MIX) << PAGE_BLEND_SHIFT | PAGE_DITHER);
    packet[0] = gpu_word(3 * corners, dma_address(haze));
    uint32_t first = gpu_word((command & ~(uint32_t)GPU_TEXTURED) | GPU_BLENDED, 0);
    for (uint32_t i = 0; i < corners; i++, levels >>= 8, first = 0) {
        haze[2 + 2 * i] = hazes[levels & 0xFF] | first;
        haze[3 + 2 * i] = packet[2 + 3 * i];
    }
}

static void fog_packets(uint32_t *packet, const Fogged *next, const Fogged *end) {
    const uint32_t colour = hazes[FOG_LEVELS];
    for (uint32_t loaded = ~0U; next != end; next++) {
        const uint32_t run = next->run, all = next->levels;
        const bool textured = run & GPU_TEXTURED, blended = run & GPU_BLENDED;
        // A second polygon would show where the first is clear, so a cut-out is only tinted.
        const bool tinted = !textured || (run >> 8 & KILN_RUN_CUT_OUT && !blended);
        const uint32_t far = tinted ? colour : 0;
        if (far != loaded) {
            GTE_SET_CONTROL(GTE_FAR_COLOUR + 0, (far & 0xFF) << 4);
            GTE_SET_CONTROL(GTE_FAR_COLOUR + 1, (far >> 8 & 0xFF) << 4);
            GTE_SET_CONTROL(GTE_FAR_COLOUR + 2, (far >> 16) << 4);
            loaded = far;
        }
        uint32_t *shade = packet + 1 + !textured;
        for (uint32_t left = all; left; left >>= 8, shade += 2 + textured) {
            GTE_LOAD(GTE_RGBC, *shade);
            GTE_SET(GTE_IR0, (left & 0xFF) * (KILN_ONE / FOG_LEVELS));
            GTE_RUN(GTE_DPCS);
            GTE_STORE(GTE_RGB2, *shade);
        }
        if (all && colour && !tinted && !blended)
            add_haze(packet, all, run & 0xFF);
        packet += kiln_packet_words((run & (GPU_QUAD | GPU_TEXTURED)) | GPU_GOURAUD);
    }
}

void kiln_set_fog(const KilnFog *fog) {
    kiln_camera.fog.apply = NULL;
    kiln_set_far_distance(0);
    if (!fog)
        return;
    const int32_t end = KILN_CLAMP(fog->end, 1, FARTHEST);
    const int32_t start = KILN_CLAMP(fog->start, 0, end - 1);
    kiln_set_far_distance(end);
    kiln_camera.fog.apply = fog_packets;
    kiln_camera.fog.start = (uint32_t)start;
    kiln_camera.fog.length = (uint32_t)(end - start);
    kiln_camera.fog.slope = KILN_DIVIDE_UP((uint32_t)FOG_LEVELS << 16, kiln_camera.fog.length);
    for (uint32_t level = 0; level <= FOG_LEVELS; level++)
        hazes[level] = ((fog->colour & 0xFF00FF) * level / FOG_LEVELS & 0xFF00FF) |
                       ((fog->colour & 0x00FF00) * level / FOG_LEVELS & 0x00FF00);
}
