#include "converters/common/image_settings.h"

#include "converters/base/input.h"
#include "converters/reduce/image/resize.h"

static unsigned scale_side(unsigned side, int to, unsigned from) {
    return KILN_MAX((side * (unsigned)to + from / 2) / from, 1);
}

static bool resize(Job *job, const char *name, const int size[2], Image *image) {
    const unsigned width =
        size[0] ? (unsigned)size[0] : scale_side(image->width, size[1], image->height);
    const unsigned height =
        size[1] ? (unsigned)size[1] : scale_side(image->height, size[0], image->width);
    if (KILN_MAX(width, height) > IMAGE_SIDE_LIMIT)
        return job_fail(job, name, "would be resized to %ux%u, and the limit is %d a side", width,
                        height, IMAGE_SIDE_LIMIT);
    *image = image_resize(job->arena, image, width, height);
    return true;
}

bool image_prepare(Job *job, const char *name, const ImageSettings *settings, Image *image) {
    const bool by_index = settings->key_index != NO_KEY_INDEX;
    if (by_index && !image->palette)
        return job_fail(job, name,
                        "is not an indexed image, so --key-index cannot apply; try --key");
    if (by_index && (unsigned)settings->key_index >= image->palette->count)
        return job_fail(job, name, "has palette entries 0 to %u, and no %d for --key-index",
                        image->palette->count - 1, settings->key_index);
    if (by_index || settings->key.given || settings->alpha_cut)
        *image = image_crop(job->arena, image, 0, 0, image->width, image->height);
    if (by_index)
        image_clear_index(image, (unsigned)settings->key_index);
    if (settings->key.given)
        image_clear_colour(image, settings->key.colour);
    if ((settings->size[0] || settings->size[1]) && !resize(job, name, settings->size, image))
        return false;
    if (settings->alpha_cut)
        image_cut_alpha(image, (unsigned)settings->alpha_cut);
    return true;
}

bool image_fixed_palette(Job *job, KilnBytes file, const ImageSettings *settings,
                         const ColourSpace *space, Palette *palette) {
    Image image;
    if (!image_decode(job, settings->palette, file, &image))
        return false;
    if (settings->key.given)
        image_clear_colour(&image, settings->key.colour);
    if (image.palette && settings->key_index != NO_KEY_INDEX)
        image_clear_index(&image, (unsigned)settings->key_index);

    if (image.palette) {
        *palette = *image.palette;
    } else if (image_area(&image) <= PALETTE_LIMIT) {
        for (palette->count = 0; palette->count < image_area(&image); palette->count++)
            palette->colours[palette->count] = image.pixels[palette->count];
    } else if (colours_needed(&image, 1, space) <= PALETTE_LIMIT) {
        const QuantiseSettings all = {.space = *space, .colours = PALETTE_LIMIT};
        *palette = quantise(job->arena, &image, 1, &all).palette;
    } else {
        return job_fail(job, settings->palette, "has over 256 colours, too many for a palette");
    }
    for (unsigned i = 0; i < palette->count; i++)
        palette->colours[i] = colour_snap(space, palette->colours[i]);
    return true;
}

static const char *kind_of_alpha(uint8_t alpha) {
    if (!alpha)
        return "clear";
    return alpha < 255 ? "semi-transparent" : "solid";
}

bool image_suits_palette(Job *job, const char *name, const Image *image, const ColourSpace *space,
                         const Palette *palette, const char *called) {
    Snapper snapper;
    snapper_init(&snapper, space);
    bool offered[256] = {0};
    for (unsigned i = 0; i < palette->count; i++)
        offered[palette->colours[i].a] = true;
    for (size_t i = 0; i < image_area(image); i++) {
        const uint8_t alpha = snapper.a[image->pixels[i].a];
        // Graded alpha is matched like a colour, so only a hole needs an entry of its own.
        if (!offered[alpha] && (space->alpha != ALPHA_GRADED || !alpha))
            return job_fail(job, name,
                            "has %s pixels, but the palette %s has no such entry; add one",
                            kind_of_alpha(alpha), called);
    }
    return true;
}

bool image_quantise(Job *job, const char *name, const Image *images, size_t count,
                    const ImageSettings *settings, QuantiseSettings wanted, Quantised *result) {
    Palette fixed;
    if (settings->palette) {
        KilnBytes file;
        if (!input_bytes(job, settings->palette, &file) ||
            !image_fixed_palette(job, file, settings, &wanted.space, &fixed))
            return false;
        if (fixed.count > wanted.colours)
            return job_fail(job, settings->palette,
                            "has %u palette entries, and this format holds %u", fixed.count,
                            wanted.colours);
        for (size_t i = 0; i < count; i++)
            if (!image_suits_palette(job, name, &images[i], &wanted.space, &fixed,
                                     settings->palette))
                return false;
        wanted.fixed = &fixed;
    }
    *result = quantise(job->arena, images, count, &wanted);
    return true;
}
