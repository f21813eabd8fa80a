// The settings that pictures have on every console, and what they do to a source image.
#ifndef KILN_COMMON_IMAGE_SETTINGS_H
#define KILN_COMMON_IMAGE_SETTINGS_H

#include "converters/read/sheet/sheet.h"
#include "converters/reduce/image/quantise.h"

typedef struct {
    bool given;
    Rgba colour;
} ColourKey;

enum { NO_KEY_INDEX = -1 };

// The first member of each console's own settings. Start from IMAGE_DEFAULTS.
typedef struct {
    int bpp; // 0 leaves it to the console
    Dither dither;
    ColourKey key;
    int key_index;
    int alpha_cut;       // alpha below it is clear and the rest solid; 0 leaves alpha alone
    int size[2];         // to resize to; one side may be 0, to keep the shape
    const char *palette; // a file that holds a fixed palette
    SheetOptions sheet;
} ImageSettings;

#define IMAGE_DEFAULTS                                                                             \
    { .key_index = NO_KEY_INDEX }

// Applies the keys, the size and the cut. `image` may come to own new memory; its old is not
// touched.
bool image_prepare(Job *job, const char *name, const ImageSettings *settings, Image *image);

// The palette that an image stands for: its own, its pixels if it is a swatch, or its colours.
// `file` holds the settings' `palette`.
bool image_fixed_palette(Job *job, KilnBytes file, const ImageSettings *settings,
                         const ColourSpace *space, Palette *palette);

// Fails unless each pixel has an entry of its own kind: clear, blended or solid. `called` names the
// palette.
bool image_suits_palette(Job *job, const char *name, const Image *image, const ColourSpace *space,
                         const Palette *palette, const char *called);

// As quantise(), onto the settings' palette if they name one. `name` is for messages.
bool image_quantise(Job *job, const char *name, const Image *images, size_t count,
                    const ImageSettings *settings, QuantiseSettings wanted, Quantised *result);

#endif
