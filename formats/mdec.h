// The MDEC, the PlayStation's picture decoder: its codes, its tables and its arithmetic.
//
// A block is the codes `scale << 10 | DC`, then `run << 10 | level` for each coefficient that is
// not zero, then KILN_MDEC_END. A macroblock is 16x16 pixels: Cr, Cb, and four blocks of Y.
#ifndef KILN_FORMATS_MDEC_H
#define KILN_FORMATS_MDEC_H

#include "formats/bytes.h"

KILN_BEGIN_C

enum {
    KILN_MDEC_SIDE = 16,  // of a macroblock
    KILN_MDEC_BLOCKS = 6, // in a macroblock
    KILN_MDEC_VALUES = 64,
    KILN_MDEC_END = 0xFE00, // also pads
    KILN_MDEC_RUN_SHIFT = 10,
    KILN_MDEC_LEVEL_MASK = 0x3FF,
    KILN_MDEC_CODE_STEP = 64, // codes are sent in DMA blocks of this many
    KILN_MDEC_MOST_CODES = 0x20000 - KILN_MDEC_CODE_STEP, // that one command takes
};

// clang-format off
#define KILN_MDEC_ZIGZAG { \
     0,  1,  8, 16,  9,  2,  3, 10, 17, 24, 32, 25, 18, 11,  4,  5, \
    12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13,  6,  7, 14, 21, 28, \
    35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, \
    58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63, \
}
// clang-format on

// For each coefficient in the order of the codes: its place, as 8 * row + column, and its step in
// eighths at a scale of 1. The steps are the customary ones, which every player loads.
extern const uint8_t kiln_mdec_zigzag[KILN_MDEC_VALUES];
extern const uint8_t kiln_mdec_steps[KILN_MDEC_VALUES];

// The inverse DCT's matrix, as the chip takes it: a row for each frequency.
extern const int16_t kiln_mdec_matrix[KILN_MDEC_VALUES];

// A block's first code has its scale for `run`.
static inline uint16_t kiln_mdec_code(uint32_t run, int32_t level) {
    return (uint16_t)(run << KILN_MDEC_RUN_SHIFT | ((uint32_t)level & KILN_MDEC_LEVEL_MASK));
}

static inline int32_t kiln_mdec_level(uint32_t code) {
    return (int32_t)((code & KILN_MDEC_LEVEL_MASK) ^ 0x200) - 0x200;
}

static inline uint32_t kiln_mdec_macroblocks(uint32_t width, uint32_t height) {
    return KILN_DIVIDE_UP(width, KILN_MDEC_SIDE) * KILN_DIVIDE_UP(height, KILN_MDEC_SIDE);
}

// The chip keeps 9 bits of a sum before it clamps, so one outside -256..255 wraps round to the
// opposite extreme. Both of these give false if that happened.

// Decodes the block at `*codes`, which must hold a KILN_MDEC_END, and moves past it.
bool kiln_mdec_decode_block(const uint16_t **codes, int8_t samples[KILN_MDEC_VALUES]);

// Turns a macroblock's six blocks into 16 rows of red, green and blue.
bool kiln_mdec_colour(const int8_t *blocks, uint8_t rgb[KILN_MDEC_SIDE * KILN_MDEC_SIDE * 3]);

KILN_END_C

#endif
