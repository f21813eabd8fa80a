#include "formats/gs.h"

static const KilnGsBlockOrder wide = {{0, 1, 4, 5, 16, 17, 20, 21}, {0, 2, 8, 10}};
static const KilnGsBlockOrder tall = {{0, 2, 8, 10}, {0, 1, 4, 5, 16, 17, 20, 21}};
static const KilnGsBlockOrder tall_s = {{0, 2, 16, 18}, {0, 1, 8, 9, 4, 5, 12, 13}};

static const KilnGsLayout layouts[] = {
    {"PSMCT32", KILN_PSMCT32, 32, 0, 6, 5, 3, 3, &wide},
    {"PSMCT24", KILN_PSMCT24, 24, 0, 6, 5, 3, 3, &wide},
    {"PSMCT16", KILN_PSMCT16, 16, 0, 6, 6, 4, 3, &tall},
    {"PSMCT16S", KILN_PSMCT16S, 16, 0, 6, 6, 4, 3, &tall_s},
    {"PSMT8", KILN_PSMT8, 8, 0, 7, 6, 4, 4, &wide},
    {"PSMT4", KILN_PSMT4, 4, 0, 7, 7, 5, 4, &tall},
    {"PSMT8H", KILN_PSMT8H, 8, 24, 6, 5, 3, 3, &wide},
    {"PSMT4HL", KILN_PSMT4HL, 4, 24, 6, 5, 3, 3, &wide},
    {"PSMT4HH", KILN_PSMT4HH, 4, 28, 6, 5, 3, 3, &wide},
};

const KilnGsLayout *kiln_gs_layout(unsigned psm) {
    for (size_t i = 0; i < KILN_COUNT(layouts); i++)
        if (layouts[i].psm == psm)
            return &layouts[i];
    return NULL;
}

KilnGsLevelFields kiln_gs_level_fields(unsigned level) {
    // A MIPTBP holds three levels, each laid out like the low 20 bits of TEX0.
    const unsigned low = level ? 20 * (level - (level > 3 ? 4 : 1)) : 0;
    const uint8_t miptbp = level > 3 ? KILN_GS_MIPTBP2 : KILN_GS_MIPTBP1;
    return (KilnGsLevelFields){.gs_register = level ? miptbp : KILN_GS_TEX0,
                               .base = (KilnGsField)KILN_GS_BITS(low, low + 13),
                               .width = (KilnGsField)KILN_GS_BITS(low + 14, low + 19)};
}

KilnGsBuffer kiln_gs_buffer(const KilnGsLayout *layout, uint32_t base, uint32_t pixels) {
    const uint32_t pages = ((pixels - 1) >> layout->page_width_log2) + 1;
    return (KilnGsBuffer){.layout = layout,
                          .base = base,
                          .width = (pages << layout->page_width_log2) / KILN_GS_WIDTH_UNIT};
}

static uint32_t low_bits(uint32_t value, unsigned count) {
    return value & ((1U << count) - 1);
}

uint32_t kiln_gs_block(const KilnGsBuffer *buffer, uint32_t x, uint32_t y) {
    const KilnGsLayout *layout = buffer->layout;
    const uint32_t pages_across = buffer->width * KILN_GS_WIDTH_UNIT >> layout->page_width_log2;
    const uint32_t page =
        (y >> layout->page_height_log2) * pages_across + (x >> layout->page_width_log2);
    return buffer->base + page * KILN_GS_PAGE_BLOCKS +
           layout->order->across[low_bits(x, layout->page_width_log2) >> layout->block_width_log2] +
           layout->order->down[low_bits(y, layout->page_height_log2) >> layout->block_height_log2];
}

// A block is four columns of sixteen words.
static uint32_t bit_in_block(const KilnGsLayout *layout, uint32_t x, uint32_t y) {
    uint32_t column = y >> 1 & 3;
    uint32_t slot = (x & 6) << 1 | (y & 1) << 1 | (x & 1);
    uint32_t bit = layout->low_bit;
    if (layout->bits == 16) {
        bit = 2 * (x & 8);
    } else if (!kiln_gs_word_per_pixel(layout)) {
        column = y >> 2 & 3;
        slot ^= ((y >> 1 ^ y >> 2) & 1) << 3;
        bit = layout->bits * ((low_bits(x, layout->block_width_log2) >> 3) << 1 | (y >> 1 & 1));
    }
    return (16 * column + slot) * 32 + bit;
}

uint32_t kiln_gs_bit(const KilnGsBuffer *buffer, uint32_t x, uint32_t y) {
    return kiln_gs_block(buffer, x, y) % KILN_GS_BLOCKS * (8 * KILN_GS_BLOCK_BYTES) +
           bit_in_block(buffer->layout, x, y);
}

uint32_t kiln_gs_end(const KilnGsBuffer *buffer, uint32_t width, uint32_t height) {
    // Block numbers rise to the right, but in PSMCT16S not always downwards.
    uint32_t highest = 0;
    for (uint32_t y = 0; y < height; y += 1U << buffer->layout->block_height_log2) {
        const uint32_t block = kiln_gs_block(buffer, width - 1, y);
        highest = KILN_MAX(highest, block);
    }
    return highest + 1;
}
