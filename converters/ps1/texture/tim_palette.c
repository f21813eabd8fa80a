#include "converters/ps1/texture/tim_palette.h"

#include <string.h>

#include "converters/reduce/image/variants.h"

enum { NEAR_BLACK = 0x0400 }; // the faintest blue, which the eye sees least

ColourSpace tim_space(const TimSettings *settings) {
    return (ColourSpace){{5, 5, 5}, settings->semi == SEMI_ALPHA ? ALPHA_THREE_WAY : ALPHA_CUT_OUT};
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

static bool palette_of_image(Job *job, const TimSettings *settings, const Image *image,
                             Palette *palette) {
    const ColourSpace space = tim_space(settings);
    if (image->palette) {
        *palette = *image->palette;
    } else if (image_area(image) <= PALETTE_LIMIT) {
        for (palette->count = 0; palette->count < image_area(image); palette->count++)
            palette->colours[palette->count] = image->pixels[palette->count];
    } else if (colours_needed(image, 1, &space) <= PALETTE_LIMIT) {
        *palette =
            quantise(job->arena, image, 1, &(QuantiseSettings){space, PALETTE_LIMIT}).palette;
    } else {
        return job_fail(job, settings->palette, "has over 256 colours, too many for a palette");
    }
    for (unsigned i = 0; i < palette->count; i++)
        palette->colours[i] = colour_snap(&space, palette->colours[i]);
    return true;
}

static bool load_fixed(Job *job, const TimSettings *settings, FixedPalette *fixed) {
    KilnBytes file;
    KilnTim tim;
    if (!input_bytes(job, settings->palette, &file))
        return false;
    const KilnStatus status = kiln_tim_view(file, &tim);
    if (status == KILN_WRONG_FORMAT) {
        Image image;
        if (!image_decode(job, settings->palette, file, &image))
            return false;
        if (settings->key.given)
            image_clear_colour(&image, settings->key.colour);
        if (image.palette && settings->key_index != TIM_UNSET)
            image_clear_index(&image, (unsigned)settings->key_index);
        return palette_of_image(job, settings, &image, &fixed->palette);
    }
    if (status != KILN_OK)
        return job_fail(job, settings->palette, "%s", kiln_status_text(status));
    if (!tim_palette_count(&tim))
        return job_fail(job, settings->palette, "holds no palette");
    *fixed = fixed_by_tim(&tim, settings);
    return true;
}

// A pixel must find an entry of its own kind: clear, blended or solid.
static bool check_kinds(Job *job, const char *name, const Image *image, const TimSettings *settings,
                        const Palette *palette) {
    Snapper snapper;
    const ColourSpace space = tim_space(settings);
    snapper_init(&snapper, &space);
    bool offered[256] = {0};
    for (unsigned i = 0; i < palette->count; i++)
        offered[palette->colours[i].a] = true;
    for (size_t i = 0; i < image_area(image); i++) {
        const uint8_t alpha = snapper.a[image->pixels[i].a];
        if (!offered[alpha])
            return job_fail(job, name,
                            "has %s pixels, but the palette %s has no such entry; add one",
                            !alpha        ? "clear"
                            : alpha < 255 ? "semi-transparent"
                                          : "solid",
                            settings->palette ? settings->palette : "of its variants");
    }
    return true;
}

// Leaves the palette empty if the settings give none.
static bool choose_fixed(Job *job, const TimSource *sources, const Image *images, size_t count,
                         const TimSettings *settings, FixedPalette *fixed) {
    if (settings->palettes)
        *fixed = fixed_by_tim(settings->palettes, settings);
    else if (!settings->palette)
        return true;
    else if (!load_fixed(job, settings, fixed))
        return false;
    if (settings->bpp == 4 && fixed->palette.count > 16)
        return job_fail(job, settings->palette, "has %u entries, and --bpp 4 holds 16; use --bpp 8",
                        fixed->palette.count);
    if (fixed->clut.height > 1 && settings->variants.count)
        return job_fail(job, settings->palette,
                        "has several palettes already, so --variant cannot add to it");
    for (size_t i = 0; i < count; i++)
        if (!check_kinds(job, sources[i].name, &images[i], settings, &fixed->palette))
            return false;
    return true;
}

static bool load_variants(Job *job, const Image *base, const TimSettings *settings,
                          Image *variants) {
    for (size_t i = 0; i < settings->variants.count; i++) {
        const char *path = settings->variants.items[i];
        Image *variant = &variants[i];
        if (!image_load(job, path, variant) || !tim_prepare(job, path, settings, variant))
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

bool tim_index(Job *job, const TimSource *sources, const Image *images, size_t count,
               const TimSettings *settings, Effort effort, TimIndexed *indexed) {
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
    const bool small = settings->bpp ? settings->bpp == 4
                       : is_fixed    ? fixed.palette.count <= 16
                                     : colours_needed(images, count, &space) <= 16;
    // Padding or variants may need entries of their own, and so the next depth.
    for (KilnTimMode mode = small ? KILN_TIM_4BPP : KILN_TIM_8BPP;; mode++) {
        const QuantiseSettings wanted = {space,
                                         kiln_tim_palette_size(mode),
                                         settings->dither,
                                         effort,
                                         is_fixed ? &fixed.palette : NULL,
                                         !settings->pad_with_edge &&
                                             needs_padding(images, count, mode)};
        const Quantised result = quantise(job->arena, images, count, &wanted);
        rows[0] = result.palette;
        const VariantFit fit =
            variants_fit(job->arena, variants, row_count - 1, &wanted, result.indices[0], rows);
        const unsigned clear_index =
            settings->pad_with_edge ? rows->count : common_clear_index(rows, row_count);
        const bool padded = !wanted.wants_clear || clear_index < rows->count || is_fixed;
        if (mode == KILN_TIM_4BPP && !settings->bpp && (fit != VARIANTS_EXACT || !padded))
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
        *indexed =
            (TimIndexed){mode, result.indices, rows->count, clear_index,
                         pack_clut(job->arena, settings, mode, rows, row_count, &fixed.clut)};
        return true;
    }
}
