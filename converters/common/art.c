#include "converters/common/art.h"

#include <math.h>

bool art_prepare(Job *job, const char *name, const ArtSettings *settings, Image *image) {
    TimSettings same = TIM_DEFAULTS;
    same.key = settings->key;
    same.size[0] = settings->size[0];
    same.size[1] = settings->size[1];
    return tim_prepare(job, name, &same, image);
}

bool art_has_alpha_under(const Image *image, unsigned limit) {
    uint8_t least = 255;
    for (size_t i = 0, area = image_area(image); i < area; i++)
        least = KILN_MIN(least, image->pixels[i].a);
    return least < limit;
}

static bool load_palette(Job *job, const ArtSettings *settings, QuantiseSettings *wanted) {
    Image image;
    if (!image_load(job, settings->palette, &image))
        return false;
    if (!image.palette)
        return job_fail(job, settings->palette, "has no palette; save it as an indexed PNG");
    if (image.palette->count > wanted->colours)
        return job_fail(job, settings->palette, "has %u palette entries, and this format holds %u",
                        image.palette->count, wanted->colours);
    if (settings->key.given)
        image_clear_colour(&image, settings->key.colour);
    wanted->fixed = image.palette;
    return true;
}

bool art_quantise(Job *job, const char *name, const Image *images, size_t count,
                  const ArtSettings *settings, QuantiseSettings wanted, Quantised *result) {
    if (settings->palette && !load_palette(job, settings, &wanted))
        return false;
    *result = quantise(job->arena, images, count, &wanted);
    if (!settings->palette || palette_find_clear(&result->palette) < result->palette.count)
        return true;
    for (size_t i = 0; i < count; i++)
        if (art_has_alpha_under(&images[i], wanted.space.alpha == ALPHA_GRADED ? 1 : 128))
            return job_fail(job, name,
                            "has clear pixels, but the palette %s has no clear entry; add one",
                            settings->palette);
    return true;
}

void art_add_psnr(Output *output, const Image *source, const Image *shown,
                  const ColourSpace *space) {
    output->quality.psnr = image_psnr(source, shown, space);
    cJSON_AddNumberToObject(output->facts, "psnr", round(output->quality.psnr * 1000) / 1000);
}
