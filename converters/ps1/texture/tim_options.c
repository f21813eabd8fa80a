#include "converters/ps1/texture/tim_options.h"

const Choice tim_bpp_choices[] = {{"4", 4}, {"8", 8}, {"16", 16}, {"24", 24}, {0}};
const Choice tim_semi_choices[] = {
    {"none", SEMI_NONE}, {"alpha", SEMI_ALPHA}, {"all", SEMI_ALL}, {0}};
const Choice tim_black_choices[] = {
    {"stp", BLACK_STP}, {"near", BLACK_NEAR}, {"clear", BLACK_CLEAR}, {0}};

const Option tim_options[] = {
    TIM_COLOUR_OPTIONS(0),
    IMAGE_SOURCE_OPTIONS(0, IMAGE_SIDE_LIMIT),
    {"pad-edge", OPTION_FLAG, offsetof(TimSettings, pad_with_edge),
     .help = "pad an odd width with copies of the edge, which spares a palette entry"},
    {"variant", OPTION_FILES, offsetof(TimSettings, variants), "FILE",
     .help = "a recoloured copy of the image, which adds a palette row; may be repeated"},
    {"at", OPTION_PAIR, offsetof(TimSettings, at), "X,Y",
     "where the pixels go in VRAM (default: 640,0)", 0, 65535},
    {"clut-at", OPTION_PAIR, offsetof(TimSettings, clut_at), "X,Y",
     "where the palette goes in VRAM (default: 0,480)", 0, 65535},
    {"split", OPTION_FLAG, offsetof(TimSettings, split),
     .help = "write a PXL and a CLT in place of each TIM (default: if OUT ends in .pxl)",
     .command_line_only = true},
    {"like", OPTION_FILE, offsetof(TimSettings, like), "OLD.tim",
     .help = "keep the depth, places, palettes and semi-transparency of this TIM",
     .command_line_only = true},
    {"raw", OPTION_FLAG, offsetof(TimSettings, raw),
     .help = "write bare texels to OUT, and any palette beside it as .pal",
     .command_line_only = true},
    {"raw-palette", OPTION_TEXT, offsetof(TimSettings, raw_palette), "FILE",
     .help = "where --raw writes the palette", .command_line_only = true},
    {0},
};
