// Which regions of a picture should share a palette.
#ifndef KILN_REDUCE_IMAGE_GROUPING_H
#define KILN_REDUCE_IMAGE_GROUPING_H

#include "converters/reduce/image/quantise.h"

typedef struct {
    const Rgba *pixels;
    size_t count;
} RegionPixels;

// Each sets `groups`, one for each region, to numbers under `limit`.

// False unless it finds groups whose colours all fit their palettes.
bool group_exactly(Arena *arena, const RegionPixels *regions, size_t count,
                   const QuantiseSettings *settings, unsigned limit, uint8_t *groups);

void group_by_likeness(Arena *arena, const RegionPixels *regions, size_t count,
                       const QuantiseSettings *settings, unsigned limit, uint8_t *groups);

#endif
