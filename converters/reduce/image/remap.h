// Putting pixels on a palette, with or without dithering.
#ifndef KILN_REDUCE_IMAGE_REMAP_H
#define KILN_REDUCE_IMAGE_REMAP_H

#include "converters/read/image/colour.h"

// An index for each pixel. The palette holds colours of the space. Only a pixel that is clear, or
// under ALPHA_GRADED faint, gets a clear entry, unless the palette has no other kind.
uint8_t *image_remap(Arena *arena, const Image *image, const ColourSpace *space,
                     const Palette *palette, Dither dither);

// Direct colour: a new image in which every pixel is a colour of the space.
Image image_reduce(Arena *arena, const Image *image, const ColourSpace *space, Dither dither);

#endif
