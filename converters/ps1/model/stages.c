#include "converters/ps1/model/stages.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/pack/vram.h"
#include "converters/ps1/model/finished_texture.h"
#include "converters/ps1/model/texture_regions.h"

enum { CLUTS_A_ROW = KILN_VRAM_WIDTH / KILN_CLUT_STEP };

PlacedTexture texture_stand_in(TextureLayout layout, size_t index) {
    layout.mode = KILN_TIM_4BPP;
    layout.last_palette = 0;
    memset(layout.palettes, 0, sizeof layout.palettes);
    return (PlacedTexture){.layout = layout,
                           .clut_x = (uint16_t)(index % CLUTS_A_ROW * KILN_CLUT_STEP),
                           .clut_y = (uint16_t)(index / CLUTS_A_ROW)};
}

uint16_t texture_relocate(const PlacedTextures *textures, uint8_t *page, uint8_t *clut) {
    const PlacedTexture *texture = &textures->items[kiln_le16(clut)];
    const KilnTim tim = {.mode = (KilnTimMode)texture->layout.mode,
                         .pixels = {.x = texture->x, .y = texture->y},
                         .clut = {.x = texture->clut_x, .y = texture->clut_y}};
    // A stand-in's page attribute is all zeros but for the blend mode.
    kiln_put_le16(page, kiln_le16(page) | kiln_tim_tpage(&tim, 0));
    // As in the GPU's packet, the first corner's u and v stand just before the palette attribute.
    const unsigned row = tim.mode == KILN_TIM_4BPP && texture->layout.last_palette
                             ? texture_palette_at(&texture->layout, clut[-2], clut[-1])
                             : 0;
    kiln_put_le16(clut, kiln_tim_palette_size(tim.mode) ? kiln_tim_clut(&tim, row) : 0);
    return (uint16_t)(kiln_tim_u(&tim) | kiln_tim_v(&tim) << 8);
}

// --- One source on its own

// Right of the frame buffers of any screen mode.
static const int usual_at[2] = {640, 0};

typedef struct {
    const char *name; // for messages
    TimFile tim;
} Converted;

static bool convert_image(Job *job, const char *path, const ModelImage *image,
                          const TextureSettings *settings, Effort effort, bool measure,
                          Converted *converted, TextureLayout *layout) {
    converted->name =
        image->path ? image->path : text_format(job->arena, "%s (its image %s)", path, image->name);
    TextureSource source = {.name = converted->name, .use = &image->use, settings->shaping};
    return (image->path ? image_load(job, image->path, &source.image)
                        : image_decode(job, source.name, image->embedded, &source.image)) &&
           texture_convert(job, &source, 1, &settings->tim, effort, measure, &converted->tim,
                           layout);
}

// Two blocks for each TIM: its pixels, and its palette, which is in no scene if it has none.
static VramBlock *blocks_for(Arena *arena, const Converted *converted, size_t count) {
    VramBlock *blocks = ARENA_NEW(arena, VramBlock, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const KilnTim *tim = &converted[i].tim.view;
        blocks[2 * i] = (VramBlock){.rect = {0, 0, tim->pixels.width, tim->pixels.height},
                                    .bpp = (int)kiln_tim_bpp(tim->mode),
                                    .scenes = scenes_only_first()};
        if (tim->clut.data)
            blocks[2 * i + 1] = (VramBlock){.rect = {0, 0, tim->clut.width, tim->clut.height},
                                            .scenes = scenes_only_first()};
    }
    return blocks;
}

static bool pin(Job *job, const char *name, VramBlock *block, int x, int y) {
    block->rect.x = x;
    block->rect.y = y;
    block->pinned = true;
    if (vram_legal(block))
        return true;
    return block->bpp ? job_fail(job, name,
                                 "at %d,%d would leave its texture page; give --at an x that is a "
                                 "multiple of 64 and a y of 0 or 256",
                                 x, y)
                      : job_fail(job, name,
                                 "cannot have its palette at %d,%d; give --clut-at an x that is a "
                                 "multiple of 16, with room for %d entries",
                                 x, y, block->rect.width);
}

// --at is the first TIM's place, and the rest go right of and below it. --clut-at is the first
// palette's, and the rest go in the rows beneath.
static bool pin_blocks(Job *job, const Converted *converted, size_t count, const TimSettings *tim,
                       VramBlock *blocks) {
    if (tim->at[0] != TIM_UNSET && !pin(job, converted[0].name, &blocks[0], tim->at[0], tim->at[1]))
        return false;
    int row = tim->clut_at[1];
    for (size_t i = 0; i < count && tim->clut_at[0] != TIM_UNSET; i++) {
        VramBlock *clut = &blocks[2 * i + 1];
        if (clut->scenes.count && !pin(job, converted[i].name, clut, tim->clut_at[0], row))
            return false;
        if (clut->pinned && blocks[0].pinned && vram_overlap(clut->rect, blocks[0].rect))
            return job_fail(job, converted[i].name,
                            "would have its palette on top of texels; move --clut-at or --at");
        row += clut->rect.height;
    }
    return true;
}

static bool pack(Job *job, const char *path, const TimSettings *tim, VramBlock *blocks,
                 size_t count) {
    const bool given = tim->at[0] != TIM_UNSET;
    const int *at = given ? tim->at : usual_at;
    VramRects reserved = {0};
    LIST_PUSH(job->arena, &reserved, (VramRect){0, 0, at[0], VRAM_HEIGHT});
    LIST_PUSH(job->arena, &reserved, (VramRect){0, 0, VRAM_WIDTH, at[1]});
    if (vram_pack(job->arena, &reserved, blocks, count, 1, VRAM_ALL_TRIES))
        return true;
    if (!given) {
        reserved.count = 0;
        vram_reserve_screen(job->arena, &reserved, 320, 240);
        if (vram_pack(job->arena, &reserved, blocks, count, 1, VRAM_ALL_TRIES)) {
            job_note(job, path,
                     "its textures fit only beside frame buffers no larger than 320x240");
            return true;
        }
    }
    int64_t cells = 0;
    for (size_t i = 0; i < count; i++)
        cells += blocks[i].rect.width * blocks[i].rect.height;
    return job_fail(job, path,
                    "its textures take %s, and do not fit in the %s of VRAM that is free; try "
                    "--bpp 4 or a smaller --max-texture",
                    text_size(job->arena, 2 * (uint64_t)cells),
                    text_size(job->arena, 2 * (uint64_t)vram_free_cells(job->arena, &reserved)));
}

static bool place(Job *job, const char *path, Converted *converted, size_t count,
                  const TimSettings *settings, PlacedTexture *textures) {
    VramBlock *blocks = blocks_for(job->arena, converted, count);
    if (!pin_blocks(job, converted, count, settings, blocks) ||
        !pack(job, path, settings, blocks, 2 * count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const VramRect *pixels = &blocks[2 * i].rect, *clut = &blocks[2 * i + 1].rect;
        PlacedTexture *texture = &textures[i];
        *texture = (PlacedTexture){.layout = texture->layout,
                                   .x = (uint16_t)pixels->x,
                                   .y = (uint16_t)pixels->y,
                                   .clut_x = (uint16_t)clut->x,
                                   .clut_y = (uint16_t)clut->y};
        TimFile *tim = &converted[i].tim;
        kiln_tim_move_pixels(tim->data, tim->size, texture->x, texture->y);
        kiln_tim_move_clut(tim->data, tim->size, texture->clut_x, texture->clut_y);
        kiln_tim_view((KilnBytes){tim->data, tim->size}, &tim->view);
    }
    return true;
}

static void note_shrinking(Job *job, const Converted *converted, const TextureLayout *layout) {
    unsigned used[2] = {0};
    for (int axis = 0; axis < 2; axis++)
        for (uint32_t i = 0; i < layout->axes[axis].band_count; i++)
            used[axis] += layout->axes[axis].bands[i].length;
    if (used[0] > converted->tim.width || used[1] > converted->tim.height)
        job_note(job, converted->name, "the %ux%u pixels in use are shrunk to %ux%u", used[0],
                 used[1], converted->tim.width, converted->tim.height);
}

// Keeps the products in memory, since the first has yet to be patched.
static bool compile_and_relocate(Job *job, const Request *request, const void *settings,
                                 const Stages *stages, KilnBytes scanned,
                                 const PlacedTextures *textures) {
    PlacedTexture *stand_ins = ARENA_NEW(job->arena, PlacedTexture, textures->count);
    for (size_t i = 0; i < textures->count; i++)
        stand_ins[i] = texture_stand_in(textures->items[i].layout, i);
    const size_t first = job->outputs.count;
    const bool held = job->holds_outputs;
    job->holds_outputs = true;
    const bool compiled = stages->compile(job, request, settings, scanned, stand_ins);
    job->holds_outputs = held;
    if (!compiled)
        return false;
    const KilnWriter *product = &job->outputs.items[first]->kept;
    stages->relocate(product->data, product->size, textures);
    for (size_t i = first; i < job->outputs.count; i++)
        if (!output_release(job, job->outputs.items[i]))
            return false;
    return true;
}

bool stages_run(Job *job, const Request *request, const void *settings, const Stages *stages) {
    const char *path = request->inputs.items[0];
    const TextureSettings *texture_settings = stages_texture_settings(stages, settings);
    KilnBytes scanned;
    ModelImages images;
    if (!stages->scan(job, path, settings, &scanned, &images))
        return false;
    if (images.count && strcmp(request->output, "-") == 0)
        return job_misuse(
            job, "%s has textures, whose TIMs go beside the output; give -o a file's name", path);
    Converted *converted = ARENA_NEW(job->arena, Converted, images.count);
    const PlacedTextures textures = {.items = ARENA_NEW(job->arena, PlacedTexture, images.count),
                                     .count = images.count};
    TimFile *tims = ARENA_NEW(job->arena, TimFile, images.count);
    const bool finished =
        textures_take_finished(job, &images, texture_settings, tims, textures.items);
    for (size_t i = 0; i < images.count && finished; i++)
        converted[i] = (Converted){.name = images.items[i].path, .tim = tims[i]};
    for (size_t i = 0; i < images.count && !finished; i++)
        if (!convert_image(job, path, &images.items[i], texture_settings, request->effort,
                           request->measure, &converted[i], &textures.items[i].layout))
            return false;
    if (images.count && !finished &&
        !place(job, path, converted, images.count, &texture_settings->tim, textures.items))
        return false;
    if (!compile_and_relocate(job, request, settings, stages, scanned, &textures))
        return false;
    for (size_t i = 0; i < images.count; i++) {
        const char *ending = text_format(job->arena, "%s.tim", images.items[i].name);
        note_shrinking(job, &converted[i], &textures.items[i].layout);
        if (!tim_output(job, path_with_extension(job->arena, request->output, ending),
                        &converted[i].tim, &texture_settings->tim))
            return false;
    }
    return true;
}
