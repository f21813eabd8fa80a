// Many small palettes for one picture. Each region of it (a tile, a frame, the faces that share
// texels) names its own, so regions of like colours are put in groups, and each group gets one.
#ifndef KILN_REDUCE_IMAGE_PALETTE_GROUPS_H
#define KILN_REDUCE_IMAGE_PALETTE_GROUPS_H

#include "converters/reduce/image/quantise.h"

enum { PALETTE_GROUP_LIMIT = 16 };

#define NO_REGION UINT32_MAX

// The regions of some images, numbered through them all.
typedef struct {
    const uint32_t *const *labels; // for each image, each pixel's region; NO_REGION is never shown
    size_t count;
    uint8_t *palettes; // is set to each region's
} ImageRegions;

typedef struct {
    Palette palettes[PALETTE_GROUP_LIMIT];
    unsigned count;
    uint8_t **indices; // for each image
} GroupedPalettes;

// As quantise(), with up to `limit` palettes of at most 16 colours. If the regions' colours can be
// shared out among those, they come through exactly.
void quantise_in_groups(Arena *arena, const Image *images, size_t count,
                        const ImageRegions *regions, const QuantiseSettings *settings,
                        unsigned limit, GroupedPalettes *result);

#endif
