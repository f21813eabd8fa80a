// The GP2X, for `kiln build`.
#include "converters/common/linking/target.h"

#include "converters/common/mixer_recipes.h"
#include "formats/bitmap.h"

extern const Tool bitmap_tool, bitmap_sheet_tool;
extern const SceneSharing gp2x_scene_palette;

static LoweredOption next_format(const LoweringState *state) {
    return (LoweredOption){lowering_next_depth(state) == 8 ? "format" : NULL, KILN_BITMAP_PAL8};
}

static const Lowering bitmap_lowering = {.memory = MEMORY_MAIN, .next = next_format};

static const Recipe recipes[] = {
    {.from = "image",
     .tool = &bitmap_tool,
     .extension = "kbm",
     .lowering = &bitmap_lowering,
     .scene_sharing = &gp2x_scene_palette,
     .sharing = SHARE_RUN},
    {.from = "sheet",
     .tool = &bitmap_sheet_tool,
     .extension = "kbm",
     .lowering = &bitmap_lowering,
     .scene_sharing = &gp2x_scene_palette},
    MIXER_RECIPES,
    COPY_RECIPE,
    {0},
};

static void add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    (void)machine;
    LIST_PUSH(arena, defaults, MIXER_DEFAULT);
    LIST_PUSH(arena, defaults, (TargetDefault){"console", "gp2x"});
}

const Target gp2x_target = {
    .name = "gp2x",
    .screen = {320, 240},
    .ram_bytes = 24 << 20,
    .memories[MEMORY_MAIN] = {.name = "main RAM"},
    .recipes = recipes,
    .add_defaults = add_defaults,
};
