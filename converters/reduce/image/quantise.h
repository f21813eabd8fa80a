// The one quantiser. It chooses its palette among the colours that the target can show.
#ifndef KILN_REDUCE_IMAGE_QUANTISE_H
#define KILN_REDUCE_IMAGE_QUANTISE_H

#include "converters/read/image/colour.h"

typedef struct {
    ColourSpace space;
    unsigned colours; // the most that the palette may hold, from 4 to PALETTE_LIMIT
    Dither dither;
    Effort effort;
    const Palette *fixed; // to map onto this palette, in its order, instead of choosing one
    bool wants_clear;     // for padding: have a clear entry, unless colours that fit leave no room
} QuantiseSettings;

typedef struct {
    Palette palette;   // colours of the space; a chosen one has its clear entry, if any, first
    uint8_t **indices; // for each image, a byte a pixel
    bool exact;        // the colours fitted
} Quantised;

// Puts `count` images on one palette. Colours that fit come through exactly, and indexed images
// with one palette between them keep its order and their indices, if those fit.
Quantised quantise(Arena *arena, const Image *images, size_t count,
                   const QuantiseSettings *settings);

// The palette entries with which quantise() loses nothing but what the space itself cannot show,
// or PALETTE_LIMIT + 1 if there are too many.
unsigned colours_needed(const Image *images, size_t count, const ColourSpace *space);

#endif
