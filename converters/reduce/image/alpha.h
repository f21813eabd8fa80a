// What lies at and beyond the edges of a picture's solid parts.
#ifndef KILN_REDUCE_IMAGE_ALPHA_H
#define KILN_REDUCE_IMAGE_ALPHA_H

#include "converters/read/image/colour.h"

bool image_is_opaque(const Image *image);

// How much of what shows is see-through and touches nothing solid, as in a shadow, a glow or glass.
// A smoothed edge does not count, and a few stray pixels give 0.
unsigned image_soft_percent(const Image *image);

// A copy in which each clear pixel beside a visible one has its neighbours' colour, and is still
// clear. A linear filter mixes colours whatever their alpha, and would show any other as a fringe.
Image image_bleed(Arena *arena, const Image *image);

// Does the same for images on a palette, whose entries past `palette->count` and up to `room` it
// may take. With too few of those, the clear entries get the mean of the colours.
void palette_bleed(Arena *arena, const Image *images, size_t count, const ColourSpace *space,
                   unsigned room, Palette *palette, uint8_t *const *indices);

#endif
