// Images to GP2X and Nintendo 64 pixels.
#ifndef KILN_COMMON_BITMAP_CONVERT_H
#define KILN_COMMON_BITMAP_CONVERT_H

#include "converters/common/art.h"
#include "formats/bitmap.h"

// All zeros are the defaults.
typedef struct {
    KilnBitmapFormat format;
    ArtSettings art;
} BitmapSettings;

// Makes an output of each input. Those of an indexed format share one palette.
bool bitmap_convert(Job *job, const Texts *inputs, const char *const *outputs,
                    const BitmapSettings *settings, Effort effort, bool measure);

#endif
