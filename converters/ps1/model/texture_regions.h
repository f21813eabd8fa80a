// The parts of a model's texture that no face joins, each of which can have its own palette.
#ifndef KILN_PS1_MODEL_TEXTURE_REGIONS_H
#define KILN_PS1_MODEL_TEXTURE_REGIONS_H

#include "converters/ps1/model/texture.h"

typedef struct {
    ImageRegions regions; // of the TIM's texels
    uint32_t of_squares[TEXTURE_SQUARES * TEXTURE_SQUARES];
} TextureRegions;

TextureRegions *texture_find_regions(Arena *arena, const TextureUse *use,
                                     const TextureLayout *layout);

// Once the regions have their palettes.
void texture_note_palettes(const TextureRegions *found, TextureLayout *layout);

// The row of the CLUT for a face that shows this texel of the TIM.
unsigned texture_palette_at(const TextureLayout *layout, unsigned u, unsigned v);

#endif
