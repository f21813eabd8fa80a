// Images to GS textures: the format, the mipmap levels and the palette.
#ifndef KILN_PS2_TEXTURE_GS_REDUCE_H
#define KILN_PS2_TEXTURE_GS_REDUCE_H

#include "converters/common/art.h"
#include "formats/gs_texture.h"

typedef enum { GS_NEAREST, GS_LINEAR, GS_TRILINEAR } GsFilter;

enum { GS_UNSET = -1 };

// Start from GS_DEFAULTS.
typedef struct {
    int psm, palette_psm;
    ArtSettings art;
    bool mipmaps; // as many levels as the size allows
    int levels;   // or exactly so many
    GsFilter filter;
    double lod_bias;

    bool swizzle, raw;
    int at; // the first block
} GsSettings;

#define GS_DEFAULTS                                                                                \
    { .psm = GS_UNSET, .palette_psm = GS_UNSET, .at = GS_UNSET }

// From an image or a TIM2 file. `source` is set to what the first level was made from.
bool gs_make_texture(Job *job, const char *path, const GsSettings *settings, Effort effort,
                     KilnGsTexture *texture, Image *source);

#endif
