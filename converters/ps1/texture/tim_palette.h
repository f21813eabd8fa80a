// The palettes of tim_convert(): chosen, given, or one for each recoloured variant.
#ifndef KILN_PS1_TEXTURE_TIM_PALETTE_H
#define KILN_PS1_TEXTURE_TIM_PALETTE_H

#include "converters/ps1/texture/tim_convert.h"
#include "converters/reduce/image/quantise.h"

ColourSpace tim_space(const TimSettings *settings);

// A colour of tim_space() as a texel or a palette entry.
uint16_t tim_texel(const TimSettings *settings, Rgba colour);

// The first palette of a TIM that has one, as colours of tim_space().
Palette tim_first_palette(const KilnTim *tim, const TimSettings *settings);

typedef struct {
    KilnTimMode mode;
    uint8_t **indices; // for each image
    unsigned colours;
    unsigned clear_index;           // for padding; `colours` if there is none
    KilnTimBlock clut;              // not yet placed
    const GroupedPalettes *grouped; // NULL unless regions have palettes of their own
} TimIndexed;

// `images` are the sources, prepared.
bool tim_index(Job *job, const ImagePage *sources, const Image *images, size_t count,
               const TimSettings *settings, Effort effort, TimIndexed *indexed);

#endif
