// kiln level: a scene to a level and its TIMs.
#include "converters/ps1/level/level.h"
#include "converters/ps1/model/model_options.h"

#define FIELD(name) offsetof(LevelSettings, name)

static const Option options[] = {
    {"scale", OPTION_NUMBER, FIELD(model.scale), "N",
     "units for each of the source's (default: 512 a metre)", 1e-9, 1e9},
    MODEL_OPTIONS(FIELD(model)),
    {"brightness", OPTION_NUMBER, FIELD(brightness), "N", "multiply the light by N (default: 1)", 0,
     16},
    {"ambient", OPTION_NUMBER, FIELD(ambient), "N",
     "how bright it is where no lamp shines, from 0 to 1 (default: 0.3)", 0, 1},
    {"subdivide", OPTION_INTEGER, FIELD(model.subdivide), "N",
     "halve edges longer than N units, for finer light (default: about 2 m)", 32,
     LONGEST_LEVEL_EDGE},
    {"leave-out", OPTION_TEXT, FIELD(leave_out), "NAMES",
     "drop the nodes whose names match these patterns, parted by commas"},
    {"collision-only", OPTION_TEXT, FIELD(collision_only), "NAMES",
     "collide with these nodes, and do not draw them"},
    {"no-collision", OPTION_TEXT, FIELD(no_collision), "NAMES",
     "draw these nodes, and do not collide with them"},
    {"memory", OPTION_INTEGER, FIELD(memory), "KB", "refuse a level that is larger (default: 1600)",
     1, 65536},
    {"packet-bytes", OPTION_INTEGER, FIELD(packet_bytes), "N",
     "the game's packet area, to warn if a view will not fit it (default: 98304)", 1024, 4 << 20},
    TEXTURE_OPTIONS(FIELD(texture)),
    {0},
};

static bool scan(Job *job, const char *path, const void *settings, KilnBytes *scanned,
                 ModelImages *images) {
    return level_scan(job, path, settings, scanned, images);
}

static bool compile(Job *job, const Request *request, const void *settings, KilnBytes scanned,
                    const PlacedTexture *textures) {
    return level_compile(job, request, settings, scanned, textures);
}

static uint16_t move_texture(const void *textures, uint8_t *page, uint8_t *clut) {
    return texture_relocate(textures, page, clut);
}

static void relocate(uint8_t *file, size_t size, const PlacedTextures *textures) {
    KilnLevel level;
    if (kiln_level_open(&level, (KilnBytes){file, size}) == KILN_OK)
        kiln_mesh_move_textures(file + (level.batches - file),
                                kiln_level_count(&level, KILN_LEVEL_BATCHES) - KILN_MESH_PADDING,
                                move_texture, textures);
}

static const Stages stages = {
    .scan = scan,
    .compile = compile,
    .relocate = relocate,
    .textures = FIELD(texture),
};

static bool run(Job *job, const Request *request, const void *settings) {
    return stages_run(job, request, settings, &stages);
}

const Tool level_tool = {
    .name = "level",
    .operands = "IN -o OUT.klv",
    .summary = "Turns a glTF, OBJ, COLLADA or FBX scene into a level, with its TIMs beside it.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS,
    .options = options,
    .settings_size = sizeof(LevelSettings),
    .defaults = &(const LevelSettings){.model = {.all_packets = true, .keeps_borders = true},
                                       .texture = TEXTURE_DEFAULTS,
                                       .brightness = 1,
                                       .ambient = 0.3,
                                       .memory = 1600,
                                       .packet_bytes = 96 << 10},
    .run = run,
    .stages = &stages,
};
