// Choosing a palette for images that have more colours than it can hold.
#ifndef KILN_REDUCE_IMAGE_PALETTE_SEARCH_H
#define KILN_REDUCE_IMAGE_PALETTE_SEARCH_H

#include "converters/reduce/image/quantise.h"

Palette palette_search(Arena *arena, const Image *images, size_t count,
                       const QuantiseSettings *settings);

#endif
