// Between the GS's texels and the colours that they show.
#ifndef KILN_PS2_TEXTURE_GS_IMAGE_H
#define KILN_PS2_TEXTURE_GS_IMAGE_H

#include "converters/base/format.h"
#include "converters/read/image/colour.h"
#include "formats/gs_texture.h"

// What a texel or a palette entry of `bits` bits can show.
ColourSpace gs_space(unsigned bits);

// Appends `count` colours of that space as texels.
void gs_write_texels(KilnWriter *writer, unsigned bits, const Rgba *colours, size_t count);

// One mipmap level, as it is sampled. An indexed texture gives an indexed image.
Image gs_texture_image(Arena *arena, const KilnGsTexture *texture, unsigned level, uint64_t texa);

// `kiln export` of the level that the settings ask for.
bool gs_export_level(Job *job, const char *name, const KilnGsTexture *texture, uint64_t texa,
                     const ExportSettings *settings);

void gs_add_shape_facts(cJSON *facts, const KilnGsShape *shape);

#endif
