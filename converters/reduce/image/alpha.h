// What lies at and beyond the edges of a picture's solid parts.
#ifndef KILN_REDUCE_IMAGE_ALPHA_H
#define KILN_REDUCE_IMAGE_ALPHA_H

#include "converters/read/image/image.h"

bool image_is_opaque(const Image *image);

// How much of what shows is see-through and touches nothing solid, as in a shadow, a glow or glass.
// A smoothed edge does not count, and a few stray pixels give 0.
unsigned image_soft_percent(const Image *image);

#endif
