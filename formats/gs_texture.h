// A GS texture apart from any file: its shape, its pixels, and the registers that select it.
#ifndef KILN_FORMATS_GS_TEXTURE_H
#define KILN_FORMATS_GS_TEXTURE_H

#include "formats/gs.h"
#include "formats/writer.h"

KILN_BEGIN_C

// A piece is what has an address of its own: mipmap levels 0 to 6, then the palette.
enum { KILN_GS_PALETTE = KILN_GS_MAX_LEVELS, KILN_GS_PIECES };

typedef struct {
    uint16_t width, height;
    uint8_t psm;
    uint8_t palette_psm; // PSMCT32 or PSMCT16; PSMCT32 if there is no palette
    uint8_t levels;      // 1 without mipmaps
} KilnGsShape;

typedef struct {
    const KilnGsLayout *layout; // NULL if the texture has no such piece
    uint32_t width, height;
} KilnGsPiece;

KilnGsPiece kiln_gs_piece(const KilnGsShape *shape, unsigned index);

// The blocks from a piece's address to its highest, gaps included; 0 for an absent piece.
uint32_t kiln_gs_piece_span(KilnGsPiece piece);

// What a pixel takes in a KilnGsTexture: a 4-bit one has a byte to itself.
static inline size_t kiln_gs_pixel_bytes(const KilnGsLayout *layout) {
    return KILN_DIVIDE_UP(layout->bits, 8U);
}

typedef struct {
    KilnGsShape shape;
    // Each piece's pixels, row by row and little endian. The palette is in CSM1 order.
    const uint8_t *pixels[KILN_GS_PIECES];
    uint64_t tex1;
} KilnGsTexture;

// The TEXA under which 24-bit texels are opaque, and 16-bit ones are by their top bit.
static inline uint64_t kiln_gs_texa(const KilnGsShape *shape) {
    return kiln_gs_put(KILN_TEXA_TA0, shape->psm == KILN_PSMCT24 ? KILN_GS_OPAQUE : 0) |
           kiln_gs_put(KILN_TEXA_TA1, KILN_GS_OPAQUE);
}

// TEX0, MIPTBP1 or MIPTBP2, for pieces at the addresses `blocks`.
uint64_t kiln_gs_address_register(const KilnGsShape *shape, const uint16_t blocks[KILN_GS_PIECES],
                                  unsigned gs_register);

// Appends a piece's pixels as the GS takes them, padded to a quadword. Out to `width` and `height`
// the last column and row are repeated.
void kiln_gs_write_pixels(KilnWriter *writer, KilnGsPiece piece, const uint8_t *pixels,
                          uint32_t width, uint32_t height);

// The size of the same, without the padding.
static inline uint64_t kiln_gs_sent_bytes(KilnGsPiece piece) {
    return KILN_DIVIDE_UP((uint64_t)(piece.width * piece.height) * piece.layout->bits, 8);
}

// The pixel numbered `index` among pixels as the GS takes them.
uint32_t kiln_gs_sent_pixel(const uint8_t *sent, unsigned bits, size_t index);

KILN_END_C

#endif
