// Rows for the option tables of the tools that make pictures. `base` is the offset of an
// ImageSettings in the tool's settings.
#ifndef KILN_COMMON_IMAGE_OPTIONS_H
#define KILN_COMMON_IMAGE_OPTIONS_H

#include "converters/base/options.h"
#include "converters/common/image_settings.h"
#include "formats/sheet.h"

extern const Choice dither_choices[], bpp_choices[];

// Sets a ColourKey from "RRGGBB", "#RRGGBB" or "R,G,B".
bool parse_colour_key(const char *text, void *field);

// clang-format off
#define IMAGE_COLOUR_OPTIONS(base)                                                                 \
    {"dither", OPTION_CHOICE, (base) + offsetof(ImageSettings, dither), .choices = dither_choices, \
     .help = "trade banding for grain (default: none)"},                                           \
    {"key", OPTION_CUSTOM, (base) + offsetof(ImageSettings, key), "RRGGBB",                        \
     .parse = parse_colour_key, .help = "make this colour clear"}

#define IMAGE_SOURCE_OPTIONS(base, side_limit)                                                     \
    {"key-index", OPTION_INTEGER, (base) + offsetof(ImageSettings, key_index), "N",                \
     "make this entry of an indexed image clear", 0, PALETTE_LIMIT - 1},                           \
    {"alpha-cut", OPTION_INTEGER, (base) + offsetof(ImageSettings, alpha_cut), "N",                \
     "make alpha below N clear, and the rest solid", 1, 255},                                      \
    {"resize", OPTION_PAIR, (base) + offsetof(ImageSettings, size), "WxH",                         \
     "scale to this size first; 0 for a side keeps the shape", 0, side_limit},                     \
    {"palette", OPTION_FILE, (base) + offsetof(ImageSettings, palette), "FILE",                    \
     .help = "use the palette of this file"},                                                      \
    {"tile", OPTION_INTEGER, (base) + offsetof(ImageSettings, sheet.tile_side), "N",               \
     "cut a map's tiles into squares of this side, of which more are alike", 1,                    \
     KILN_SHEET_PAGE_SIDE},                                                                        \
    {"tiles-only", OPTION_FLAG, (base) + offsetof(ImageSettings, sheet.tiles_only),                \
     .help = "leave out the pictures of a map's image layers and tile objects"},                   \
    {"font-size", OPTION_INTEGER, (base) + offsetof(ImageSettings, sheet.font_size), "N",          \
     "pixels to the em of a TrueType or OpenType font (default: 16)", 4, FONT_SIZE_LIMIT},         \
    {"characters", OPTION_TEXT, (base) + offsetof(ImageSettings, sheet.characters), "TEXT",        \
     .help = "the characters to take from such a font (default: ASCII's)"},                        \
    {"characters-from", OPTION_FILES, (base) + offsetof(ImageSettings, sheet.character_files),     \
     "FILE", .help = "also take those that this text uses; may be repeated"}
// clang-format on

#endif
