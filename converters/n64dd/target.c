// The Nintendo 64DD, for `kiln build`.
#include "converters/common/linking/target.h"

#include "formats/bitmap.h"

extern const Tool bitmap_tool, bitmap_sheet_tool, pcm_tool;
extern const Medium dd_medium;

static LoweredOption next_format(const LoweringState *state) {
    const int bpp = lowering_next_depth(state);
    return (LoweredOption){bpp ? "format" : NULL, bpp == 8 ? KILN_BITMAP_CI8 : KILN_BITMAP_CI4};
}

static const Lowering bitmap_lowering = {.memory = MEMORY_MAIN, .next = next_format};

static const Recipe recipes[] = {
    {.from = "image",
     .tool = &bitmap_tool,
     .extension = "kbm",
     .lowering = &bitmap_lowering,
     .sharing = SHARE_RUN},
    {.from = "sheet", .tool = &bitmap_sheet_tool, .extension = "kbm", .lowering = &bitmap_lowering},
    {.from = "sound", .tool = &pcm_tool, .extension = "kpc", .lowering = &plain_rate_lowering},
    COPY_RECIPE,
    {0},
};

static void add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    (void)machine;
    LIST_PUSH(arena, defaults, (TargetDefault){"console", "n64"});
    LIST_PUSH(arena, defaults, (TargetDefault){"endian", "big"});
}

const Target n64dd_target = {
    .name = "n64dd",
    .screen = {320, 240},
    .ram_bytes = 6 << 20,
    .memories[MEMORY_MAIN] = {.name = "main RAM"},
    .recipes = recipes,
    .medium = &dd_medium,
    .add_defaults = add_defaults,
};
