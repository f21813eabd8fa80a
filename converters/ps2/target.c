// The PlayStation 2, for `kiln build`.
#include <string.h>

#include "converters/common/linking/program_extent.h"
#include "converters/ps2/texture/gs_kind.h"
#include "formats/vag.h"

extern const Tool gs_tool, gs_sheet_tool, vag_tool, finished_vag_tool, vag_stream_tool, vab_tool,
    seq_tool;
extern const Medium ps2_medium;

static const Recipe recipes[] = {
    {.from = "image", .tool = &gs_tool, .extension = "gsp", .lowering = &gs_lowering},
    {.from = "tim2", .tool = &gs_tool, .extension = "gsp", .lowering = &gs_lowering},
    {.from = "sheet", .tool = &gs_sheet_tool, .extension = "gsp", .lowering = &gs_lowering},
    {.from = "sound", .tool = &vag_tool, .extension = "vag", .lowering = &sample_rate_lowering},
    {.from = "vag", .tool = &finished_vag_tool, .finished = true},
    {.from = "sound",
     .as = "adp",
     .tool = &vag_tool,
     .extension = "adp",
     .lowering = &sample_rate_lowering},
    {.from = "sound", .as = "stream", .tool = &vag_stream_tool, .extension = "vag"},
    {.from = "instruments", .tool = &vab_tool, .extension = "vab", .lowering = &bank_rate_lowering},
    {.from = "song",
     .tool = &seq_tool,
     .extension = "seq",
     .lowering = &bank_budget_lowering,
     .sharing = SHARE_RUN,
     .shared_option = "bank",
     .shared_extension = "vab"},
    COPY_RECIPE,
    {0},
};

static bool reserve_screen(Arena *arena, Machine *machine) {
    (void)arena;
    machine->gs.width = (unsigned)machine->screen[0];
    machine->gs.height = (unsigned)machine->screen[1];
    const uint32_t taken = gs_screen_end(&machine->gs);
    if (taken > KILN_GS_BLOCKS)
        return false;
    machine->capacity[MEMORY_VIDEO] = (uint64_t)(KILN_GS_BLOCKS - taken) * KILN_GS_BLOCK_BYTES;
    return true;
}

static uint64_t texture_place(const Asset *asset, unsigned index) {
    return asset->shape.video_bytes ? place_number(index, asset->turn) : 0;
}

static void pack_gs(const Packing *packing) {
    const AssetUses uses = packing_gather(packing, texture_place);
    GsItem *items = ARENA_NEW(packing->arena, GsItem, uses.count);
    for (size_t i = 0; i < uses.count; i++)
        items[i] =
            (GsItem){.shape = asset_gs_shape(&packing->assets[uses.items[i].assets.items[0]].shape),
                     .scenes = use_scenes(&uses.items[i])};
    gs_place(packing->arena, &packing->machine->gs, items, uses.count, packing->scene_count);
    for (size_t i = 0; i < uses.count; i++) {
        for (size_t j = 0; j < uses.items[i].assets.count; j++)
            memcpy(packing->assets[uses.items[i].assets.items[j]].place.blocks, items[i].blocks,
                   sizeof items[i].blocks);
        if (!items[i].placed)
            packing_leave_out(packing, items[i].scenes, MEMORY_VIDEO,
                              (uint64_t)KILN_MAX(items[i].shortfall, 1) * KILN_GS_BLOCK_BYTES);
    }
}

// A game that embeds its scenes holds their archives, and a buffer to unpack them in, in its
// program. One that does not may have that buffer there too, or in the RAM that is left.
static bool free_ram(Job *job, const Machine *machine, const char *path, FreeRam *free) {
    enum { RAM_BYTES = 32 << 20, KERNEL_BYTES = 1 << 20 };
    (void)machine;
    ProgramExtent program = {.end = KERNEL_BYTES};
    if (path && !program_measure(job, path, &program))
        return false;
    if (program.end > RAM_BYTES)
        return job_fail(
            job, path,
            "needs %s of main RAM, and the PS2 has %s beside its kernel: %s of code and data, "
            "with every embedded scene, and %s of zeroed data; shrink the scenes, or "
            "set \"compress\": true",
            text_size(job->arena, program.end - KERNEL_BYTES),
            text_size(job->arena, RAM_BYTES - KERNEL_BYTES), text_size(job->arena, program.stored),
            text_size(job->arena, program.zeroed));
    free->bytes = free->at_most = KILN_MAX(RAM_BYTES - program.end, program.zeroed);
    return true;
}

static uint32_t pitch(uint32_t rate) {
    return kiln_vag_pitch(rate, KILN_VAG_PS2_CLOCK);
}

static void add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    (void)machine;
    LIST_PUSH(arena, defaults, (TargetDefault){"arithmetic", "pcsx2"});
}

static void define(Macros *macros, const Machine *machine) {
    const GsScreen *screen = &machine->gs;
    define_number(macros, "FIRST_FRAME_BLOCK", gs_screen_buffer(screen, 0));
    define_number(macros, "SECOND_FRAME_BLOCK", gs_screen_buffer(screen, 1));
    if (screen->depth_bits)
        define_number(macros, "DEPTH_BLOCK", gs_screen_buffer(screen, screen->frames));
}

const Target ps2_target = {
    .name = "ps2",
    .screen = {640, 448},
    .ram_bytes = 28 << 20,
    // Below lie the SPU2's own buffers and, by custom, one silent block.
    .sound_start = 0x5010,
    .sound_size = 2 << 20,
    .pitch = pitch,
    .memories =
        {
            // PSMT4HL and PSMT4HH each take an eighth of their words.
            [MEMORY_VIDEO] = {.name = "GS memory",
                              .pack = pack_gs,
                              .turns_need_one_shape = true,
                              .most_sharers = 8},
            [MEMORY_SOUND] = SOUND_RAM,
            [MEMORY_MAIN] = {.name = "main RAM"},
        },
    .recipes = recipes,
    .medium = &ps2_medium,
    .free_ram = free_ram,
    .reserve_screen = reserve_screen,
    .add_defaults = add_defaults,
    .define = define,
};
