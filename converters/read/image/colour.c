#include "converters/read/image/colour.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"

enum { GS_OPAQUE = 128 };

bool colour_from_hex(const char *text, Rgba *colour) {
    text += *text == '#';
    if (strspn(text, "0123456789abcdefABCDEF") != 6 || text[6])
        return false;
    const unsigned long value = strtoul(text, NULL, 16);
    *colour = (Rgba){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value, 255};
    return true;
}

uint8_t alpha_snap(AlphaModel model, uint8_t alpha) {
    switch (model) {
    case ALPHA_CUT_OUT:
        return alpha < 128 ? 0 : 255;
    case ALPHA_THREE_WAY:
        if (alpha < 32)
            return 0;
        return alpha < 224 ? ALPHA_BLENDED : 255;
    case ALPHA_GRADED:
        return (uint8_t)(((alpha * GS_OPAQUE + 127) / 255 * 255 + GS_OPAQUE / 2) / GS_OPAQUE);
    case ALPHA_IGNORED:
        break;
    }
    return 255;
}

static int level_value(const ColourSpace *space, int channel, unsigned level) {
    const unsigned bits = space->bits[channel];
    return space->zero_filled ? (int)(level << (8 - bits)) : channel_widen(level, bits);
}

void channel_bracket(const ColourSpace *space, int channel, unsigned value, int *low, int *high) {
    const unsigned bits = space->bits[channel];
    unsigned level = value >> (8 - bits);
    level -= level_value(space, channel, level) > (int)value || level == (1u << bits) - 1;
    *low = level_value(space, channel, level);
    *high = level_value(space, channel, level + 1);
}

static uint8_t channel_snap(const ColourSpace *space, int channel, unsigned value) {
    const unsigned top = (1u << space->bits[channel]) - 1;
    const unsigned white = (unsigned)level_value(space, channel, top);
    return (uint8_t)level_value(space, channel, KILN_MIN((value * top + white / 2) / white, top));
}

Rgba colour_snap(const ColourSpace *space, Rgba colour) {
    const uint8_t alpha = alpha_snap(space->alpha, colour.a);
    if (!alpha)
        return (Rgba){0};
    return (Rgba){channel_snap(space, 0, colour.r), channel_snap(space, 1, colour.g),
                  channel_snap(space, 2, colour.b), alpha};
}

void snapper_init(Snapper *snapper, const ColourSpace *space) {
    for (unsigned value = 0; value < 256; value++) {
        snapper->r[value] = channel_snap(space, 0, value);
        snapper->g[value] = channel_snap(space, 1, value);
        snapper->b[value] = channel_snap(space, 2, value);
        snapper->a[value] = alpha_snap(space->alpha, (uint8_t)value);
    }
}

// The mean of the squared errors on black and on white.
static double blended_error(int value, int alpha, int shown, int shown_alpha) {
    const double on_black = (value * alpha - shown * shown_alpha) / 255.0;
    const double on_white = on_black - (alpha - shown_alpha);
    return (on_black * on_black + on_white * on_white) / 2;
}

static int square(int value) {
    return value * value;
}

double image_psnr(const Image *source, const Image *shown, const ColourSpace *space) {
    double error = 0, samples = 0;
    for (size_t y = 0; y < source->height; y++) {
        for (size_t x = 0; x < source->width; x++) {
            const Rgba a = source->pixels[y * source->width + x];
            const Rgba b = shown->pixels[y * shown->width + x];
            if (space->alpha == ALPHA_GRADED)
                error += blended_error(a.r, a.a, b.r, b.a) + blended_error(a.g, a.a, b.g, b.a) +
                         blended_error(a.b, a.a, b.b, b.a);
            else if (alpha_snap(space->alpha, a.a))
                error += square(a.r - b.r) + square(a.g - b.g) + square(a.b - b.b);
            else
                continue;
            samples += 3;
        }
    }
    return error > 0 ? fmin(10 * exact_log10(255.0 * 255.0 * samples / error), PSNR_EXACT)
                     : PSNR_EXACT;
}
