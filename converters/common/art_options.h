// The options that `kiln gs` and `kiln bitmap` have in common.
#ifndef KILN_COMMON_ART_OPTIONS_H
#define KILN_COMMON_ART_OPTIONS_H

#include "converters/common/art.h"
#include "converters/ps1/texture/image_options.h"

// Rows for an option table. `base` is the offset of an ArtSettings in the tool's settings.
// clang-format off
#define ART_OPTIONS(base, side_limit)                                                              \
    DITHER_OPTION((base) + offsetof(ArtSettings, dither)),                                         \
    {"key", OPTION_CUSTOM, (base) + offsetof(ArtSettings, key), "RRGGBB",                          \
     .parse = parse_colour_key, .help = "make this colour clear"},                                 \
    {"resize", OPTION_PAIR, (base) + offsetof(ArtSettings, size), "WxH",                           \
     "scale to this size first; 0 for a side keeps the shape", 0, side_limit},                     \
    {"palette", OPTION_FILE, (base) + offsetof(ArtSettings, palette), "FILE",                      \
     .help = "use the palette of this indexed PNG"}
// clang-format on

#endif
