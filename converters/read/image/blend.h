// The blend modes of Aseprite's layers, with its rounding.
#ifndef KILN_READ_IMAGE_BLEND_H
#define KILN_READ_IMAGE_BLEND_H

#include "converters/read/image/image.h"

// As its files number them.
typedef enum {
    LAYER_NORMAL,
    LAYER_MULTIPLY,
    LAYER_SCREEN,
    LAYER_OVERLAY,
    LAYER_DARKEN,
    LAYER_LIGHTEN,
    LAYER_DODGE,
    LAYER_BURN,
    LAYER_HARD_LIGHT,
    LAYER_SOFT_LIGHT,
    LAYER_DIFFERENCE,
    LAYER_EXCLUSION,
    LAYER_HUE,
    LAYER_SATURATION,
    LAYER_COLOUR,
    LAYER_LUMINOSITY,
    LAYER_ADD,
    LAYER_SUBTRACT,
    LAYER_DIVIDE,
    LAYER_BLEND_COUNT,
} LayerBlend;

// a * b / 255, rounded.
static inline int scale_by_byte(int a, int b) {
    const int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

Rgba layer_blend(LayerBlend mode, Rgba under, Rgba top, uint8_t opacity);

#endif
