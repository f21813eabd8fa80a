#include "formats/gs_texture.h"

KilnGsPiece kiln_gs_piece(const KilnGsShape *shape, unsigned index) {
    const KilnGsLayout *layout = kiln_gs_layout(shape->psm);
    if (index < shape->levels)
        return (KilnGsPiece){.layout = layout,
                             .width = KILN_MAX((uint32_t)shape->width >> index, 1U),
                             .height = KILN_MAX((uint32_t)shape->height >> index, 1U)};
    if (index != KILN_GS_PALETTE || !kiln_gs_colours(layout))
        return (KilnGsPiece){.layout = NULL, .width = 0, .height = 0};
    const bool small = layout->bits == 4;
    return (KilnGsPiece){.layout = kiln_gs_layout(shape->palette_psm),
                         .width = small ? 8 : 16,
                         .height = small ? 2 : 16};
}

uint32_t kiln_gs_piece_span(KilnGsPiece piece) {
    if (!piece.layout)
        return 0;
    const KilnGsBuffer buffer = kiln_gs_buffer(piece.layout, 0, piece.width);
    return kiln_gs_end(&buffer, piece.width, piece.height);
}

static uint32_t log2_rounded_up(uint32_t value) {
    uint32_t log2 = 0;
    while (1U << log2 < value)
        log2++;
    return log2;
}

uint64_t kiln_gs_address_register(const KilnGsShape *shape, const uint16_t blocks[KILN_GS_PIECES],
                                  unsigned gs_register) {
    uint64_t value = 0;
    for (unsigned level = 0; level < shape->levels; level++) {
        const KilnGsLevelFields fields = kiln_gs_level_fields(level);
        const KilnGsPiece piece = kiln_gs_piece(shape, level);
        if (fields.gs_register == gs_register)
            value |= kiln_gs_put(fields.base, blocks[level]) |
                     kiln_gs_put(fields.width, kiln_gs_buffer(piece.layout, 0, piece.width).width);
    }
    if (gs_register != KILN_GS_TEX0)
        return value;
    if (kiln_gs_piece(shape, KILN_GS_PALETTE).layout)
        value |= kiln_gs_put(KILN_TEX0_CBP, blocks[KILN_GS_PALETTE]) |
                 kiln_gs_put(KILN_TEX0_CPSM, shape->palette_psm) | kiln_gs_put(KILN_TEX0_CLD, 1);
    return value | kiln_gs_put(KILN_TEX0_PSM, shape->psm) |
           kiln_gs_put(KILN_TEX0_TW, log2_rounded_up(shape->width)) |
           kiln_gs_put(KILN_TEX0_TH, log2_rounded_up(shape->height)) |
           kiln_gs_put(KILN_TEX0_TCC, 1);
}

uint32_t kiln_gs_sent_pixel(const uint8_t *sent, unsigned bits, size_t index) {
    if (bits == 4)
        return sent[index / 2] >> (index % 2 * 4) & 15;
    uint32_t value = 0;
    for (unsigned i = 0; i < bits / 8; i++)
        value |= (uint32_t)sent[index * (bits / 8) + i] << 8 * i;
    return value;
}
