// The settings of `kiln tmd`, which `kiln build` fills from the manifest and uses stage by stage.
#ifndef KILN_PS1_MODEL_MODEL_OPTIONS_H
#define KILN_PS1_MODEL_MODEL_OPTIONS_H

#include "converters/base/options.h"
#include "converters/ps1/model/model.h"
#include "converters/ps1/texture/tim_options.h"

typedef struct {
    ModelSettings model;
    TextureSettings texture;
} TmdSettings;

#define TMD_DEFAULTS                                                                               \
    { .texture = TEXTURE_DEFAULTS }

extern const Option tmd_options[];

// Rows that TMDs, levels and actors share. `base` is offsetof their ModelSettings or
// TextureSettings.
extern const Choice model_up_choices[], model_lighting_choices[], model_shading_choices[],
    model_blend_choices[];

// clang-format off
#define MODEL_OPTIONS(base)                                                                        \
    {"up", OPTION_CHOICE, (base) + offsetof(ModelSettings, up), .choices = model_up_choices,       \
     .help = "the axis that is up, if the file does not say (default: y)"},                        \
    {"lighting", OPTION_CHOICE, (base) + offsetof(ModelSettings, lighting),                        \
     .choices = model_lighting_choices,                                                            \
     .help = "whether polygons are lit (default: auto, by their material)"},                       \
    {"shading", OPTION_CHOICE, (base) + offsetof(ModelSettings, shading),                          \
     .choices = model_shading_choices,                                                             \
     .help = "keep the source's normals, or make new ones (default: source)"},                     \
    {"blend", OPTION_CHOICE, (base) + offsetof(ModelSettings, blend),                              \
     .choices = model_blend_choices,                                                               \
     .help = "how semi-transparent textures blend (default: half)"},                               \
    {"two-sided", OPTION_FLAG, (base) + offsetof(ModelSettings, two_sided),                        \
     .denial = (base) + offsetof(ModelSettings, one_sided),                                        \
     .help = "show every face from behind too; with =false, none (default: by its material)"},     \
    {"polygons", OPTION_INTEGER, (base) + offsetof(ModelSettings, polygons), "N",                  \
     .help = "reduce it to at most N triangles, a quad counting as two (default: keep them all)",  \
     .low = 4, .high = MODEL_POLYGON_LIMIT}

#define TEXTURE_OPTIONS(base)                                                                      \
    {"max-texture", OPTION_INTEGER, (base) + offsetof(TextureSettings, shaping.max_size), "N",     \
     .help = "shrink textures to at most N texels a side (default: 256)",                          \
     .low = TEXTURE_BAND_LIMIT, .high = KILN_PAGE_TEXELS},                                         \
    {"no-crop", OPTION_FLAG, (base) + offsetof(TextureSettings, shaping.no_crop),                  \
     .help = "keep the parts of an image that no face shows"},                                     \
    {"no-repeat", OPTION_FLAG, (base) + offsetof(TextureSettings, shaping.no_repeat),              \
     .help = "always cut tiled faces, and never store an image twice"},                            \
    TIM_COLOUR_OPTIONS((base) + offsetof(TextureSettings, tim)),                                   \
    {"at", OPTION_PAIR, (base) + offsetof(TextureSettings, tim.at), "X,Y",                         \
     .help = "where the first TIM goes in VRAM; others go right of and below it "                  \
             "(default: from 640,0)",                                                              \
     .high = KILN_VRAM_WIDTH - 1},                                                                 \
    {"clut-at", OPTION_PAIR, (base) + offsetof(TextureSettings, tim.clut_at), "X,Y",               \
     .help = "where the first palette goes; others go beneath it (default: among the TIMs)",       \
     .high = KILN_VRAM_WIDTH - 1}
// clang-format on

#endif
