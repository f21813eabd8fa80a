// kiln actor: a rigged model to an actor and its TIMs.
#include <stdlib.h>
#include <string.h>

#include "converters/ps1/actor/actor.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/ps1/model/model_options.h"
#include "converters/ps1/model/stages.h"

// "400@8,150@20": ever fewer triangles, from ever more metres.
static bool parse_details(const char *text, void *field) {
    LowerDetail *details = memset(field, 0, (KILN_DETAIL_LIMIT - 1) * sizeof(LowerDetail));
    LowerDetail earlier = {.triangles = MODEL_POLYGON_LIMIT};
    for (size_t i = 0; i < KILN_DETAIL_LIMIT - 1; i++) {
        char *end;
        const long triangles = strtol(text, &end, 10);
        const double distance = *end == '@' ? strtod(end + 1, &end) * KILN_METRE : 0;
        if (triangles < 4 || triangles >= earlier.triangles ||
            !(distance >= earlier.distance + 1 && distance <= UINT16_MAX))
            return false;
        earlier = (LowerDetail){(int)triangles, (int)distance};
        details[i] = earlier;
        if (*end != ',')
            return !*end;
        text = end + 1;
    }
    return false;
}

#define FIELD(name) offsetof(ActorSettings, name)

static const Option options[] = {
    {"parts", OPTION_TEXT, FIELD(parts), "PATTERNS",
     .help = "the meshes to keep, as in \"Body,Sword*\" or \"!*Shield\" (default: all)"},
    {"clips", OPTION_TEXT, FIELD(clips), "PATTERNS", .help = "the clips to keep (default: all)"},
    {"clips-from", OPTION_FILES, FIELD(clip_files), "FILE",
     .help = "also take the clips of a file that has the same skeleton; may be repeated"},
    {"joints", OPTION_TEXT, FIELD(joints), "PATTERNS",
     .help = "joints to keep for the game, even if they move nothing (default: none)"},
    {"error", OPTION_NUMBER, FIELD(error), "PERCENT",
     "how far a posed vertex may stray, as a share of the height (default: 0.25)", 0.1, 10},
    {"lods", OPTION_CUSTOM, FIELD(details), "N@METRES,...", .parse = parse_details,
     .help = "lower levels of detail: so many triangles from so far away (default: none)"},
    {"scale", OPTION_NUMBER, FIELD(model.scale), "N",
     "the game's units for each of the source's (default: 512 a metre)", 1e-9, 1e9},
    MODEL_OPTIONS(FIELD(model)),
    TEXTURE_OPTIONS(FIELD(texture)),
    {0},
};

static bool scan(Job *job, const char *path, const void *settings, KilnBytes *bytes,
                 ModelImages *images) {
    ScannedActor scanned;
    if (!actor_scan(job, path, settings, &scanned))
        return false;
    KilnWriter writer = arena_writer(job->arena);
    scanned_actor_write(&writer, &scanned);
    *bytes = kiln_written(&writer);
    *images = scanned.model.images;
    return true;
}

static bool compile(Job *job, const Request *request, const void *settings, KilnBytes bytes,
                    const PlacedTexture *textures) {
    const char *path = request->inputs.items[0];
    ScannedActor scanned;
    KilnBytes file;
    KilnActor actor;
    if (!scanned_actor_read(job, path, bytes, &scanned) ||
        !actor_compile(job, path, &scanned, settings, textures, &file) ||
        !actor_open(job, path, file, &actor))
        return false;
    Output *output = output_asset(job, request->output, KILN_ASSET_ACTOR, file);
    if (!output)
        return false;
    actor_describe(&actor, output->facts);
    warn_if_slow(job, path, actor.details[0].triangles, actor_milliseconds(&actor, 0),
                 "leave out spare parts with --parts");
    return true;
}

static uint16_t move_texture(const void *textures, uint8_t *page, uint8_t *clut) {
    return texture_relocate(textures, page, clut);
}

static void relocate(uint8_t *file, size_t size, const PlacedTextures *textures) {
    KilnActor actor;
    if (kiln_actor_open((KilnBytes){file, size}, &actor) == KILN_OK)
        kiln_mesh_move_textures(file + actor.meshes[0], size - KILN_MESH_PADDING - actor.meshes[0],
                                move_texture, textures);
}

static const Stages stages = {
    .scan = scan,
    .compile = compile,
    .relocate = relocate,
    .textures = offsetof(ActorSettings, texture),
};

static bool run(Job *job, const Request *request, const void *settings) {
    return stages_run(job, request, settings, &stages);
}

const Tool actor_tool = {
    .name = "actor",
    .operands = "IN -o OUT.kac",
    .summary = "Turns a rigged model and its clips into an actor, with its TIMs beside it.",
    .traits = TOOL_WRITES | TOOL_EFFORT,
    .options = options,
    .settings_size = sizeof(ActorSettings),
    .defaults = &(const ActorSettings){.texture = TEXTURE_DEFAULTS, .error = 0.25},
    .run = run,
    .stages = &stages,
};
