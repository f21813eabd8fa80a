#include "converters/ps2/texture/gs_reduce.h"

#include <math.h>
#include <string.h>

#include "converters/ps2/texture/gs_image.h"
#include "converters/ps2/texture/tim2_image.h"

enum {
    SMALLEST_MIPMAP = 8, // a side; a smaller level would still take a whole block
    FEWEST_COLOURS = 4,  // that the quantiser chooses
};

typedef struct {
    const char *path;
    GsSettings settings;
    Effort effort;
    Image levels[KILN_GS_MAX_LEVELS];
    unsigned level_count;
} Work;

static bool is_resized(const GsSettings *settings) {
    return settings->art.size[0] || settings->art.size[1];
}

// A TIM2 keeps its formats and its own levels, unless the settings say otherwise.
static bool load_tim2(Job *job, KilnBytes file, Work *work) {
    GsSettings *settings = &work->settings;
    KilnGsTexture texture;
    unsigned count;
    if (!tim2_texture(job, work->path, file, 0, &texture, &count))
        return false;
    if (count > 1)
        job_warn(job, work->path, "has %u pictures or palettes, and only the first is converted",
                 count);
    if (settings->psm == GS_UNSET && !settings->art.palette)
        settings->psm = texture.shape.psm;
    if (settings->palette_psm == GS_UNSET)
        settings->palette_psm = texture.shape.palette_psm;
    const bool redrawn = is_resized(settings) || settings->art.key.given;
    settings->mipmaps |= redrawn && texture.shape.levels > 1;
    work->level_count = redrawn ? 1 : texture.shape.levels;
    for (unsigned i = 0; i < work->level_count; i++)
        work->levels[i] = gs_texture_image(job->arena, &texture, i, kiln_gs_texa(&texture.shape));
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
static bool load_image(Job *job, KilnBytes file, Work *work) {
    unsigned width, height;
    if (!is_resized(&work->settings) && image_stated_size(file, &width, &height) &&
        !size_allowed(job, work->path, width, height))
        return false;
    return image_decode(job, work->path, file, work->levels);
}

static bool load(Job *job, Work *work) {
    KilnBytes file;
    Image *image = work->levels;
    return input_bytes(job, work->path, &file) &&
           (kiln_has_text(file, 0, KILN_TIM2_MAGIC) ? load_tim2 : load_image)(job, file, work) &&
           art_prepare(job, work->path, &work->settings.art, image) &&
           size_allowed(job, work->path, image->width, image->height);
}

// The GS halves coordinates from level to level, so an odd side would sample outside the next.
static bool can_halve(const Image *image) {
    return (image->width % 2 == 0 || image->width == 1) &&
           (image->height % 2 == 0 || image->height == 1);
}

static bool add_levels(Job *job, Work *work) {
    const GsSettings *settings = &work->settings;
    const unsigned wanted = settings->levels    ? (unsigned)settings->levels
                            : settings->mipmaps ? KILN_GS_MAX_LEVELS
                                                : work->level_count;
    for (work->level_count = KILN_MIN(work->level_count, wanted); work->level_count < wanted;) {
        const Image *last = &work->levels[work->level_count - 1];
        if (!settings->levels && KILN_MIN(last->width, last->height) < 2 * SMALLEST_MIPMAP)
            break;
        if (!can_halve(last)) {
            if (settings->levels || work->level_count == 1)
                job_say(job, settings->levels ? KILN_ERROR : KILN_WARNING, work->path, 0,
                        "has no level after %ux%u, since an odd side cannot be halved; try "
                        "--resize to powers of two",
                        last->width, last->height);
            return !settings->levels;
        }
        work->levels[work->level_count++] = image_resize(
            job->arena, last, KILN_MAX(last->width / 2, 1), KILN_MAX(last->height / 2, 1));
    }
    return true;
}

static KilnGsShape choose_shape(const Work *work) {
    const GsSettings *settings = &work->settings;
    KilnGsShape shape = {(uint16_t)work->levels->width, (uint16_t)work->levels->height,
                         (uint8_t)settings->psm, KILN_PSMCT32, (uint8_t)work->level_count};
    if (settings->palette_psm == KILN_PSMCT16 &&
        (settings->psm == GS_UNSET || kiln_gs_colours(kiln_gs_layout(shape.psm))))
        shape.palette_psm = KILN_PSMCT16;
    const ColourSpace space = gs_space(kiln_gs_layout(shape.palette_psm)->bits);
    if (settings->psm == GS_UNSET) {
        // The first level alone may need more than all of them, if it has indices to keep.
        const bool small = !settings->art.palette &&
                           colours_needed(work->levels, 1, &space) <= 16 &&
                           colours_needed(work->levels, work->level_count, &space) <= 16;
        shape.psm = small ? KILN_PSMT4 : KILN_PSMT8;
    }
    return shape;
}

// Art that fits the palette stays exact: its smaller levels get only the entries that are left.
static Quantised quantise_around_first_level(Arena *arena, const Work *work,
                                             QuantiseSettings wanted) {
    const Quantised first = quantise(arena, work->levels, 1, &wanted);
    Palette palette = first.palette;
    const unsigned used = KILN_MIN(colours_needed(work->levels, 1, &wanted.space), palette.count);
    if (wanted.colours - used >= FEWEST_COLOURS &&
        colours_needed(work->levels, work->level_count, &wanted.space) > used) {
        QuantiseSettings spare = wanted;
        spare.colours -= used;
        const Palette more =
            quantise(arena, work->levels + 1, work->level_count - 1, &spare).palette;
        memcpy(palette.colours + used, more.colours, more.count * sizeof(Rgba));
        palette.count = used + more.count;
    }
    wanted.fixed = &palette;
    Quantised all = quantise(arena, work->levels, work->level_count, &wanted);
    all.indices[0] = first.indices[0];
    return all;
}

static bool store_indexed(Job *job, const Work *work, KilnGsTexture *texture) {
    const unsigned bits = kiln_gs_layout(texture->shape.palette_psm)->bits;
    const ArtSettings *art = &work->settings.art;
    const QuantiseSettings wanted = {gs_space(bits),
                                     kiln_gs_colours(kiln_gs_layout(texture->shape.psm)),
                                     art->dither, work->effort};
    const Image unindexed = {work->levels->width, work->levels->height, work->levels->pixels};
    Quantised result;
    // Levels that came with the file are on its palette already.
    if (work->level_count > 1 && !work->levels[work->level_count - 1].palette && !art->palette &&
        colours_needed(&unindexed, 1, &wanted.space) <= wanted.colours)
        result = quantise_around_first_level(job->arena, work, wanted);
    else if (!art_quantise(job, work->path, work->levels, work->level_count, art, wanted, &result))
        return false;

    Rgba placed[PALETTE_LIMIT] = {0};
    for (unsigned i = 0; i < result.palette.count; i++)
        placed[kiln_gs_palette_place(wanted.colours, i)] = result.palette.colours[i];
    KilnWriter entries = arena_writer(job->arena);
    gs_write_texels(&entries, bits, placed, wanted.colours);
    texture->pixels[KILN_GS_PALETTE] = entries.data;
    for (unsigned level = 0; level < work->level_count; level++)
        texture->pixels[level] = result.indices[level];
    return true;
}

static void store_direct(Job *job, const Work *work, KilnGsTexture *texture) {
    const unsigned bits = kiln_gs_layout(texture->shape.psm)->bits;
    const ColourSpace space = gs_space(bits);
    if (bits == 24 && art_has_alpha_under(work->levels, 255))
        job_warn(job, work->path, "has alpha, which --psm 24 drops; --psm 32 keeps it");
    for (unsigned level = 0; level < work->level_count; level++) {
        // At 32 bits a clear texel keeps its colour, which filtering mixes into its neighbours.
        const Image *source = &work->levels[level];
        const Image image =
            bits == 16 ? image_reduce(job->arena, source, &space, work->settings.art.dither)
                       : *source;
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

bool gs_make_texture(Job *job, const char *path, const GsSettings *settings, Effort effort,
                     KilnGsTexture *texture, Image *source) {
    Work work = {path, *settings, effort, .level_count = 1};
    if (!load(job, &work) || !add_levels(job, &work))
        return false;
    *source = work.levels[0];
    *texture =
        (KilnGsTexture){choose_shape(&work), .tex1 = choose_tex1(settings, work.level_count)};
    if (kiln_gs_colours(kiln_gs_layout(texture->shape.psm)))
        return store_indexed(job, &work, texture);
    store_direct(job, &work, texture);
    return true;
}
