#include "converters/ps1/texture/image_options.h"

#include <stdlib.h>

#include "formats/sheet.h"
#include <string.h>

const Choice dither_choices[] = {
    {"none", DITHER_NONE}, {"ordered", DITHER_ORDERED}, {"diffuse", DITHER_DIFFUSE}, {0}};
const Choice tim_bpp_choices[] = {{"4", 4}, {"8", 8}, {"16", 16}, {"24", 24}, {0}};
const Choice tim_semi_choices[] = {
    {"none", SEMI_NONE}, {"alpha", SEMI_ALPHA}, {"all", SEMI_ALL}, {0}};
const Choice tim_black_choices[] = {
    {"stp", BLACK_STP}, {"near", BLACK_NEAR}, {"clear", BLACK_CLEAR}, {0}};

bool parse_colour_key(const char *text, void *field) {
    ColourKey *key = field;
    key->given = true;
    if (!strchr(text, ','))
        return colour_from_hex(text, &key->colour);
    uint8_t channels[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        const unsigned long value = strtoul(text, &end, 10);
        if (end == text || value > 255 || *end != (i < 2 ? ',' : '\0'))
            return false;
        channels[i] = (uint8_t)value;
        text = end + 1;
    }
    key->colour = (Rgba){channels[0], channels[1], channels[2], 255};
    return true;
}

const Option tim_options[] = {
    TIM_COLOUR_OPTIONS(0),
    {"key-index", OPTION_INTEGER, offsetof(TimSettings, key_index), "N",
     "make this entry of an indexed image clear", 0, PALETTE_LIMIT - 1},
    {"resize", OPTION_PAIR, offsetof(TimSettings, size), "WxH",
     "scale to this size first; 0 for a side keeps the shape", 0, IMAGE_SIDE_LIMIT},
    {"pad-edge", OPTION_FLAG, offsetof(TimSettings, pad_with_edge),
     .help = "pad an odd width with copies of the edge, which spares a palette entry"},
    {"tile", OPTION_INTEGER, offsetof(TimSettings, tile_side), "N",
     "cut a map's tiles into squares of this side, of which more are alike", 1,
     KILN_SHEET_PAGE_SIDE},
    {"palette", OPTION_FILE, offsetof(TimSettings, palette), "FILE",
     .help = "use the palette of this image, TIM or CLT"},
    {"variant", OPTION_FILES, offsetof(TimSettings, variants), "FILE",
     .help = "a recoloured copy of the image, which adds a palette row; may be repeated"},
    TIM_POSITION_OPTIONS(0),
    {"split", OPTION_FLAG, offsetof(TimSettings, split),
     .help = "write a PXL and a CLT in place of each TIM (default: if OUT ends in .pxl)",
     .command_line_only = true},
    {0},
};
