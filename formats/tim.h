// TIM, the PlayStation's image file, and its halves PXL (pixels alone) and CLT (palette alone).
//
//     u32 id, u32 flags (bits 0-2 mode, bit 3 "has a CLUT"), [CLUT block], [pixel block]
//     block: u32 length, u16 x, y, width, height, then width * height halfwords
#ifndef KILN_FORMATS_TIM_H
#define KILN_FORMATS_TIM_H

#include "formats/checker.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_VRAM_WIDTH = 1024, // halfwords
    KILN_VRAM_HEIGHT = 512,
    KILN_PAGE_STEP = 64,    // halfwords between the origins of texture pages
    KILN_PAGE_TEXELS = 256, // a page's width and height, at any depth
    KILN_CLUT_STEP = 16,    // a palette's x is a multiple of this

    KILN_TEXEL_CLEAR = 0,    // never drawn
    KILN_TEXEL_STP = 0x8000, // blends if the primitive does; on its own, it is black

    KILN_TIM_HEADER_BYTES = 8,
    KILN_TIM_BLOCK_HEADER_BYTES = 12,
    KILN_TIM_HAS_CLUT = 8,
};

typedef enum { KILN_TIM_WHOLE = 0x10, KILN_TIM_PXL = 0x11, KILN_TIM_CLT = 0x12 } KilnTimKind;

typedef enum {
    KILN_TIM_4BPP,
    KILN_TIM_8BPP,
    KILN_TIM_16BPP,
    KILN_TIM_24BPP,
    KILN_TIM_MIXED, // a dump of VRAM, read as 16 bits
} KilnTimMode;

// A rectangle of VRAM and what goes into it. An absent block is all zeros.
typedef struct {
    uint16_t x, y, width, height; // in halfwords, not texels
    const uint8_t *data;          // little-endian halfwords, top row first
} KilnTimBlock;

typedef struct {
    KilnTimKind kind;
    KilnTimMode mode;
    KilnTimBlock clut;
    KilnTimBlock pixels;
} KilnTim;

// Points `tim` into `file`. Sizes come from widths and heights, since other tools get `length`
// wrong. Positions are not checked: see kiln_tim_block_in_vram().
KilnStatus kiln_tim_view(KilnBytes file, KilnTim *tim);

// Change a file's coordinates and nothing else. KILN_NOT_FOUND if it has no such block.
KilnStatus kiln_tim_move_pixels(uint8_t *file, size_t size, unsigned x, unsigned y);
KilnStatus kiln_tim_move_clut(uint8_t *file, size_t size, unsigned x, unsigned y);

// Writes the blocks that `tim->kind` calls for; a whole TIM has a CLUT if `clut.data` is set.
// A block with a size but no data is left for the caller to fill.
void kiln_tim_write(KilnWriter *writer, const KilnTim *tim);

void kiln_tim_check(KilnBytes file, KilnChecker *checker);

static inline size_t kiln_tim_block_bytes(const KilnTimBlock *block) {
    return (size_t)2 * block->width * block->height;
}

static inline bool kiln_tim_block_in_vram(const KilnTimBlock *block) {
    return block->x + block->width <= KILN_VRAM_WIDTH &&
           block->y + block->height <= KILN_VRAM_HEIGHT;
}

static inline bool kiln_tim_blocks_overlap(const KilnTimBlock *a, const KilnTimBlock *b) {
    return KILN_MAX(a->x, b->x) < KILN_MIN(a->x + a->width, b->x + b->width) &&
           KILN_MAX(a->y, b->y) < KILN_MIN(a->y + a->height, b->y + b->height);
}

static inline unsigned kiln_tim_bpp(KilnTimMode mode) {
    if (mode == KILN_TIM_24BPP)
        return 24;
    return mode == KILN_TIM_MIXED ? 16 : 4u << mode;
}

// Entries in one palette: 16, 256, or 0 for direct colour.
static inline unsigned kiln_tim_palette_size(KilnTimMode mode) {
    return mode <= KILN_TIM_8BPP ? 1u << kiln_tim_bpp(mode) : 0;
}

// The texels that `halfwords` of a row hold.
static inline unsigned kiln_tim_texels(KilnTimMode mode, unsigned halfwords) {
    if (mode == KILN_TIM_24BPP)
        return halfwords * 2 / 3;
    return mode > KILN_TIM_8BPP ? halfwords : halfwords << (2 - mode);
}

// In texels, padding included: the true width is not stored.
static inline unsigned kiln_tim_width(const KilnTim *tim) {
    return kiln_tim_texels(tim->mode, tim->pixels.width);
}

// The GPU's page attribute for the page that holds halfword x, y. `blend` is 0 to 3.
static inline uint16_t kiln_tpage(KilnTimMode mode, unsigned blend, unsigned x, unsigned y) {
    const unsigned depth = KILN_MIN(mode, KILN_TIM_16BPP);
    return (uint16_t)((x / KILN_PAGE_STEP & 15) | (y / KILN_PAGE_TEXELS & 1) << 4 |
                      (blend & 3) << 5 | depth << 7);
}

// The GPU's attribute for the palette at x, y.
static inline uint16_t kiln_clut(unsigned x, unsigned y) {
    return (uint16_t)((x / KILN_CLUT_STEP & 63) | (y & 511) << 6);
}

static inline uint16_t kiln_tim_tpage(const KilnTim *tim, unsigned blend) {
    return kiln_tpage(tim->mode, blend, tim->pixels.x, tim->pixels.y);
}

// `row` picks one of several stacked palettes.
static inline uint16_t kiln_tim_clut(const KilnTim *tim, unsigned row) {
    return kiln_clut(tim->clut.x, tim->clut.y + row);
}

// Where the top left texel lies in its page.
static inline uint8_t kiln_tim_u(const KilnTim *tim) {
    return (uint8_t)kiln_tim_texels(tim->mode, tim->pixels.x % KILN_PAGE_STEP);
}

static inline uint8_t kiln_tim_v(const KilnTim *tim) {
    return (uint8_t)tim->pixels.y;
}

// Whether one primitive can reach every texel.
static inline bool kiln_tim_in_one_page(const KilnTim *tim) {
    return kiln_tim_u(tim) + kiln_tim_width(tim) <= KILN_PAGE_TEXELS &&
           kiln_tim_v(tim) + tim->pixels.height <= KILN_PAGE_TEXELS;
}

KILN_END_C

#endif
