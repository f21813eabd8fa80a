#include "converters/ps2/texture/gs_kind.h"

KilnGsShape asset_gs_shape(const AssetShape *shape) {
    return (KilnGsShape){.width = (uint16_t)shape->width,
                         .height = (uint16_t)shape->height,
                         .psm = (uint8_t)shape->psm,
                         .palette_psm = (uint8_t)shape->palette_psm,
                         .levels = (uint8_t)shape->levels};
}

static bool measure(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnGsPacket packet;
    if (kiln_gs_packet_view(bytes, &packet) != KILN_OK)
        return false;
    shape->width = packet.shape.width;
    shape->height = packet.shape.height;
    shape->bpp = kiln_gs_piece(&packet.shape, 0).layout->bits;
    shape->psm = packet.shape.psm;
    shape->palette_psm = packet.shape.palette_psm;
    shape->levels = packet.shape.levels;
    shape->video_bytes = gs_blocks_used(&packet.shape) * KILN_GS_BLOCK_BYTES;
    return true;
}

static void patch(const Asset *asset, uint8_t *bytes) {
    kiln_gs_packet_place(bytes, asset->shape.size, asset->place.blocks);
}

static void define(Macros *macros, const Asset *asset) {
    const KilnGsShape shape = asset_gs_shape(&asset->shape);
    define_number(macros, "_BLOCK", asset->place.blocks[0]);
    define_bits(macros, "_TEX0",
                kiln_gs_address_register(&shape, asset->place.blocks, KILN_GS_TEX0));
}

const AssetKind gs_kind = {
    .name = "gs",
    .measure = measure,
    .patch = patch,
    .define = define,
    .preview = preview_exported_picture,
};

static LoweredOption next_depth(const LoweringState *state) {
    const int bpp = lowering_next_depth(state);
    return (LoweredOption){bpp ? "psm" : NULL, bpp == 8 ? KILN_PSMT8 : KILN_PSMT4};
}

const Lowering gs_lowering = {.memory = MEMORY_VIDEO, .next = next_depth};
