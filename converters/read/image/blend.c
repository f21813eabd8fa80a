// The formulas are those of the W3C's "Compositing and Blending".
#include "converters/read/image/blend.h"

#include <math.h>
#include <stdlib.h>

// --- Modes that take each channel alone

static int divide_by_byte(int a, int b) {
    return (a * 255 + b / 2) / b;
}

static int screen(int under, int top) {
    return under + top - scale_by_byte(under, top);
}

static int hard_light(int under, int top) {
    return top < 128 ? scale_by_byte(under, 2 * top) : screen(under, 2 * top - 255);
}

static int divide(int under, int top) {
    if (!under)
        return 0;
    return under >= top ? 255 : divide_by_byte(under, top);
}

static int soft_light(int under, int top) {
    const double b = under / 255.0, s = top / 255.0;
    const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt(b);
    const double mixed = s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lifted - b);
    return (int)(mixed * 255 + 0.5);
}

static int blend_channel(LayerBlend mode, int under, int top) {
    switch (mode) {
    case LAYER_MULTIPLY:
        return scale_by_byte(under, top);
    case LAYER_SCREEN:
        return screen(under, top);
    case LAYER_OVERLAY:
        return hard_light(top, under);
    case LAYER_DARKEN:
        return KILN_MIN(under, top);
    case LAYER_LIGHTEN:
        return KILN_MAX(under, top);
    case LAYER_DODGE:
        return divide(under, 255 - top);
    case LAYER_BURN:
        return 255 - divide(255 - under, top);
    case LAYER_HARD_LIGHT:
        return hard_light(under, top);
    case LAYER_SOFT_LIGHT:
        return soft_light(under, top);
    case LAYER_DIFFERENCE:
        return abs(under - top);
    case LAYER_EXCLUSION:
        return under + top - 2 * scale_by_byte(under, top);
    case LAYER_ADD:
        return KILN_MIN(under + top, 255);
    case LAYER_SUBTRACT:
        return KILN_MAX(under - top, 0);
    default:
        return divide(under, top);
    }
}

// --- Modes that mix hue, saturation and luminosity

typedef struct {
    double of[3]; // red, green and blue, from 0 to 1
} Shade;

static Shade shade_of(Rgba colour) {
    return (Shade){{colour.r / 255.0, colour.g / 255.0, colour.b / 255.0}};
}

static double lowest(Shade shade) {
    return fmin(shade.of[0], fmin(shade.of[1], shade.of[2]));
}

static double highest(Shade shade) {
    return fmax(shade.of[0], fmax(shade.of[1], shade.of[2]));
}

static double luminosity(Shade shade) {
    return 0.3 * shade.of[0] + 0.59 * shade.of[1] + 0.11 * shade.of[2];
}

static Shade with_luminosity_of(Shade shade, Shade other) {
    const double change = luminosity(other) - luminosity(shade);
    for (int i = 0; i < 3; i++)
        shade.of[i] += change;
    const double middle = luminosity(shade), low = lowest(shade), high = highest(shade);
    for (int i = 0; i < 3; i++) {
        if (low < 0 && middle > low)
            shade.of[i] = middle + (shade.of[i] - middle) * middle / (middle - low);
        if (high > 1 && high > middle)
            shade.of[i] = middle + (shade.of[i] - middle) * (1 - middle) / (high - middle);
    }
    return shade;
}

static Shade with_saturation_of(Shade shade, Shade other) {
    const double low = lowest(shade), range = highest(shade) - low;
    const double wanted = highest(other) - lowest(other);
    for (int i = 0; i < 3; i++)
        shade.of[i] = range > 0 ? (shade.of[i] - low) / range * wanted : 0;
    return shade;
}

static Shade blend_shades(LayerBlend mode, Shade under, Shade top) {
    switch (mode) {
    case LAYER_HUE:
        return with_luminosity_of(with_saturation_of(top, under), under);
    case LAYER_SATURATION:
        return with_luminosity_of(with_saturation_of(under, top), under);
    case LAYER_COLOUR:
        return with_luminosity_of(top, under);
    default:
        return with_luminosity_of(under, top);
    }
}

// --- With alpha

static uint8_t byte_of(double share) {
    return (uint8_t)KILN_CLAMP(255 * share, 0, 255);
}

// The colour that `top` takes on over a solid `under`.
static Rgba blend_colours(LayerBlend mode, Rgba under, Rgba top) {
    if (mode < LAYER_HUE || mode > LAYER_LUMINOSITY)
        return (Rgba){(uint8_t)blend_channel(mode, under.r, top.r),
                      (uint8_t)blend_channel(mode, under.g, top.g),
                      (uint8_t)blend_channel(mode, under.b, top.b), top.a};
    const Shade shade = blend_shades(mode, shade_of(under), shade_of(top));
    return (Rgba){byte_of(shade.of[0]), byte_of(shade.of[1]), byte_of(shade.of[2]), top.a};
}

// `top` must not be clear.
static Rgba lay_over(Rgba under, Rgba top) {
    const int alpha = top.a + under.a - scale_by_byte(under.a, top.a);
    return (Rgba){(uint8_t)(under.r + (top.r - under.r) * top.a / alpha),
                  (uint8_t)(under.g + (top.g - under.g) * top.a / alpha),
                  (uint8_t)(under.b + (top.b - under.b) * top.a / alpha), (uint8_t)alpha};
}

static Rgba towards(Rgba from, Rgba to, int share) {
    return (Rgba){(uint8_t)(from.r + scale_by_byte(to.r - from.r, share)),
                  (uint8_t)(from.g + scale_by_byte(to.g - from.g, share)),
                  (uint8_t)(from.b + scale_by_byte(to.b - from.b, share)), from.a};
}

Rgba layer_blend(LayerBlend mode, Rgba under, Rgba top, uint8_t opacity) {
    top.a = (uint8_t)scale_by_byte(top.a, opacity);
    if (!top.a)
        return under;
    const Rgba plain = lay_over(under, top);
    if (mode == LAYER_NORMAL || !under.a)
        return plain;
    // The mode counts only as far as there is something under it.
    const Rgba blended = lay_over(under, blend_colours(mode, under, top));
    return towards(towards(plain, blended, under.a), blended, scale_by_byte(under.a, top.a));
}
