#include "converters/ps1/model/texture.h"

#include <string.h>

#include "converters/ps1/model/texture_regions.h"
#include "converters/ps1/texture/tim_back_end.h"
#include "converters/reduce/image/alpha.h"
#include "converters/reduce/image/resize.h"

static Image blank_like(Arena *arena, const Image *image, unsigned width, unsigned height) {
    Image blank = image_new(arena, width, height);
    if (image->indices) {
        blank.indices = ARENA_NEW(arena, uint8_t, image_area(&blank));
        blank.palette = arena_copy(arena, image->palette, sizeof *image->palette);
    }
    return blank;
}

// The pixels where two bands cross, going on into further copies.
static Image gather(Arena *arena, const Image *image, const TextureBand *across,
                    const TextureBand *down) {
    const Image part = blank_like(arena, image, across->length, down->length);
    for (size_t y = 0; y < part.height; y++) {
        const size_t row = (down->from + y) % image->height * image->width;
        for (size_t x = 0, run; x < part.width; x += run) {
            const size_t column = (across->from + x) % image->width, to = y * part.width + x;
            run = KILN_MIN(part.width - x, image->width - column);
            memcpy(&part.pixels[to], &image->pixels[row + column], run * sizeof(Rgba));
            if (part.indices)
                memcpy(&part.indices[to], &image->indices[row + column], run);
        }
    }
    return part;
}

static void make_solid(const Image *image) {
    for (size_t i = 0; i < image_area(image); i++)
        image->pixels[i].a = 255;
    for (unsigned i = 0; image->palette && i < image->palette->count; i++)
        image->palette->colours[i].a = 255;
}

static bool is_partial(Rgba pixel) {
    const ColourSpace space = {.bits = {5, 5, 5}, .alpha = ALPHA_THREE_WAY};
    return pixel.a != 255 && colour_snap(&space, pixel).a == ALPHA_BLENDED;
}

// Whether there is partial alpha other than along the smoothed edges of holes.
static bool has_glass(const Image *image) {
    const size_t width = image->width, height = image->height;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            const Rgba *at = &image->pixels[y * width + x];
            if (is_partial(*at) && (x == 0 || is_partial(at[-1])) &&
                (x + 1 == width || is_partial(at[1])) && (y == 0 || is_partial(*(at - width))) &&
                (y + 1 == height || is_partial(at[width])))
                return true;
        }
    }
    return false;
}

// Copies the layout's bands into `arranged`, and gives whether any of them holds glass.
static bool fill(Arena *arena, const Image *image, const TextureLayout *layout, bool seek_glass,
                 Image *arranged) {
    const AxisLayout *columns = &layout->axes[0], *rows = &layout->axes[1];
    bool glass = false;
    for (const TextureBand *down = rows->bands; down < rows->bands + rows->band_count; down++) {
        for (const TextureBand *across = columns->bands;
             across < columns->bands + columns->band_count; across++) {
            Image part = gather(arena, image, across, down);
            glass = glass || (seek_glass && has_glass(&part));
            const bool shrinks = across->texels != across->length || down->texels != down->length;
            const Image sized =
                shrinks ? image_resize(arena, &part, across->texels, down->texels) : part;
            image_paste(arranged, &sized, across->at, down->at);
            image_release(arena, &part);
        }
    }
    return glass;
}

bool texture_arrange(Job *job, TextureSource *source, const TimSettings *settings,
                     TextureLayout *layout) {
    const TextureUse *use = source->use;
    Image image = source->image;
    if (use && use->alpha == TEXTURE_SOLID)
        make_solid(&image);
    // Keys become alpha first, since shrinking would smear them into their neighbours.
    if (!image_prepare(job, source->name, &settings->image, &image))
        return false;
    if (image.pixels != source->image.pixels)
        image_release(job->arena, &source->image);
    source->image = image;
    *layout = use ? texture_lay_out(&image, use, &source->shaping) : (TextureLayout){0};
    bool glass = false;
    if (use) {
        source->image = blank_like(job->arena, &image, axis_texels(&layout->axes[0]),
                                   axis_texels(&layout->axes[1]));
        glass = fill(job->arena, &image, layout, use->alpha == TEXTURE_BLENDED, &source->image);
        image_release(job->arena, &image);
    }
    if ((use && use->alpha == TEXTURE_TRANSLUCENT) || settings->semi == SEMI_ALL)
        layout->alpha = TEXTURE_TRANSLUCENT;
    else if (glass || settings->semi == SEMI_ALPHA)
        layout->alpha = TEXTURE_BLENDED;
    else
        layout->alpha = image_is_opaque(&source->image) ? TEXTURE_SOLID : TEXTURE_CUT_OUT;
    return true;
}

bool texture_convert(Job *job, TextureSource *sources, size_t count, const TimSettings *settings,
                     Effort effort, bool measure, TimFile *files, TextureLayout *layouts) {
    ImagePage *arranged = ARENA_NEW(job->arena, ImagePage, count);
    uint32_t alpha = TEXTURE_CUT_OUT;
    for (size_t i = 0; i < count; i++) {
        if (sources[i].use && settings->image.bpp == 24)
            return job_fail(job, sources[i].name,
                            "is a model's texture, and the GPU cannot draw one of 24 bits; use 16");
        if (!texture_arrange(job, &sources[i], settings, &layouts[i]))
            return false;
        arranged[i] = (ImagePage){.name = sources[i].name,
                                  .image = sources[i].image,
                                  .expendable = true,
                                  .prepared = true};
        alpha = KILN_MAX(alpha, layouts[i].alpha);
    }
    TimSettings tim = *settings;
    static const SemiTransparency semis[] = {[TEXTURE_CUT_OUT] = SEMI_NONE,
                                             [TEXTURE_BLENDED] = SEMI_ALPHA,
                                             [TEXTURE_TRANSLUCENT] = SEMI_ALL};
    tim.semi = semis[alpha];
    tim.at[0] = tim.at[1] = tim.clut_at[0] = tim.clut_at[1] = TIM_UNSET;
    for (size_t i = 0; i < count; i++)
        warn_of_soft_alpha(job, sources[i].name, &sources[i].image, &tim, &tim_back_end);
    TextureRegions *regions = NULL;
    if (count == 1 && sources->use && tim_may_group(&tim)) {
        regions = texture_find_regions(job->arena, sources->use, layouts);
        arranged->regions = &regions->regions;
    }
    if (!tim_convert(job, arranged, count, &tim, effort, measure, files))
        return false;
    if (regions)
        texture_note_palettes(regions, layouts);
    for (size_t i = 0; i < count; i++) {
        layouts[i].mode = files[i].view.mode;
        // Once every texel of the palette can blend, glass cannot be told from the rest.
        if (layouts[i].alpha == TEXTURE_BLENDED)
            layouts[i].alpha = alpha;
    }
    return true;
}
