// What a TIM2 file shows.
#ifndef KILN_PS2_TEXTURE_TIM2_IMAGE_H
#define KILN_PS2_TEXTURE_TIM2_IMAGE_H

#include "converters/base/format.h"
#include "converters/read/image/image.h"
#include "formats/tim2.h"

extern const Format tim2_format;

// `index` counts through each palette of each picture; `count` is set to how many there are.
// The texture's alpha is on the GS's scale, under `texa`.
bool tim2_texture(Job *job, const char *name, KilnBytes file, unsigned index,
                  KilnGsTexture *texture, uint64_t *texa, unsigned *count);

// The first level of one of those.
bool tim2_picture(Job *job, const Source *source, int index, Image *image);

#endif
