// Options that the tools which make textures have in common.
#ifndef KILN_PS1_TEXTURE_IMAGE_OPTIONS_H
#define KILN_PS1_TEXTURE_IMAGE_OPTIONS_H

#include "converters/base/options.h"
#include "converters/ps1/texture/tim_convert.h"

extern const Choice dither_choices[], tim_bpp_choices[], tim_semi_choices[], tim_black_choices[];

// Sets a ColourKey from "RRGGBB", "#RRGGBB" or "R,G,B".
bool parse_colour_key(const char *text, void *field);

// Rows for an option table. `field` is the offset of a Dither in the tool's settings, and `base`
// that of a TimSettings.
// clang-format off
#define DITHER_OPTION(field)                                                                       \
    {"dither", OPTION_CHOICE, (field), .choices = dither_choices,                                  \
     .help = "trade banding for grain (default: none)"}

#define TIM_COLOUR_OPTIONS(base)                                                                   \
    {"bpp", OPTION_CHOICE, (base) + offsetof(TimSettings, bpp), .choices = tim_bpp_choices,        \
     .help = "bits a texel (default: 4 if that loses nothing, else 8)"},                           \
    DITHER_OPTION((base) + offsetof(TimSettings, dither)),                                         \
    {"key", OPTION_CUSTOM, (base) + offsetof(TimSettings, key), "RRGGBB",                          \
     .parse = parse_colour_key, .help = "make this colour clear"},                                 \
    {"semi", OPTION_CHOICE, (base) + offsetof(TimSettings, semi), .choices = tim_semi_choices,     \
     .help = "which texels may blend: those of partial alpha, or all (default: none)"},            \
    {"black", OPTION_CHOICE, (base) + offsetof(TimSettings, black), .choices = tim_black_choices,  \
     .help = "how solid black is written (default: stp, or near with --semi alpha)"}

#define TIM_POSITION_OPTIONS(base)                                                                 \
    {"at", OPTION_PAIR, (base) + offsetof(TimSettings, at), "X,Y",                                 \
     "where the pixels go in VRAM (default: 640,0)", 0, 65535},                                    \
    {"clut-at", OPTION_PAIR, (base) + offsetof(TimSettings, clut_at), "X,Y",                       \
     "where the palette goes in VRAM (default: 0,480)", 0, 65535}
// clang-format on

// All the options of `kiln tim`, over a TimSettings.
extern const Option tim_options[];

#endif
