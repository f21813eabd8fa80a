// The pixels of some images, reduced to a bounded number of weighted points.
#ifndef KILN_REDUCE_IMAGE_HISTOGRAM_H
#define KILN_REDUCE_IMAGE_HISTOGRAM_H

#include "converters/reduce/image/point.h"

typedef struct {
    ColourSample *samples; // each at the true mean of its pixels; clear pixels are left out
    size_t count;
    bool has_clear;
} Histogram;

// Cells start as fine as the space can use, and grow until at most `limit` are occupied. Of a
// large opaque image, an even spread of at least `enough` pixels stands for them all. `limit` is
// below 65535.
Histogram histogram_gather(Arena *arena, const Image *images, size_t count,
                           const ColourSpace *space, size_t limit, size_t enough);

#endif
