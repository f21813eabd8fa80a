// Images to GS textures: the format, the mipmap levels and the palette.
#ifndef KILN_PS2_TEXTURE_GS_REDUCE_H
#define KILN_PS2_TEXTURE_GS_REDUCE_H

#include "converters/common/back_end.h"
#include "formats/gs_texture.h"

typedef enum { GS_NEAREST, GS_LINEAR, GS_TRILINEAR } GsFilter;

enum { GS_UNSET = -1 };

// Start from GS_DEFAULTS.
typedef struct {
    ImageSettings image;
    int psm, palette_psm; // `psm` outranks `bpp`
    int index;            // which picture or palette of a TIM2
    bool mipmaps;         // as many levels as the size allows
    int levels;           // or exactly so many
    GsFilter filter;
    double lod_bias;

    bool swizzle, raw;
    int at; // the first block
} GsSettings;

#define GS_DEFAULTS                                                                                \
    {                                                                                              \
        .image = IMAGE_DEFAULTS, .psm = GS_UNSET, .palette_psm = GS_UNSET, .index = GS_UNSET,      \
        .at = GS_UNSET                                                                             \
    }

// What a texture is made from.
typedef struct {
    const char *path;
    GsSettings settings;
    Image levels[KILN_GS_MAX_LEVELS];
    unsigned level_count;
} GsSource;

// The format that the settings ask for, or GS_UNSET.
int gs_asked_psm(const GsSettings *settings);

// Reads and prepares the image or TIM2 at the source's path. A TIM2 fills in unset settings.
bool gs_load(Job *job, GsSource *source);

// Adds the levels that the settings ask for, and reduces them all.
bool gs_make_texture(Job *job, GsSource *source, Effort effort, KilnGsTexture *texture);

#endif
