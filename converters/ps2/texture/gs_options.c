#include "converters/common/image_options.h"
#include "converters/ps2/texture/gs_convert.h"

static const Choice psms[] = {
    {"4", KILN_PSMT4},     {"8", KILN_PSMT8},     {"16", KILN_PSMCT16},
    {"24", KILN_PSMCT24},  {"32", KILN_PSMCT32},  {"8h", KILN_PSMT8H},
    {"4hl", KILN_PSMT4HL}, {"4hh", KILN_PSMT4HH}, {0},
};
static const Choice cluts[] = {{"16", KILN_PSMCT16}, {"32", KILN_PSMCT32}, {0}};
static const Choice filters[] = {
    {"nearest", GS_NEAREST}, {"linear", GS_LINEAR}, {"trilinear", GS_TRILINEAR}, {0}};

const Option gs_options[] = {
    {"bpp", OPTION_CHOICE, offsetof(ImageSettings, bpp), .choices = bpp_choices,
     .help = "bits a texel (default: 4 if that loses nothing, else 8)"},
    {"psm", OPTION_CHOICE, offsetof(GsSettings, psm), .choices = psms,
     .help = "the pixel format, which outranks --bpp"},
    {"clut", OPTION_CHOICE, offsetof(GsSettings, palette_psm), .choices = cluts,
     .help = "bits a palette entry (default: 32)"},
    IMAGE_COLOUR_OPTIONS(0),
    IMAGE_SOURCE_OPTIONS(0, KILN_GS_MAX_SIDE),
    {"index", OPTION_INTEGER, offsetof(GsSettings, index), "N",
     "which of a TIM2's pictures and palettes to take (default: 0)", 0, INT32_MAX},
    {"mipmaps", OPTION_FLAG, offsetof(GsSettings, mipmaps),
     .help = "add smaller levels, down to 8 pixels a side"},
    {"levels", OPTION_INTEGER, offsetof(GsSettings, levels), "N",
     "exactly so many levels, the full size included", 1, KILN_GS_MAX_LEVELS},
    {"filter", OPTION_CHOICE, offsetof(GsSettings, filter), .choices = filters,
     .help = "how the GS samples it (default: nearest)"},
    {"lod-bias", OPTION_NUMBER, offsetof(GsSettings, lod_bias), "K",
     "added to the mipmap level that the GS works out (default: 0)", -128, 127},
    {"swizzle", OPTION_FLAG, offsetof(GsSettings, swizzle),
     .help = "send --psm 4 and 8 as the wider pixels that land on the same bits"},
    {"at", OPTION_INTEGER, offsetof(GsSettings, at), "BLOCK",
     "where it starts in GS memory, in 256-byte blocks (default: the top)", 0, KILN_GS_BLOCKS - 1,
     .command_line_only = true},
    {"raw", OPTION_FLAG, offsetof(GsSettings, raw), .help = "write the GIF data with no header",
     .command_line_only = true},
    {0},
};
