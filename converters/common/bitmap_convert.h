// Pages as GP2X and Nintendo 64 pixels. Those of an indexed format share one palette.
#ifndef KILN_COMMON_BITMAP_CONVERT_H
#define KILN_COMMON_BITMAP_CONVERT_H

#include "converters/common/back_end.h"
#include "formats/bitmap.h"

typedef enum { BITMAP_FOR_EITHER, BITMAP_FOR_GP2X, BITMAP_FOR_N64 } BitmapConsole;

enum { BITMAP_FORMAT_UNSET = -1 };

// Start from BITMAP_DEFAULTS.
typedef struct {
    ImageSettings image;
    int format; // a KilnBitmapFormat, which outranks `bpp`
    BitmapConsole console;
    const Palette *scene_palette; // from `kiln build`, in place of one of its own
    bool strips; // the game loads a large picture into the N64's texture memory a part at a time
} BitmapSettings;

#define BITMAP_DEFAULTS                                                                            \
    { .image = IMAGE_DEFAULTS, .format = BITMAP_FORMAT_UNSET }

// Both over a BitmapSettings.
extern const TextureBackEnd bitmap_back_end;
extern const Option bitmap_options[];

// The format that the settings come to.
KilnBitmapFormat bitmap_chosen_format(const BitmapSettings *settings);

#endif
