// The tools of stages.h, as `kiln build` runs them.
#include "converters/common/linking/staging.h"

#include "converters/ps1/model/stages.h"

static bool scan(Job *job, const Tool *tool, const char *path, const void *settings,
                 KilnBytes *scanned, NeededImages *needed) {
    ModelImages images;
    if (!tool->stages->scan(job, path, settings, scanned, &images))
        return false;
    for (const ModelImage *image = images.items; image < images.items + images.count; image++)
        LIST_PUSH(job->arena, needed,
                  (NeededImage){.path = image->path,
                                .embedded = image->embedded,
                                .name = image->name,
                                .use = &image->use});
    return true;
}

static void merge(void *use, const void *other) {
    texture_merge(use, other);
}

// Field by field, since the padding is hashed too.
static void shape(const Tool *tool, const void *settings, bool whole, void *result) {
    const TextureShaping *given = &stages_texture_settings(tool->stages, settings)->shaping;
    TextureShaping *shaping = result;
    shaping->max_size = given->max_size;
    shaping->no_crop = given->no_crop || whole;
    shaping->no_repeat = given->no_repeat;
}

static TextureSource source_of(const TextureOrder *order) {
    TextureSource source = {.name = order->name, .image = order->image, .use = order->use};
    if (order->use)
        source.shaping = *(const TextureShaping *)order->shaping;
    return source;
}

static bool arrange(Job *job, TextureOrder *order) {
    TextureSource source = source_of(order);
    TextureLayout layout;
    const bool arranged = texture_arrange(job, &source, &(TimSettings)TIM_DEFAULTS, &layout);
    order->image = source.image;
    return arranged;
}

static bool convert(Job *job, const TextureOrder *orders, size_t count, const void *settings,
                    Effort effort, void *result) {
    TextureLayout *layouts = result;
    TextureSource *sources = ARENA_NEW(job->arena, TextureSource, count);
    for (size_t i = 0; i < count; i++)
        sources[i] = source_of(&orders[i]);
    TimFile *files = ARENA_NEW(job->arena, TimFile, count);
    if (!texture_convert(job, sources, count, settings, effort, true, files, layouts))
        return false;
    for (size_t i = 0; i < count; i++) {
        layouts[i].mode = KILN_TIM_4BPP; // relocate() puts it back
        if (!tim_output(job, orders[i].output, &files[i], settings))
            return false;
    }
    return true;
}

static bool compile(Job *job, const Tool *tool, const Request *request, const void *settings,
                    KilnBytes scanned, const void *layouts, size_t count) {
    PlacedTexture *textures = ARENA_NEW(job->arena, PlacedTexture, count);
    for (size_t i = 0; i < count; i++)
        textures[i] = texture_stand_in(((const TextureLayout *)layouts)[i], i);
    return tool->stages->compile(job, request, settings, scanned, textures);
}

static void relocate(Arena *arena, const Tool *tool, uint8_t *file, size_t size,
                     const Asset *const *textures, const void *layouts, size_t count) {
    PlacedTextures placed = {0};
    for (size_t i = 0; i < count; i++) {
        const AssetPlace *place = &textures[i]->place;
        PlacedTexture texture = {.layout = ((const TextureLayout *)layouts)[i],
                                 .x = place->x,
                                 .y = place->y,
                                 .clut_x = place->clut_x,
                                 .clut_y = place->clut_y};
        texture.layout.mode = textures[i]->shape.bpp / 8; // 4, 8 and 16 bits are modes 0, 1 and 2
        LIST_PUSH(arena, &placed, texture);
    }
    tool->stages->relocate(file, size, &placed);
}

const Staging ps1_staging = {
    .use_size = sizeof(TextureUse),
    .layout_size = sizeof(TextureLayout),
    .shaping_size = sizeof(TextureShaping),
    .scan = scan,
    .merge = merge,
    .shape = shape,
    .arrange = arrange,
    .convert = convert,
    .compile = compile,
    .relocate = relocate,
};
