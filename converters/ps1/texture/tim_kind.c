// TIMs as the linker sees them.
#include "converters/common/linking/kind.h"
#include "converters/ps1/texture/tim_convert.h"
#include "formats/ps1_memory.h"
#include "formats/tim.h"

static bool measure(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnTim tim;
    if (kiln_tim_view(bytes, &tim) != KILN_OK)
        return false;
    shape->width = shape->width ? shape->width : kiln_tim_width(&tim);
    shape->height = tim.pixels.height;
    shape->bpp = kiln_tim_bpp(tim.mode);
    shape->cells = tim.pixels.width;
    shape->clut_width = tim.clut.width;
    shape->clut_rows = tim.clut.height;
    shape->video_bytes = (uint32_t)kiln_tim_block_bytes(&tim.pixels);
    shape->kept_bytes = KILN_PS1_TEXTURE_BYTES;
    if (shape->finished) {
        shape->x = tim.pixels.x;
        shape->y = tim.pixels.y;
        shape->clut_x = tim.clut.x;
        shape->clut_y = tim.clut.y;
    }
    return true;
}

static void patch(const Asset *asset, uint8_t *bytes) {
    kiln_tim_move_pixels(bytes, asset->shape.size, asset->place.x, asset->place.y);
    kiln_tim_move_clut(bytes, asset->shape.size, asset->place.clut_x, asset->place.clut_y);
}

static void define(Macros *macros, const Asset *asset) {
    const AssetPlace *place = &asset->place;
    const KilnTim tim = {
        .mode = asset->shape.bpp == 24 ? KILN_TIM_24BPP : (KilnTimMode)(asset->shape.bpp / 8),
        .clut = {.x = place->clut_x, .y = place->clut_y},
        .pixels = {.x = place->x, .y = place->y},
    };
    define_number(macros, "_X", place->x);
    define_number(macros, "_Y", place->y);
    define_bits(macros, "_PAGE", kiln_tim_tpage(&tim, 0));
    define_bits(macros, "_CLUT", kiln_tim_clut(&tim, 0));
    define_number(macros, "_CLUT_X", place->clut_x);
    define_number(macros, "_CLUT_Y", place->clut_y);
    define_number(macros, "_U", kiln_tim_u(&tim));
    define_number(macros, "_V", kiln_tim_v(&tim));
}

// A game can load a splash screen over its frame buffers.
static bool set_apart(Job *job, const Machine *machine, const Asset *asset) {
    (void)machine;
    const AssetShape *shape = &asset->shape;
    if (shape->cells > KILN_VRAM_WIDTH || shape->height > KILN_VRAM_HEIGHT)
        return false;
    job_warn(job, asset->source,
             "has no room in VRAM beside the frame buffers, being %u by %u cells, so it is in "
             "no scene: load it over them, or give it a rule with \"resize\"",
             shape->cells, shape->height);
    return true;
}

static const char *excess(Arena *arena, const Asset *asset) {
    return text_format(arena,
                       "it is %u by %u cells, and VRAM is %d by %d; make it smaller, or give it a "
                       "rule with \"resize\" or \"skip\"",
                       asset->shape.cells, asset->shape.height, KILN_VRAM_WIDTH, KILN_VRAM_HEIGHT);
}

const AssetKind tim_kind = {
    .name = "tim",
    .measure = measure,
    .patch = patch,
    .define = define,
    .set_apart = set_apart,
    .excess = excess,
    .preview = preview_exported_picture,
};

static LoweredOption next_depth(const LoweringState *state) {
    const int bpp = lowering_next_depth(state);
    // Between 8 bits and plain 4 lie many palettes, which is what a "bpp" of 4 gives first.
    if (!bpp && state->shape->clut_rows > 1 && tim_may_group(state->settings))
        return (LoweredOption){"palettes", 1};
    return (LoweredOption){bpp ? "bpp" : NULL, bpp};
}

const Lowering tim_lowering = {.memory = MEMORY_VIDEO, .next = next_depth};
