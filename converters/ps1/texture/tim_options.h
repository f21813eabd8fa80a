// The options of `kiln tim`, some of which a model's textures take too.
#ifndef KILN_PS1_TEXTURE_TIM_OPTIONS_H
#define KILN_PS1_TEXTURE_TIM_OPTIONS_H

#include "converters/common/image_options.h"
#include "converters/ps1/texture/tim_convert.h"

extern const Choice tim_bpp_choices[], tim_semi_choices[], tim_black_choices[];

// Rows for an option table. `base` is the offset of a TimSettings in the tool's settings.
// clang-format off
#define TIM_COLOUR_OPTIONS(base)                                                                   \
    {"bpp", OPTION_CHOICE, (base) + offsetof(ImageSettings, bpp), .choices = tim_bpp_choices,      \
     .help = "bits a texel (default: 4 if that loses nothing, else 8)"},                           \
    IMAGE_COLOUR_OPTIONS(base),                                                                    \
    {"palettes", OPTION_INTEGER, (base) + offsetof(TimSettings, palettes), "N",                    \
     "at 4 bits, the most palettes for a map's tiles, a sheet's frames or a model's faces "        \
     "(default: 16)", 1, PALETTE_GROUP_LIMIT},                                                     \
    {"semi", OPTION_CHOICE, (base) + offsetof(TimSettings, semi), .choices = tim_semi_choices,     \
     .help = "which texels may blend: those of partial alpha, or all (default: none)"},            \
    {"black", OPTION_CHOICE, (base) + offsetof(TimSettings, black), .choices = tim_black_choices,  \
     .help = "how solid black is written (default: stp, or near with --semi alpha)"}
// clang-format on

// Over a TimSettings.
extern const Option tim_options[];

#endif
