// The Nintendo 64DD, for `kiln build`.
#include "converters/common/linking/target.h"

#include "converters/common/bitmap_convert.h"
#include "converters/common/linking/program_extent.h"
#include "converters/common/mixer_recipes.h"
#include "formats/bitmap.h"
#include "formats/dd_system.h"

extern const Tool bitmap_tool, bitmap_sheet_tool;
extern const Medium dd_medium;

// A game blends with the I and IA formats' intensity or alpha, which a palette would not keep.
static LoweredOption next_format(const LoweringState *state) {
    const int format = ((const BitmapSettings *)state->settings)->format;
    const int bpp = lowering_next_depth(state);
    if (!bpp)
        return (LoweredOption){0};
    if (format == KILN_BITMAP_I8)
        return (LoweredOption){"format", KILN_BITMAP_I4};
    if (format == KILN_BITMAP_IA16 || format == KILN_BITMAP_IA8)
        return (LoweredOption){"format", bpp == 8 ? KILN_BITMAP_IA8 : KILN_BITMAP_IA4};
    return (LoweredOption){"format", bpp == 8 ? KILN_BITMAP_CI8 : KILN_BITMAP_CI4};
}

static const Lowering bitmap_lowering = {.memory = MEMORY_MAIN, .next = next_format};

static const Recipe recipes[] = {
    {.from = "image",
     .tool = &bitmap_tool,
     .extension = "kbm",
     .lowering = &bitmap_lowering,
     .sharing = SHARE_RUN},
    {.from = "sheet", .tool = &bitmap_sheet_tool, .extension = "kbm", .lowering = &bitmap_lowering},
    MIXER_RECIPES,
    COPY_RECIPE,
    {0},
};

static void add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    (void)machine;
    LIST_PUSH(arena, defaults, MIXER_DEFAULT);
    LIST_PUSH(arena, defaults, (TargetDefault){"console", "n64"});
    LIST_PUSH(arena, defaults, (TargetDefault){"endian", "big"});
}

// A scene's buffer is either among the program's zeroed data or in the RAM after it.
static bool free_ram(Job *job, const Machine *machine, const char *path, FreeRam *free) {
    ProgramExtent program = {0};
    if (path && !program_measure(job, path, &program))
        return false;
    const uint64_t end =
        KILN_MIN(KILN_MAX(program.end, program.stored), (uint64_t)KILN_DD_MEMORY_BYTES);
    const uint64_t after = KILN_DD_MEMORY_BYTES - end;
    // Frame buffers and the like that it does not declare must fit there too.
    free->bytes = KILN_MAX(KILN_MIN(after, machine->target->ram_bytes), program.zeroed);
    free->at_most = KILN_MAX(after, program.zeroed);
    free->account = text_format(job->arena, "the program takes %s", text_size(job->arena, end));
    return true;
}

const Target n64dd_target = {
    .name = "n64dd",
    .screen = {320, 240},
    .ram_bytes = 6 << 20,
    .memories[MEMORY_MAIN] = {.name = "main RAM"},
    .recipes = recipes,
    .medium = &dd_medium,
    .free_ram = free_ram,
    .add_defaults = add_defaults,
};
