#include "converters/ps1/model/finished_texture.h"

#include "converters/base/input.h"
#include "converters/base/path.h"

static bool asks_for_change(const TextureSettings *settings) {
    const TimSettings *tim = &settings->tim;
    return tim->at[0] != TIM_UNSET || tim->clut_at[0] != TIM_UNSET || tim->image.bpp ||
           tim->semi != SEMI_NONE || settings->shaping.max_size;
}

static AxisLayout whole_axis(uint32_t size) {
    return (AxisLayout){
        .size = size, .period = 1, .band_count = 1, .bands = {{.length = size, .texels = size}}};
}

static bool take(Job *job, const char *path, TimFile *file, PlacedTexture *texture) {
    KilnBytes bytes;
    KilnTim *tim = &file->view;
    if (!path || !path_has_extension(path, "tim") || !input_bytes(job, path, &bytes) ||
        kiln_tim_view(bytes, tim) != KILN_OK || tim->mode > KILN_TIM_16BPP || !tim->pixels.data ||
        !kiln_tim_block_in_vram(&tim->pixels) || !kiln_tim_in_one_page(tim))
        return false;
    *file = (TimFile){.data = (uint8_t *)bytes.data,
                      .size = bytes.size,
                      .view = *tim,
                      .width = kiln_tim_width(tim),
                      .height = tim->pixels.height};
    *texture =
        (PlacedTexture){.layout = {.axes = {whole_axis(file->width), whole_axis(file->height)},
                                   .mode = tim->mode,
                                   .alpha = TEXTURE_BLENDED},
                        .x = tim->pixels.x,
                        .y = tim->pixels.y,
                        .clut_x = tim->clut.x,
                        .clut_y = tim->clut.y};
    return true;
}

bool textures_take_finished(Job *job, const ModelImages *images, const TextureSettings *settings,
                            TimFile *files, PlacedTexture *textures) {
    bool taken = !asks_for_change(settings);
    for (size_t i = 0; i < images->count && taken; i++)
        taken = images->items[i].use.alpha != TEXTURE_TRANSLUCENT &&
                take(job, images->items[i].path, &files[i], &textures[i]);
    return taken;
}
