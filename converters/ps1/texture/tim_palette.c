#include "converters/ps1/texture/tim_palette.h"

#include <string.h>

#include "converters/reduce/image/variants.h"

enum { NEAR_BLACK = 0x0400 }; // the faintest blue, which the eye sees least

ColourSpace tim_space(const TimSettings *settings) {
    return (ColourSpace){.bits = {5, 5, 5},
                         .alpha = settings->semi == SEMI_ALPHA ? ALPHA_THREE_WAY : ALPHA_CUT_OUT};
}

uint16_t tim_texel(const TimSettings *settings, Rgba colour) {
    if (!colour.a)
        return KILN_TEXEL_CLEAR;
    const uint16_t texel = (uint16_t)(colour.r >> 3 | colour.g >> 3 << 5 | colour.b >> 3 << 10);
    const uint16_t stp = settings->semi == SEMI_ALL || colour.a < 255 ? KILN_TEXEL_STP : 0;
    if (texel || colour.a < 255)
        return texel | stp;
    if (settings->black == BLACK_CLEAR)
        return KILN_TEXEL_CLEAR;
    const bool near = settings->black == BLACK_NEAR ||
                      (settings->black == BLACK_AUTO && settings->semi == SEMI_ALPHA);
    return near ? NEAR_BLACK | stp : KILN_TEXEL_STP;
}

Palette tim_first_palette(const KilnTim *tim, const TimSettings *settings) {
    return tim_palette(tim, 0, settings->semi == SEMI_ALPHA ? ALPHA_BLENDED : 255);
}

typedef struct {
    Palette palette;
    KilnTimBlock clut; // if it came from a TIM or CLT, whose rows are kept bit for bit
} FixedPalette;

static FixedPalette fixed_by_tim(const KilnTim *tim, const TimSettings *settings) {
    return (FixedPalette){tim_first_palette(tim, settings), tim->clut};
}

static bool load_fixed(Job *job, const TimSettings *settings, FixedPalette *fixed) {
    KilnBytes file;
    KilnTim tim;
    if (!input_bytes(job, settings->image.palette, &file))
        return false;
    const KilnStatus status = kiln_tim_view(file, &tim);
    const ColourSpace space = tim_space(settings);
    if (status == KILN_WRONG_FORMAT)
        return image_fixed_palette(job, file, &settings->image, &space, &fixed->palette);
    if (status != KILN_OK)
        return job_fail(job, settings->image.palette, "%s", kiln_status_text(status));
    if (!tim_palette_count(&tim))
        return job_fail(job, settings->image.palette, "holds no palette");
    *fixed = fixed_by_tim(&tim, settings);
    return true;
}

// Leaves the palette empty if the settings give none.
static bool choose_fixed(Job *job, const ImagePage *sources, const Image *images, size_t count,
                         const TimSettings *settings, FixedPalette *fixed) {
    if (settings->fixed)
        *fixed = fixed_by_tim(settings->fixed, settings);
    else if (!settings->image.palette)
        return true;
    else if (!load_fixed(job, settings, fixed))
        return false;
    if (settings->image.bpp == 4 && fixed->palette.count > 16)
        return job_fail(job, settings->image.palette,
                        "has %u entries, and --bpp 4 holds 16; use --bpp 8", fixed->palette.count);
    if (fixed->clut.height > 1 && settings->variants.count)
        return job_fail(job, settings->image.palette,
                        "has several palettes already, so --variant cannot add to it");
    const ColourSpace space = tim_space(settings);
    const char *called = settings->image.palette ? settings->image.palette : "of its variants";
    for (size_t i = 0; i < count; i++)
        if (!image_suits_palette(job, sources[i].name, &images[i], &space, &fixed->palette, called))
            return false;
    return true;
}

static bool load_variants(Job *job, const Image *base, const TimSettings *settings,
                          Image *variants) {
    for (size_t i = 0; i < settings->variants.count; i++) {
        const char *path = settings->variants.items[i];
        Image *variant = &variants[i];
        if (!image_load(job, path, variant) || !image_prepare(job, path, &settings->image, variant))
            return false;
        if (variant->width != base->width || variant->height != base->height)
            return job_fail(job, path, "is %ux%u pixels, but the image that it recolours is %ux%u",
                            variant->width, variant->height, base->width, base->height);
    }
    return true;
}

static bool needs_padding(const Image *images, size_t count, KilnTimMode mode) {
    for (size_t i = 0; i < count; i++)
        if (images[i].width % kiln_tim_texels(mode, 1))
            return true;
    return false;
}

// The rows of `given` come first, and stand for `rows[0]`. Each is padded to the depth's full size.
static KilnTimBlock pack_clut(Arena *arena, const TimSettings *settings, KilnTimMode mode,
                              const Palette *rows, size_t row_count, const KilnTimBlock *given) {
    const size_t size = kiln_tim_palette_size(mode);
    const size_t height = row_count + given->height - (given->height > 0);
    uint8_t *const data = ARENA_NEW(arena, uint8_t, 2 * size * height);
    uint8_t *to = data;
    for (size_t row = 0; row < given->height; row++, to += 2 * size)
        memcpy(to, given->data + 2 * row * given->width, 2 * KILN_MIN(size, given->width));
    for (size_t row = given->height > 0; row < row_count; row++, to += 2 * size)
        for (size_t i = 0; i < rows[row].count; i++)
            kiln_put_le16(to + 2 * i, tim_texel(settings, rows[row].colours[i]));
    return (KilnTimBlock){.width = (uint16_t)size, .height = (uint16_t)height, .data = data};
}

// The entry that is clear through every palette, or their count.
static unsigned common_clear_index(const Palette *rows, size_t row_count) {
    for (unsigned index = 0; index < rows->count; index++) {
        size_t row = 0;
        while (row < row_count && !rows[row].colours[index].a)
            row++;
        if (row == row_count)
            return index;
    }
    return rows->count;
}

static bool wants_groups(Arena *arena, const ImageRegions *regions, const Image *images,
                         size_t count, const TimSettings *settings) {
    if (!regions || regions->count < 2 || !tim_may_group(settings))
        return false;
    // An indexed image counts its colours here, not its highest index.
    Image *plain = arena_copy(arena, images, count * sizeof *images);
    for (size_t i = 0; i < count; i++)
        plain[i].indices = NULL;
    const ColourSpace space = tim_space(settings);
    return colours_needed(plain, count, &space) > kiln_tim_palette_size(KILN_TIM_4BPP);
}

static TimIndexed index_in_groups(Arena *arena, const ImageRegions *regions, const Image *images,
                                  size_t count, const TimSettings *settings, Effort effort) {
    const QuantiseSettings wanted = {.space = tim_space(settings),
                                     .colours = kiln_tim_palette_size(KILN_TIM_4BPP),
                                     .dither = settings->image.dither,
                                     .effort = effort};
    GroupedPalettes *grouped = ARENA_NEW(arena, GroupedPalettes, 1);
    quantise_in_groups(arena, images, count, regions, &wanted, (unsigned)settings->palettes,
                       grouped);
    return (TimIndexed){.mode = KILN_TIM_4BPP,
                        .indices = grouped->indices,
                        .colours = wanted.colours,
                        .clear_index = wanted.colours,
                        .clut = pack_clut(arena, settings, KILN_TIM_4BPP, grouped->palettes,
                                          KILN_MAX(grouped->count, 1), &(KilnTimBlock){0}),
                        .grouped = grouped};
}

bool tim_index(Job *job, const ImagePage *sources, const Image *images, size_t count,
               const TimSettings *settings, Effort effort, TimIndexed *indexed) {
    if (wants_groups(job->arena, sources->regions, images, count, settings)) {
        *indexed = index_in_groups(job->arena, sources->regions, images, count, settings, effort);
        return true;
    }
    FixedPalette fixed = {0};
    if (!choose_fixed(job, sources, images, count, settings, &fixed))
        return false;
    const bool is_fixed = fixed.palette.count > 0;
    const size_t row_count = 1 + settings->variants.count;
    Image *variants = ARENA_NEW(job->arena, Image, row_count);
    Palette *rows = ARENA_NEW(job->arena, Palette, row_count);
    if (!load_variants(job, images, settings, variants))
        return false;

    const ColourSpace space = tim_space(settings);
    unsigned needed = 1U << settings->image.bpp;
    if (!settings->image.bpp)
        needed = is_fixed ? fixed.palette.count : colours_needed(images, count, &space);
    // Padding or variants may need entries of their own, and so the next depth.
    for (KilnTimMode mode = needed <= 16 ? KILN_TIM_4BPP : KILN_TIM_8BPP;; mode++) {
        const QuantiseSettings wanted = {.space = space,
                                         .colours = kiln_tim_palette_size(mode),
                                         .dither = settings->image.dither,
                                         .effort = effort,
                                         .fixed = is_fixed ? &fixed.palette : NULL,
                                         .wants_clear = !settings->pad_with_edge &&
                                                        needs_padding(images, count, mode)};
        const Quantised result = quantise(job->arena, images, count, &wanted);
        rows[0] = result.palette;
        const VariantFit fit =
            variants_fit(job->arena, variants, row_count - 1, &wanted, result.indices[0], rows);
        const unsigned clear_index =
            settings->pad_with_edge ? rows->count : common_clear_index(rows, row_count);
        const bool padded = !wanted.wants_clear || clear_index < rows->count || is_fixed;
        if (mode == KILN_TIM_4BPP && !settings->image.bpp && (fit != VARIANTS_EXACT || !padded))
            continue;
        if (fit == VARIANTS_IMPOSSIBLE)
            return job_fail(job, sources->name,
                            "is clear where one of its variants is not, or the other way round, "
                            "and %u colours cannot hold both",
                            wanted.colours);
        if (fit == VARIANTS_AVERAGED && result.exact)
            job_warn(job, sources->name,
                     "and its variants need over %u palette entries, so some of the variants' "
                     "colours are merged",
                     wanted.colours);
        *indexed = (TimIndexed){
            .mode = mode,
            .indices = result.indices,
            .colours = rows->count,
            .clear_index = clear_index,
            .clut = pack_clut(job->arena, settings, mode, rows, row_count, &fixed.clut)};
        return true;
    }
}
