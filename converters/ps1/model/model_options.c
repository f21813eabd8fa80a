#include "converters/ps1/model/model_options.h"

const Choice model_up_choices[] = {{"y", UP_Y}, {"z", UP_Z}, {0}};
const Choice model_lighting_choices[] = {
    {"auto", LIGHTING_AUTO}, {"on", LIGHTING_ON}, {"off", LIGHTING_OFF}, {0}};
const Choice model_shading_choices[] = {
    {"source", SHADING_SOURCE}, {"flat", SHADING_FLAT}, {"smooth", SHADING_SMOOTH}, {0}};
const Choice model_blend_choices[] = {
    {"half", 0}, {"add", 1}, {"subtract", 2}, {"quarter", 3}, {0}};

#define FIELD(name) offsetof(TmdSettings, name)

const Option tmd_options[] = {
    {"scale", OPTION_NUMBER, FIELD(model.scale), "N",
     "TMD units for each of the source's (default: 512 a metre)", 1e-9, 1e9},
    MODEL_OPTIONS(FIELD(model)),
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
    TEXTURE_OPTIONS(FIELD(texture)),
    {0},
};
