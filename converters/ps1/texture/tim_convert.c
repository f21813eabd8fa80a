#include "converters/ps1/texture/tim_convert.h"

#include <string.h>

#include "converters/ps1/texture/tim_palette.h"
#include "converters/ps1/texture/tim_place.h"
#include "converters/reduce/image/remap.h"

size_t tim_row_halfwords(KilnTimMode mode, size_t width) {
    // At 24 bits, two texels fill three halfwords.
    return mode == KILN_TIM_24BPP ? KILN_DIVIDE_UP(width, 2) * 3
                                  : KILN_DIVIDE_UP(width * kiln_tim_bpp(mode), 16);
}

static void pack_indices(const TimIndexed *indexed, const uint8_t *indices, size_t width,
                         uint8_t *row, size_t row_bytes) {
    const uint8_t padding = indexed->clear_index < indexed->colours ? (uint8_t)indexed->clear_index
                                                                    : indices[width - 1];
    if (indexed->mode == KILN_TIM_8BPP) {
        row[row_bytes - 1] = padding;
        memcpy(row, indices, width);
        return;
    }
    for (size_t i = 0; i < width / 2; i++)
        row[i] = (uint8_t)(indices[2 * i] | indices[2 * i + 1] << 4);
    for (size_t i = width / 2; i < row_bytes; i++)
        row[i] = (uint8_t)((2 * i < width ? indices[2 * i] : padding) | padding << 4);
}

// 24 bits have no clear texel, so clear pixels and padding are black.
static void pack_true_colour(const Rgba *pixels, size_t width, uint8_t *row) {
    for (size_t x = 0; x < width; x++)
        if (alpha_snap(ALPHA_CUT_OUT, pixels[x].a))
            memcpy(row + 3 * x, &pixels[x], 3);
}

static void pack_high_colour(const TimSettings *settings, const Rgba *pixels, size_t width,
                             const Snapper *snapper, uint8_t *row) {
    for (size_t x = 0; x < width; x++)
        kiln_put_le16(row + 2 * x, tim_texel(settings, snapper_snap(snapper, pixels[x])));
}

uint8_t *tim_start_file(Arena *arena, TimFile *file) {
    const KilnTim *tim = &file->view;
    file->size =
        KILN_TIM_HEADER_BYTES + KILN_TIM_BLOCK_HEADER_BYTES + kiln_tim_block_bytes(&tim->pixels) +
        (tim->clut.data ? KILN_TIM_BLOCK_HEADER_BYTES + kiln_tim_block_bytes(&tim->clut) : 0);
    file->data = ARENA_NEW(arena, uint8_t, file->size);
    kiln_tim_write(&(KilnWriter){.data = file->data, .capacity = file->size}, tim);
    kiln_tim_view((KilnBytes){file->data, file->size}, &file->view);
    return file->data + file->size - kiln_tim_block_bytes(&tim->pixels);
}

static void write_file(Arena *arena, const Image *image, const TimSettings *settings,
                       const TimIndexed *indexed, const uint8_t *indices, TimFile *file) {
    const KilnTimMode mode = file->view.mode;
    const ColourSpace space = tim_space(settings);
    Snapper snapper;
    snapper_init(&snapper, &space);
    Image dithered = {0};
    if (mode == KILN_TIM_16BPP && settings->image.dither)
        dithered = image_reduce(arena, image, &space, settings->image.dither);
    const Rgba *pixels = dithered.pixels ? dithered.pixels : image->pixels;

    const size_t width = image->width, row_bytes = 2 * (size_t)file->view.pixels.width;
    uint8_t *row = tim_start_file(arena, file);
    for (size_t y = 0; y < image->height; y++, row += row_bytes) {
        if (indices)
            pack_indices(indexed, indices + y * width, width, row, row_bytes);
        else if (mode == KILN_TIM_16BPP)
            pack_high_colour(settings, pixels + y * width, width, &snapper, row);
        else
            pack_true_colour(pixels + y * width, width, row);
    }
    image_release(arena, &dithered);
}

bool tim_check_settings(Job *job, const TimSettings *settings, size_t count) {
    if (settings->image.bpp > 8 && (settings->image.palette || settings->variants.count))
        return job_misuse(job, "--%s needs --bpp 4 or 8",
                          settings->image.palette ? "palette" : "variant");
    if (settings->variants.count && count > 1)
        return job_misuse(job, "--variant recolours one image, and %zu are given", count);
    if (settings->variants.count >= KILN_VRAM_HEIGHT)
        return job_misuse(job, "VRAM has rows for %d variants at most", KILN_VRAM_HEIGHT - 1);
    if (settings->like && (count > 1 || settings->image.bpp || settings->image.palette ||
                           settings->semi || settings->variants.count ||
                           settings->at[0] != TIM_UNSET || settings->clut_at[0] != TIM_UNSET))
        return job_misuse(job, "--like takes one image, and settles --bpp, --palette, --variant, "
                               "--semi, --at and --clut-at");
    if (settings->raw_palette && !settings->raw)
        return job_misuse(job, "--raw-palette needs --raw");
    return settings->image.bpp != 24 || !settings->semi ||
           job_misuse(job, "--semi needs --bpp 4, 8 or 16: 24 bits cannot blend");
}

// Over the texels that are ever shown.
static double grouped_psnr(Arena *arena, const Image *image, const ImageRegions *regions,
                           size_t page, const GroupedPalettes *grouped, const ColourSpace *space) {
    Image shown = image_new(arena, image->width, image->height);
    for (size_t i = 0; i < image_area(image); i++) {
        const uint32_t region = regions->labels[page][i];
        shown.pixels[i] =
            region == NO_REGION
                ? image->pixels[i]
                : grouped->palettes[regions->palettes[region]].colours[grouped->indices[page][i]];
    }
    const double psnr = image_psnr(image, &shown, space);
    image_release(arena, &shown);
    return psnr;
}

bool tim_convert(Job *job, const ImagePage *sources, size_t count, const TimSettings *settings,
                 Effort effort, bool measure, TimFile *files) {
    Arena *arena = job->arena;
    if (!tim_check_settings(job, settings, count))
        return false;
    Image *images = ARENA_NEW(arena, Image, count);
    for (size_t i = 0; i < count; i++) {
        Image original = images[i] = sources[i].image;
        if (!sources[i].prepared &&
            !image_prepare(job, sources[i].name, &settings->image, &images[i]))
            return false;
        if (sources[i].expendable && images[i].pixels != original.pixels)
            image_release(arena, &original);
    }
    TimIndexed indexed = {.mode = settings->image.bpp == 24 ? KILN_TIM_24BPP : KILN_TIM_16BPP};
    if (settings->image.bpp <= 8 &&
        !tim_index(job, sources, images, count, settings, effort, &indexed))
        return false;

    for (size_t i = 0; i < count; i++) {
        const KilnTimBlock pixels = {.width =
                                         (uint16_t)tim_row_halfwords(indexed.mode, images[i].width),
                                     .height = (uint16_t)images[i].height};
        files[i] = (TimFile){.view = {.kind = KILN_TIM_WHOLE,
                                      .mode = indexed.mode,
                                      .clut = indexed.clut,
                                      .pixels = pixels},
                             .width = images[i].width,
                             .height = images[i].height,
                             .colours = indexed.colours};
    }
    if (!tim_place(job, sources, settings, files, count))
        return false;

    const ColourSpace space = tim_space(settings);
    for (size_t i = 0; i < count; i++) {
        TimFile *file = &files[i];
        const uint8_t *indices = indexed.indices ? indexed.indices[i] : NULL;
        write_file(arena, &images[i], settings, &indexed, indices, file);
        if (measure && indexed.grouped)
            file->psnr =
                grouped_psnr(arena, &images[i], sources->regions, i, indexed.grouped, &space);
        arena_release(arena, indices);
        if (indices && !indexed.grouped && !settings->pad_with_edge &&
            indexed.clear_index == indexed.colours && kiln_tim_width(&file->view) != file->width)
            job_warn(job, sources[i].name,
                     "is padded from %u to %u texels wide with copies of its edge, since its "
                     "palette has no entry to spare for clear ones",
                     file->width, kiln_tim_width(&file->view));
        if (measure && !indexed.grouped) {
            Image shown = tim_to_image(arena, &file->view, 0, 255);
            file->psnr = image_psnr(&images[i], &shown, &space);
            image_release(arena, &shown);
        }
        if (sources[i].expendable || images[i].pixels != sources[i].image.pixels)
            image_release(arena, &images[i]);
    }
    return true;
}
