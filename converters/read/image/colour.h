// The colours that a console can show. They are always held as the 8-bit values that appear on
// screen, so a 5-bit channel is `value >> 3`, exactly, and the GS's alpha is `(a*128 + 127) / 255`.
#ifndef KILN_READ_IMAGE_COLOUR_H
#define KILN_READ_IMAGE_COLOUR_H

#include "converters/read/image/image.h"

// What becomes of alpha. A clear colour is always 0, 0, 0, 0.
typedef enum {
    ALPHA_IGNORED,   // 255
    ALPHA_CUT_OUT,   // under 128 becomes 0, the rest 255
    ALPHA_THREE_WAY, // under 32 becomes 0, under 224 ALPHA_BLENDED, the rest 255
    ALPHA_GRADED,    // the PS2's 129 levels, chosen together with the colour
} AlphaModel;

enum { ALPHA_BLENDED = 128 };

// PlayStation, N64 and PS2 5551: {{5, 5, 5}, ALPHA_CUT_OUT}. PS2 8888: {{8, 8, 8}, ALPHA_GRADED}.
// GP2X: {{5, 6, 5}, ALPHA_IGNORED}, and {{8, 8, 8}, ...} for its palette.
typedef struct {
    uint8_t bits[3]; // of red, green and blue, each from 4 to 8
    AlphaModel alpha;
    bool zero_filled; // the low bits stay 0, as on the PS2, where 5 bits of white show as 248
} ColourSpace;

typedef enum { DITHER_NONE, DITHER_ORDERED, DITHER_DIFFUSE } Dither;

// A channel of `bits` bits as it appears on screen.
static inline uint8_t channel_widen(unsigned level, unsigned bits) {
    return (uint8_t)(level << (8 - bits) | level >> (2 * bits - 8));
}

// The same for any number of bits from 1 up: they are repeated, or the lowest dropped.
static inline uint8_t channel_repeat(uint32_t level, unsigned bits) {
    for (; bits < 8; bits *= 2)
        level |= level << bits;
    return (uint8_t)(level >> (bits - 8));
}

// The two neighbouring values of a channel between which `value` lies, or else the top two.
void channel_bracket(const ColourSpace *space, int channel, unsigned value, int *low, int *high);

// Reads "RRGGBB" or "#RRGGBB".
bool colour_from_hex(const char *text, Rgba *colour);

uint8_t alpha_snap(AlphaModel model, uint8_t alpha);

// The nearest colour of the space.
Rgba colour_snap(const ColourSpace *space, Rgba colour);

// The same for many colours, by tables.
typedef struct {
    uint8_t r[256], g[256], b[256], a[256];
} Snapper;

void snapper_init(Snapper *snapper, const ColourSpace *space);

static inline Rgba snapper_snap(const Snapper *snapper, Rgba colour) {
    const uint8_t alpha = snapper->a[colour.a];
    return alpha ? (Rgba){snapper->r[colour.r], snapper->g[colour.g], snapper->b[colour.b], alpha}
                 : (Rgba){0};
}

// In dB, over red, green and blue of the pixels of `source` that are not clear; PSNR_EXACT if they
// are the same. Under ALPHA_GRADED it is over all pixels, laid on black and on white.
// `shown` may be wider, by its padding.
enum { PSNR_EXACT = 99 };
double image_psnr(const Image *source, const Image *shown, const ColourSpace *space);

#endif
