// The PlayStation 2's Graphics Synthesizer: its registers, the GIF tags that carry them, and where
// a pixel lives in its memory.
#ifndef KILN_FORMATS_GS_H
#define KILN_FORMATS_GS_H

#include "formats/bytes.h"

KILN_BEGIN_C

enum {
    KILN_QWORD = 16,           // bytes
    KILN_GS_BLOCK_BYTES = 256, // every address counts blocks
    KILN_GS_PAGE_BLOCKS = 32,
    KILN_GS_BLOCKS = 16384,
    KILN_GS_WIDTH_UNIT = 64, // pixels; every buffer width counts these
    KILN_GS_MAX_SIDE = 1024,
    KILN_GS_MAX_LEVELS = 7,
    KILN_GS_OPAQUE = 0x80,
};

// Pixel storage modes.
enum {
    KILN_PSMCT32 = 0x00,
    KILN_PSMCT24 = 0x01,
    KILN_PSMCT16 = 0x02,
    KILN_PSMCT16S = 0x0A,
    KILN_PSMT8 = 0x13,
    KILN_PSMT4 = 0x14,
    KILN_PSMT8H = 0x1B,
    KILN_PSMT4HL = 0x24,
    KILN_PSMT4HH = 0x2C,
};

// Registers. Where there are two drawing contexts, these are the first's.
enum {
    KILN_GS_TEX0 = 0x06,
    KILN_GS_TEX1 = 0x14,
    KILN_GS_MIPTBP1 = 0x34,
    KILN_GS_MIPTBP2 = 0x36,
    KILN_GS_TEXA = 0x3B,
    KILN_GS_TEXFLUSH = 0x3F,
    KILN_GS_BITBLTBUF = 0x50,
    KILN_GS_TRXPOS = 0x51,
    KILN_GS_TRXREG = 0x52,
    KILN_GS_TRXDIR = 0x53,
};

// A field of a 64-bit word, by its lowest and highest bit.
#define KILN_GS_BITS(low, high) ((low) << 8 | ((high) - (low) + 1))

typedef enum {
    KILN_GIF_NLOOP = KILN_GS_BITS(0, 14),
    KILN_GIF_EOP = KILN_GS_BITS(15, 15),
    KILN_GIF_FLG = KILN_GS_BITS(58, 59),
    KILN_GIF_NREG = KILN_GS_BITS(60, 63),

    KILN_BITBLTBUF_DBP = KILN_GS_BITS(32, 45),
    KILN_BITBLTBUF_DBW = KILN_GS_BITS(48, 53),
    KILN_BITBLTBUF_DPSM = KILN_GS_BITS(56, 61),
    KILN_TRXPOS_DSAX = KILN_GS_BITS(32, 42),
    KILN_TRXPOS_DSAY = KILN_GS_BITS(48, 58),
    KILN_TRXREG_WIDTH = KILN_GS_BITS(0, 11),
    KILN_TRXREG_HEIGHT = KILN_GS_BITS(32, 43),
    KILN_TRXDIR_DIRECTION = KILN_GS_BITS(0, 1),

    KILN_TEX0_TBP = KILN_GS_BITS(0, 13),
    KILN_TEX0_TBW = KILN_GS_BITS(14, 19),
    KILN_TEX0_PSM = KILN_GS_BITS(20, 25),
    KILN_TEX0_TW = KILN_GS_BITS(26, 29),
    KILN_TEX0_TH = KILN_GS_BITS(30, 33),
    KILN_TEX0_TCC = KILN_GS_BITS(34, 34),
    KILN_TEX0_CBP = KILN_GS_BITS(37, 50),
    KILN_TEX0_CPSM = KILN_GS_BITS(51, 54),
    KILN_TEX0_CSM = KILN_GS_BITS(55, 55),
    KILN_TEX0_CLD = KILN_GS_BITS(61, 63),

    KILN_TEX1_MXL = KILN_GS_BITS(2, 4),
    KILN_TEX1_MMAG = KILN_GS_BITS(5, 5),
    KILN_TEX1_MMIN = KILN_GS_BITS(6, 8),
    KILN_TEX1_K = KILN_GS_BITS(32, 43),

    KILN_TEXA_TA0 = KILN_GS_BITS(0, 7),
    KILN_TEXA_AEM = KILN_GS_BITS(15, 15),
    KILN_TEXA_TA1 = KILN_GS_BITS(32, 39),
} KilnGsField;

enum { KILN_GIF_PACKED, KILN_GIF_REGLIST, KILN_GIF_IMAGE }; // FLG
enum { KILN_GIF_ADDRESS_DATA = 0xE };                       // a descriptor in a tag's high half

static inline uint32_t kiln_gs_get(uint64_t word, KilnGsField field) {
    return (uint32_t)(word >> (field >> 8)) & ((1U << (field & 0xFF)) - 1);
}

// The low bits of `value`, in the field's place.
static inline uint64_t kiln_gs_put(KilnGsField field, uint32_t value) {
    return (uint64_t)(value & ((1U << (field & 0xFF)) - 1)) << (field >> 8);
}

// The low half of the tag before `count` register writes; its high half is KILN_GIF_ADDRESS_DATA.
static inline uint64_t kiln_gif_registers_tag(uint32_t count, bool last) {
    return kiln_gs_put(KILN_GIF_NLOOP, count) | kiln_gs_put(KILN_GIF_EOP, last) |
           kiln_gs_put(KILN_GIF_NREG, 1);
}

// Where a mipmap level's address and buffer width are kept.
typedef struct {
    uint8_t gs_register; // TEX0, MIPTBP1 or MIPTBP2
    KilnGsField base, width;
} KilnGsLevelFields;

KilnGsLevelFields kiln_gs_level_fields(unsigned level);

// The number within a page of the block in each column and each row; the two add up.
typedef struct {
    uint8_t across[8], down[8];
} KilnGsBlockOrder;

typedef struct {
    const char *name;
    uint8_t psm;
    uint8_t bits;    // of a pixel, as it is sent
    uint8_t low_bit; // within its word, where each pixel has a word to itself
    uint8_t page_width_log2, page_height_log2;
    uint8_t block_width_log2, block_height_log2;
    const KilnGsBlockOrder *order;
} KilnGsLayout;

// NULL if `psm` is not a texture format.
const KilnGsLayout *kiln_gs_layout(unsigned psm);

// How many colours its palette has; 0 for direct colour.
static inline unsigned kiln_gs_colours(const KilnGsLayout *layout) {
    return layout->bits <= 8 ? 1U << layout->bits : 0;
}

// Whether each pixel has a word to itself, of which it may use only part.
static inline bool kiln_gs_word_per_pixel(const KilnGsLayout *layout) {
    return layout->block_width_log2 == 3;
}

typedef struct {
    const KilnGsLayout *layout;
    uint32_t base;  // in blocks
    uint32_t width; // in KILN_GS_WIDTH_UNITs
} KilnGsBuffer;

// The narrowest buffer of whole pages that holds a row of `pixels`.
KilnGsBuffer kiln_gs_buffer(const KilnGsLayout *layout, uint32_t base, uint32_t pixels);

// A pixel's block, not yet wrapped at the end of memory.
uint32_t kiln_gs_block(const KilnGsBuffer *buffer, uint32_t x, uint32_t y);

// The address, in bits and wrapped, of a pixel's lowest bit.
uint32_t kiln_gs_bit(const KilnGsBuffer *buffer, uint32_t x, uint32_t y);

// One past the highest block of a rectangle at the buffer's origin. It may have gaps.
uint32_t kiln_gs_end(const KilnGsBuffer *buffer, uint32_t width, uint32_t height);

// What a frame or depth buffer takes, in whole pages. `bits` is 16, 24 or 32, or 0 for no buffer.
static inline uint32_t kiln_gs_screen_blocks(uint32_t width, uint32_t height, uint32_t bits) {
    const uint32_t rows = bits == 16 ? KILN_DIVIDE_UP(height, 64U) : KILN_DIVIDE_UP(height, 32U);
    return bits ? KILN_GS_PAGE_BLOCKS * KILN_DIVIDE_UP(width, 64U) * rows : 0;
}

// Where an entry stands in a CSM1 palette, and the reverse: past 16 colours, bits 3 and 4 of its
// index trade places.
static inline unsigned kiln_gs_palette_place(unsigned colours, unsigned index) {
    return colours <= 16 ? index : (index & ~0x18U) | (index & 0x08) << 1 | (index & 0x10) >> 1;
}

KILN_END_C

#endif
