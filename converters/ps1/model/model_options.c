#include "converters/ps1/model/model_options.h"

#include "converters/ps1/texture/tim_options.h"

static const Choice up_choices[] = {{"y", UP_Y}, {"z", UP_Z}, {0}};
static const Choice lighting_choices[] = {
    {"auto", LIGHTING_AUTO}, {"on", LIGHTING_ON}, {"off", LIGHTING_OFF}, {0}};
static const Choice shading_choices[] = {
    {"source", SHADING_SOURCE}, {"flat", SHADING_FLAT}, {"smooth", SHADING_SMOOTH}, {0}};
static const Choice blend_choices[] = {
    {"half", 0}, {"add", 1}, {"subtract", 2}, {"quarter", 3}, {0}};

#define FIELD(name) offsetof(TmdSettings, name)

const Option tmd_options[] = {
    {"scale", OPTION_NUMBER, FIELD(model.scale), "N",
     "TMD units for each of the source's (default: 512 a metre)", 1e-9, 1e9},
    {"up", OPTION_CHOICE, FIELD(model.up), .choices = up_choices,
     .help = "the axis that is up, if the file does not say (default: y)"},
    {"lighting", OPTION_CHOICE, FIELD(model.lighting), .choices = lighting_choices,
     .help = "whether polygons are lit (default: auto, by their material)"},
    {"shading", OPTION_CHOICE, FIELD(model.shading), .choices = shading_choices,
     .help = "keep the source's normals, or make new ones (default: source)"},
    {"blend", OPTION_CHOICE, FIELD(model.blend), .choices = blend_choices,
     .help = "how semi-transparent textures blend (default: half)"},
    {"two-sided", OPTION_FLAG, FIELD(model.two_sided), .denial = FIELD(model.one_sided),
     .help = "show every face from behind too; with =false, none (default: by its material)"},
    {"subdivide", OPTION_INTEGER, FIELD(model.subdivide), "N",
     "halve edges longer than N TMD units (default: leave them)", 8, 131072},
    {"triangles", OPTION_FLAG, FIELD(model.triangles), .help = "write no quads"},
    {"all-packets", OPTION_FLAG, FIELD(model.all_packets),
     .help = "also write packets that the Net Yaroze library cannot draw"},
    {"join", OPTION_FLAG, FIELD(model.join), .help = "make one object of them all"},
    {"local", OPTION_FLAG, FIELD(model.local),
     .help = "count each object's vertices from its own pivot"},
    {"recentre", OPTION_FLAG, FIELD(model.recentre),
     .help = "move the middle of the model to the origin"},
    {"max-texture", OPTION_INTEGER, FIELD(texture.shaping.max_size), "N",
     "shrink textures to at most N texels a side (default: 256)", TEXTURE_BAND_LIMIT,
     KILN_PAGE_TEXELS},
    {"no-crop", OPTION_FLAG, FIELD(texture.shaping.no_crop),
     .help = "keep the parts of an image that no face shows"},
    {"no-repeat", OPTION_FLAG, FIELD(texture.shaping.no_repeat),
     .help = "always cut tiled faces, and never store an image twice"},
    TIM_COLOUR_OPTIONS(FIELD(texture.tim)),
    {"at", OPTION_PAIR, FIELD(texture.tim.at), "X,Y",
     "where the first TIM goes in VRAM; others go right of and below it (default: from 640,0)", 0,
     KILN_VRAM_WIDTH - 1},
    {"clut-at", OPTION_PAIR, FIELD(texture.tim.clut_at), "X,Y",
     "where the first palette goes; others go beneath it (default: among the TIMs)", 0,
     KILN_VRAM_WIDTH - 1},
    {0},
};
