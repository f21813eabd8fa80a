// Recoloured copies of one image, as further palettes over one set of indices.
#ifndef KILN_REDUCE_IMAGE_VARIANTS_H
#define KILN_REDUCE_IMAGE_VARIANTS_H

#include "converters/reduce/image/quantise.h"

typedef enum {
    VARIANTS_EXACT,
    VARIANTS_AVERAGED,   // an entry stands for several of a variant's colours
    VARIANTS_IMPOSSIBLE, // or would have to be both clear and not
} VariantFit;

// `indices` and `rows[0]` are the quantised original. Fills in a row after it for each variant.
// Where a variant tells apart what the original does not, entries are added and indices changed.
VariantFit variants_fit(Arena *arena, const Image *variants, size_t count,
                        const QuantiseSettings *settings, uint8_t *indices, Palette *rows);

#endif
