// What the PS2, GP2X and N64 converters do alike to a source image.
#ifndef KILN_COMMON_ART_H
#define KILN_COMMON_ART_H

#include "converters/ps1/texture/tim_convert.h"
#include "converters/reduce/image/quantise.h"

// All zeros are the defaults.
typedef struct {
    Dither dither;
    ColourKey key;
    int size[2];         // to resize to; one side may be 0, to keep the shape
    const char *palette; // an indexed PNG whose palette is to be used
} ArtSettings;

// Applies the key and the size.
bool art_prepare(Job *job, const char *name, const ArtSettings *settings, Image *image);

// Whether any pixel's alpha is under `limit`.
bool art_has_alpha_under(const Image *image, unsigned limit);

// As quantise(), onto the settings' palette if they name one. `name` is for messages.
bool art_quantise(Job *job, const char *name, const Image *images, size_t count,
                  const ArtSettings *settings, QuantiseSettings wanted, Quantised *result);

// Adds `psnr` to an output's facts.
void art_add_psnr(Output *output, const Image *source, const Image *shown,
                  const ColourSpace *space);

#endif
