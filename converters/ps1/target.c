// The PlayStation, for `kiln build`.
#include "converters/common/linking/target.h"

#include "converters/ps1/vram_memory.h"
#include "formats/vag.h"

extern const Tool tim_tool, sheet_tool, tmd_tool, vag_tool, vab_tool, xa_tool, seq_tool;
extern const Lowering tim_lowering;
extern const Medium cd_medium;

static const Recipe recipes[] = {
    {.from = "image",
     .tool = &tim_tool,
     .extension = "tim",
     .lowering = &tim_lowering,
     .sharing = SHARE_RUN},
    {.from = "sheet", .tool = &sheet_tool, .extension = "tim", .lowering = &tim_lowering},
    {.from = "model", .tool = &tmd_tool, .extension = "tmd"},
    {.from = "sound", .tool = &vag_tool, .extension = "vag", .lowering = &sample_rate_lowering},
    {.from = "sound",
     .as = "vab",
     .tool = &vab_tool,
     .extension = "vab",
     .lowering = &bank_rate_lowering,
     .sharing = SHARE_FILE},
    {.from = "sound", .as = "xa", .tool = &xa_tool, .extension = "xa", .sharing = SHARE_FILE},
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

static void add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    const unsigned sound_bytes = (unsigned)machine->capacity[MEMORY_SOUND];
    if (machine->reverb_bytes)
        LIST_PUSH(arena, defaults,
                  (TargetDefault){"budget", text_format(arena, "%u", sound_bytes)});
}

const Target ps1_target = {
    .name = "ps1",
    .screen = {320, 240},
    .ram_bytes = 1600 << 10,
    // Below lie the SPU's capture buffers (psx-spx, "SPU Memory layout") and one silent block.
    .sound_start = 0x1010,
    .sound_size = 512 << 10,
    .sound_clock = KILN_VAG_PS1_CLOCK,
    .memories =
        {
            [MEMORY_VIDEO] = {.name = "VRAM",
                              .pack = vram_memory_pack,
                              .add_pins = vram_memory_add_pins,
                              .map_size = {VRAM_WIDTH, VRAM_HEIGHT}},
            [MEMORY_SOUND] = SOUND_RAM,
            [MEMORY_MAIN] = {.name = "main RAM"},
        },
    .recipes = recipes,
    .medium = &cd_medium,
    .reserve_screen = vram_memory_reserve_screen,
    .add_defaults = add_defaults,
};
