// The PlayStation, for `kiln build`.
#include "converters/ps1/target.h"

#include "converters/common/linking/program_extent.h"
#include "converters/ps1/vram_memory.h"
#include "formats/ps1_memory.h"
#include "formats/psexe.h"
#include "formats/vag.h"

extern const Tool tim_tool, sheet_tool, tmd_tool, vag_tool, vab_tool, xa_tool, seq_tool, str_tool,
    icon_tool;
extern const Tool finished_tim_tool, finished_vag_tool, finished_vab_tool, finished_seq_tool,
    finished_tmd_tool, finished_stream_tool;
extern const Tool level_tool, actor_tool;
extern const Lowering tim_lowering, polygon_lowering;
extern const Medium cd_medium, psexe_medium;

const Recipe ps1_recipes[] = {
    {.from = "image",
     .tool = &tim_tool,
     .extension = "tim",
     .lowering = &tim_lowering,
     .sharing = SHARE_RUN},
    {.from = "sheet", .tool = &sheet_tool, .extension = "tim", .lowering = &tim_lowering},
    {.from = "model", .tool = &tmd_tool, .extension = "tmd", .lowering = &polygon_lowering},
    {.from = "model", .as = "level", .tool = &level_tool, .extension = "klv"},
    {.from = "model",
     .as = "actor",
     .tool = &actor_tool,
     .extension = "kac",
     .lowering = &polygon_lowering},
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
    {.from = "tim", .tool = &finished_tim_tool, .finished = true},
    {.from = "vag", .tool = &finished_vag_tool, .finished = true},
    {.from = "vab", .tool = &finished_vab_tool, .extension = "vab", .finished = true},
    {.from = "seq", .tool = &finished_seq_tool, .finished = true},
    {.from = "tmd", .tool = &finished_tmd_tool, .finished = true},
    {.from = "stream", .tool = &finished_stream_tool, .finished = true},
    {.from = "video", .tool = &str_tool, .extension = "str"},
    {.from = "image", .as = "icon", .tool = &icon_tool, .extension = "icn"},
    {.from = "image",
     .as = "film",
     .tool = &str_tool,
     .extension = "str",
     .sharing = SHARE_FOLDER,
     .gathers = true},
    {.from = "image", .as = "bs", .tool = &str_tool, .extension = "bs"},
    COPY_RECIPE,
    {0},
};

uint32_t ps1_pitch(uint32_t rate) {
    return kiln_vag_pitch(rate, KILN_VAG_PS1_CLOCK);
}

void ps1_add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    const unsigned sound_bytes = (unsigned)machine->capacity[MEMORY_SOUND];
    if (machine->reverb_bytes)
        LIST_PUSH(arena, defaults,
                  (TargetDefault){"budget", text_format(arena, "%u", sound_bytes)});
}

static bool free_ram(Job *job, const Machine *machine, const char *path, FreeRam *free) {
    (void)machine;
    ProgramExtent program = {0};
    if (path && !program_measure(job, path, &program))
        return false;
    const uint64_t end = KILN_MAX(program.end, KILN_PSEXE_KERNEL_BYTES + program.stored);
    const uint64_t taken = end + KILN_PS1_STACK_BYTES + KILN_PS1_FRAMES_BYTES;
    free->bytes = KILN_PSEXE_RAM_BYTES - KILN_MIN(taken, (uint64_t)KILN_PSEXE_RAM_BYTES);
    // A game may have no frames of Kiln's, or may load its scenes into a static buffer.
    free->at_most = KILN_MAX(KILN_PSEXE_RAM_BYTES - KILN_MIN(end, (uint64_t)KILN_PSEXE_RAM_BYTES),
                             program.zeroed);
    free->account = text_format(
        job->arena, "the program takes %s, its stack %s and its two frames %s",
        text_size(job->arena, end - KILN_PSEXE_KERNEL_BYTES),
        text_size(job->arena, KILN_PS1_STACK_BYTES), text_size(job->arena, KILN_PS1_FRAMES_BYTES));
    return true;
}

const Target ps1_target = {
    .name = "ps1",
    .screen = {320, 240},
    .ram_bytes = 1600 << 10,
    .sound_start = PS1_SOUND_START,
    .sound_size = PS1_SOUND_SIZE,
    .pitch = ps1_pitch,
    .memories =
        {
            [MEMORY_VIDEO] = VRAM_MEMORY,
            [MEMORY_SOUND] = SOUND_RAM,
            [MEMORY_MAIN] = {.name = "main RAM"},
        },
    .packet_bytes = KILN_PS1_PACKET_BYTES,
    .recipes = ps1_recipes,
    .staging = &ps1_staging,
    .medium = &cd_medium,
    .program_medium = &psexe_medium,
    .free_ram = free_ram,
    .reserve_screen = vram_memory_reserve_screen,
    .add_defaults = ps1_add_defaults,
    .define = vram_memory_define,
};
