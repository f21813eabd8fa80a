// A TIM's pixels. It is a source too: that of an RSD model's texture.
#ifndef KILN_READ_IMAGE_TIM_IMAGE_H
#define KILN_READ_IMAGE_TIM_IMAGE_H

#include "converters/read/image/colour.h"
#include "formats/tim.h"

// A texel or palette entry as it appears: alpha is 0 for a hole, `stp_alpha` with STP, else 255.
Rgba tim_colour(uint16_t texel, uint8_t stp_alpha);

// The palettes that the CLUT holds, stacked or side by side.
unsigned tim_palette_count(const KilnTim *tim);
Palette tim_palette(const KilnTim *tim, unsigned index, uint8_t stp_alpha);

// The picture that a TIM shows through one of its palettes, or through a grey ramp if it has none.
Image tim_to_image(Arena *arena, const KilnTim *tim, unsigned palette, uint8_t stp_alpha);

#endif
