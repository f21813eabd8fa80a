#include "converters/ps2/texture/gs_reduce.h"

#include <math.h>
#include <string.h>

#include "converters/ps2/texture/gs_image.h"
#include "converters/ps2/texture/tim2_image.h"
#include "converters/reduce/image/alpha.h"
#include "converters/reduce/image/remap.h"
#include "converters/reduce/image/resize.h"

enum {
    SMALLEST_MIPMAP = 8, // a side; a smaller level would still take a whole block
    FEWEST_COLOURS = 4,  // that the quantiser chooses
    FRINGE_COLOURS = 12, // kept back from a full palette, for clear texels under a filter
};

int gs_asked_psm(const GsSettings *settings) {
    static const uint8_t psms[] = {KILN_PSMT4, KILN_PSMT8, KILN_PSMCT16, KILN_PSMCT24,
                                   KILN_PSMCT32};
    for (size_t i = 0; settings->psm == GS_UNSET && i < KILN_COUNT(psms); i++)
        if (kiln_gs_layout(psms[i])->bits == settings->image.bpp)
            return psms[i];
    return settings->psm;
}

static bool is_resized(const GsSettings *settings) {
    return settings->image.size[0] || settings->image.size[1];
}

// A TIM2 keeps its formats and its own levels, unless the settings say otherwise.
static bool load_tim2(Job *job, KilnBytes file, GsSource *source) {
    GsSettings *settings = &source->settings;
    KilnGsTexture texture;
    unsigned count;
    uint64_t texa;
    if (!tim2_texture(job, source->path, file, (unsigned)KILN_MAX(settings->index, 0), &texture,
                      &texa, &count))
        return false;
    if (count > 1 && settings->index == GS_UNSET)
        job_warn(job, source->path,
                 "has %u pictures or palettes, and only the first is converted; --index picks one",
                 count);
    if (gs_asked_psm(settings) == GS_UNSET && !settings->image.palette)
        settings->psm = texture.shape.psm;
    if (settings->palette_psm == GS_UNSET)
        settings->palette_psm = texture.shape.palette_psm;
    const bool redrawn = is_resized(settings) || settings->image.key.given ||
                         settings->image.key_index != NO_KEY_INDEX || settings->image.alpha_cut;
    settings->mipmaps |= redrawn && texture.shape.levels > 1;
    source->level_count = redrawn ? 1 : texture.shape.levels;
    for (unsigned i = 0; i < source->level_count; i++)
        source->levels[i] = gs_texture_image(job->arena, &texture, i, texa);
    return true;
}

static bool size_allowed(Job *job, const char *path, unsigned width, unsigned height) {
    const unsigned side = KILN_MAX(width, height);
    return side <= KILN_GS_MAX_SIDE ||
           job_fail(job, path,
                    "is %ux%u pixels, %u more than the GS's limit of %d a side; try --resize %s",
                    width, height, side - KILN_GS_MAX_SIDE, KILN_GS_MAX_SIDE,
                    side == width ? "1024x0" : "0x1024");
}

// An image that is too large is refused from its header, before it takes any memory.
static bool load_image(Job *job, KilnBytes file, GsSource *source) {
    unsigned width, height;
    if (!is_resized(&source->settings) && image_stated_size(file, &width, &height) &&
        !size_allowed(job, source->path, width, height))
        return false;
    return image_decode(job, source->path, file, source->levels);
}

bool gs_load(Job *job, GsSource *source) {
    source->level_count = 1;
    KilnBytes file;
    Image *image = source->levels;
    return input_bytes(job, source->path, &file) &&
           (kiln_has_text(file, 0, KILN_TIM2_MAGIC) ? load_tim2 : load_image)(job, file, source) &&
           image_prepare(job, source->path, &source->settings.image, image) &&
           size_allowed(job, source->path, image->width, image->height);
}

// The GS halves coordinates from level to level, so an odd side would sample outside the next.
static bool can_halve(const Image *image) {
    return (image->width % 2 == 0 || image->width == 1) &&
           (image->height % 2 == 0 || image->height == 1);
}

static bool add_levels(Job *job, GsSource *source) {
    const GsSettings *settings = &source->settings;
    unsigned wanted = settings->mipmaps ? KILN_GS_MAX_LEVELS : source->level_count;
    if (settings->levels)
        wanted = (unsigned)settings->levels;
    for (source->level_count = KILN_MIN(source->level_count, wanted);
         source->level_count < wanted;) {
        const Image *last = &source->levels[source->level_count - 1];
        if (!settings->levels && KILN_MIN(last->width, last->height) < 2 * SMALLEST_MIPMAP)
            break;
        if (!can_halve(last)) {
            if (settings->levels || source->level_count == 1)
                job_say(job, settings->levels ? KILN_ERROR : KILN_WARNING, source->path, 0,
                        "has no level after %ux%u, since an odd side cannot be halved; try "
                        "--resize to powers of two",
                        last->width, last->height);
            return !settings->levels;
        }
        source->levels[source->level_count++] = image_resize(
            job->arena, last, KILN_MAX(last->width / 2, 1), KILN_MAX(last->height / 2, 1));
    }
    return true;
}

static KilnGsShape choose_shape(const GsSource *source) {
    const GsSettings *settings = &source->settings;
    const int psm = gs_asked_psm(settings);
    KilnGsShape shape = {.width = (uint16_t)source->levels->width,
                         .height = (uint16_t)source->levels->height,
                         .psm = (uint8_t)psm,
                         .palette_psm = KILN_PSMCT32,
                         .levels = (uint8_t)source->level_count};
    if (settings->palette_psm == KILN_PSMCT16 &&
        (psm == GS_UNSET || kiln_gs_colours(kiln_gs_layout(shape.psm))))
        shape.palette_psm = KILN_PSMCT16;
    const ColourSpace space = gs_space(kiln_gs_layout(shape.palette_psm)->bits);
    if (psm == GS_UNSET) {
        // The first level alone may need more than all of them, if it has indices to keep.
        const bool small = !settings->image.palette &&
                           colours_needed(source->levels, 1, &space) <= 16 &&
                           colours_needed(source->levels, source->level_count, &space) <= 16;
        shape.psm = small ? KILN_PSMT4 : KILN_PSMT8;
    }
    return shape;
}

// Art that fits the palette stays exact: its smaller levels get only the entries that are left.
static Quantised quantise_around_first_level(Arena *arena, const GsSource *source,
                                             QuantiseSettings wanted) {
    const Quantised first = quantise(arena, source->levels, 1, &wanted);
    Palette palette = first.palette;
    const unsigned used = KILN_MIN(colours_needed(source->levels, 1, &wanted.space), palette.count);
    if (wanted.colours - used >= FEWEST_COLOURS &&
        colours_needed(source->levels, source->level_count, &wanted.space) > used) {
        QuantiseSettings spare = wanted;
        spare.colours -= used;
        const Palette more =
            quantise(arena, source->levels + 1, source->level_count - 1, &spare).palette;
        memcpy(palette.colours + used, more.colours, more.count * sizeof(Rgba));
        palette.count = used + more.count;
    }
    wanted.fixed = &palette;
    Quantised all = quantise(arena, source->levels, source->level_count, &wanted);
    all.indices[0] = first.indices[0];
    return all;
}

static bool store_indexed(Job *job, const GsSource *source, Effort effort, KilnGsTexture *texture) {
    const unsigned bits = kiln_gs_layout(texture->shape.palette_psm)->bits;
    const ImageSettings *shared = &source->settings.image;
    const unsigned colours = kiln_gs_colours(kiln_gs_layout(texture->shape.psm));
    QuantiseSettings wanted = {
        .space = gs_space(bits), .colours = colours, .dither = shared->dither, .effort = effort};
    const bool bleeds = source->settings.filter != GS_NEAREST && !shared->palette &&
                        !image_is_opaque(source->levels);
    if (bleeds && colours == PALETTE_LIMIT &&
        colours_needed(source->levels, 1, &wanted.space) > colours)
        wanted.colours -= FRINGE_COLOURS;
    const Image unindexed = {.width = source->levels->width,
                             .height = source->levels->height,
                             .pixels = source->levels->pixels};
    Quantised result;
    // Levels that came with the file are on its palette already.
    if (source->level_count > 1 && !source->levels[source->level_count - 1].palette &&
        !shared->palette && colours_needed(&unindexed, 1, &wanted.space) <= wanted.colours)
        result = quantise_around_first_level(job->arena, source, wanted);
    else if (!image_quantise(job, source->path, source->levels, source->level_count, shared, wanted,
                             &result))
        return false;

    if (bleeds)
        palette_bleed(job->arena, source->levels, source->level_count, &wanted.space, colours,
                      &result.palette, result.indices);

    Rgba placed[PALETTE_LIMIT] = {0};
    for (unsigned i = 0; i < result.palette.count; i++)
        placed[kiln_gs_palette_place(colours, i)] = result.palette.colours[i];
    KilnWriter entries = arena_writer(job->arena);
    gs_write_texels(&entries, bits, placed, colours);
    texture->pixels[KILN_GS_PALETTE] = entries.data;
    for (unsigned level = 0; level < source->level_count; level++)
        texture->pixels[level] = result.indices[level];
    return true;
}

static void store_direct(Job *job, const GsSource *source, KilnGsTexture *texture) {
    const unsigned bits = kiln_gs_layout(texture->shape.psm)->bits;
    const ColourSpace space = gs_space(bits);
    if (bits == 24 && !image_is_opaque(source->levels))
        job_warn(job, source->path, "has alpha, which --psm 24 drops; --psm 32 keeps it");
    for (unsigned level = 0; level < source->level_count; level++) {
        Image image = source->levels[level];
        if (bits == 16)
            image = image_reduce(job->arena, &image, &space, source->settings.image.dither);
        if (bits != 24 && source->settings.filter != GS_NEAREST)
            image = image_bleed(job->arena, &image);
        KilnWriter texels = arena_writer(job->arena);
        gs_write_texels(&texels, bits, image.pixels, image_area(&image));
        texture->pixels[level] = texels.data;
    }
}

static uint64_t choose_tex1(const GsSettings *settings, unsigned levels) {
    static const uint8_t plain[] = {[GS_NEAREST] = 0, [GS_LINEAR] = 1, [GS_TRILINEAR] = 1};
    static const uint8_t mipmapped[] = {[GS_NEAREST] = 2, [GS_LINEAR] = 4, [GS_TRILINEAR] = 5};
    return kiln_gs_put(KILN_TEX1_MXL, levels - 1) |
           kiln_gs_put(KILN_TEX1_MMAG, plain[settings->filter]) |
           kiln_gs_put(KILN_TEX1_MMIN, (levels > 1 ? mipmapped : plain)[settings->filter]) |
           kiln_gs_put(KILN_TEX1_K, (uint32_t)lround(settings->lod_bias * 16));
}

bool gs_make_texture(Job *job, GsSource *source, Effort effort, KilnGsTexture *texture) {
    if (!add_levels(job, source))
        return false;
    *texture = (KilnGsTexture){.shape = choose_shape(source),
                               .tex1 = choose_tex1(&source->settings, source->level_count)};
    if (kiln_gs_colours(kiln_gs_layout(texture->shape.psm)))
        return store_indexed(job, source, effort, texture);
    store_direct(job, source, texture);
    return true;
}
