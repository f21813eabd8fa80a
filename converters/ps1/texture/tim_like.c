#include "converters/ps1/texture/tim_like.h"

#include <string.h>

#include "converters/ps1/texture/tim_palette.h"
#include "converters/reduce/image/remap.h"

typedef struct {
    Job *job;
    const TimSettings *settings;
    const ImagePage *page;
    KilnTim old;
    Image shown; // by the old file, through the palette that the picture was drawn with
    Snapper snapper;
    bool mostly_blends;
} Likeness;

static uint32_t snapped(const Likeness *likeness, Rgba colour) {
    return rgba_word(snapper_snap(&likeness->snapper, colour));
}

// Where a pixel was in the old picture, or SIZE_MAX.
static size_t old_place(const Likeness *likeness, size_t x, size_t y) {
    const Image *shown = &likeness->shown;
    return x < shown->width && y < shown->height ? y * shown->width + x : SIZE_MAX;
}

// --- Which palette

// A pixel counts for a palette that has its colour, and again if that is what was in its place.
static size_t score_palette(const Likeness *likeness, const Image *indexed,
                            const Palette *palette) {
    const Image *image = &likeness->page->image;
    uint32_t colours[PALETTE_LIMIT] = {0};
    bool present[1 << 15] = {0};
    for (unsigned i = 0; i < palette->count; i++) {
        colours[i] = snapped(likeness, palette->colours[i]);
        present[tim_texel(likeness->settings, palette->colours[i]) & 0x7FFF] = true;
    }
    size_t score = 0;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            const Rgba colour =
                snapper_snap(&likeness->snapper, image->pixels[y * image->width + x]);
            const size_t at = old_place(likeness, x, y);
            score += present[tim_texel(likeness->settings, colour) & 0x7FFF];
            score += at != SIZE_MAX && colours[indexed->indices[at]] == rgba_word(colour);
        }
    }
    return score;
}

static unsigned choose_palette(const Likeness *likeness) {
    const unsigned count = tim_palette_count(&likeness->old);
    unsigned best = 0;
    size_t most = 0;
    for (unsigned i = 0; likeness->shown.indices && count > 1 && i < count; i++) {
        const Palette palette = tim_palette(&likeness->old, i, 255);
        const size_t score = score_palette(likeness, &likeness->shown, &palette);
        best = score > most ? i : best;
        most = KILN_MAX(most, score);
    }
    return best;
}

// --- Semi-transparency, which a PNG does not carry

// `marked` is the old picture with an alpha of ALPHA_BLENDED for STP. Black has that bit only to be
// seen at all, so it tells nothing.
static bool tells_of_blending(Rgba marked) {
    return marked.a && (marked.r | marked.g | marked.b);
}

static bool mostly_blends(const Image *marked) {
    int64_t balance = 0;
    for (size_t i = 0; i < image_area(marked); i++)
        if (tells_of_blending(marked->pixels[i]))
            balance += marked->pixels[i].a == ALPHA_BLENDED ? 1 : -1;
    return balance > 0;
}

static bool should_blend(const Likeness *likeness, const Image *marked, size_t at) {
    if (at == SIZE_MAX || !tells_of_blending(marked->pixels[at]))
        return likeness->mostly_blends;
    return marked->pixels[at].a == ALPHA_BLENDED;
}

// --- Texels

static void put_texel(KilnTimMode mode, uint8_t *row, size_t x, uint32_t value) {
    if (mode == KILN_TIM_4BPP) {
        const unsigned shift = x % 2 * 4;
        row[x / 2] = (uint8_t)((row[x / 2] & 0xF0U >> shift) | value << shift);
        return;
    }
    const size_t size = kiln_tim_bpp(mode) / 8;
    for (size_t i = 0; i < size; i++)
        row[x * size + i] = (uint8_t)(value >> 8 * i);
}

// Of entries that look alike, one that blends or not as is wanted.
static uint8_t twin_entry(const Palette *shown, const Palette *marked, uint8_t entry, bool blends) {
    for (unsigned i = 0; (marked->colours[entry].a == ALPHA_BLENDED) != blends && i < shown->count;
         i++)
        if (rgba_word(shown->colours[i]) == rgba_word(shown->colours[entry]) &&
            (marked->colours[i].a == ALPHA_BLENDED) == blends)
            return (uint8_t)i;
    return entry;
}

static bool store_indices(const Likeness *likeness, const Image *marked, const KilnTimBlock *block,
                          uint8_t *texels) {
    Job *job = likeness->job;
    const ImagePage *page = likeness->page;
    const Image *image = &page->image, *shown = &likeness->shown;
    const ColourSpace space = {.bits = {8, 8, 8}, .alpha = ALPHA_CUT_OUT};
    const Palette *palette = shown->palette;
    if (!image_suits_palette(job, page->name, image, &space, palette,
                             text_format(job->arena, "of %s", likeness->settings->like)))
        return false;
    const uint8_t *nearest =
        image_remap(job->arena, image, &space, palette, likeness->settings->image.dither);
    // An artist who has kept the palette's order may have chosen between two entries of one colour.
    bool in_order = image->indices;
    for (size_t i = 0; in_order && i < image_area(image); i++)
        in_order = image->indices[i] < palette->count &&
                   snapped(likeness, palette->colours[image->indices[i]]) ==
                       snapped(likeness, image->pixels[i]);
    size_t strays = 0;
    for (size_t y = 0, i = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++, i++) {
            const size_t at = old_place(likeness, x, y);
            const uint32_t colour = snapped(likeness, image->pixels[i]);
            uint8_t entry;
            if (in_order)
                entry = image->indices[i];
            else if (at != SIZE_MAX && snapped(likeness, shown->pixels[at]) == colour)
                entry = shown->indices[at];
            else
                entry = twin_entry(palette, marked->palette, nearest[i],
                                   should_blend(likeness, marked, at));
            strays += snapped(likeness, palette->colours[entry]) != colour;
            put_texel(likeness->old.mode, texels + 2 * y * block->width, x, entry);
        }
    }
    if (strays)
        job_warn(job, page->name,
                 "has %zu pixel%s in colours that the palette of %s lacks, and each gets the "
                 "nearest; paint with the palette of its export",
                 strays, text_plural(strays), likeness->settings->like);
    return true;
}

static void store_colours(const Likeness *likeness, const Image *marked, const KilnTimBlock *block,
                          uint8_t *texels) {
    const Image *image = &likeness->page->image;
    const KilnTimMode mode = likeness->old.mode;
    TimSettings settings = *likeness->settings;
    const ColourSpace space = tim_space(&settings);
    const Image reduced = image_reduce(likeness->job->arena, image, &space, settings.image.dither);
    for (size_t y = 0, i = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++, i++) {
            const size_t at = old_place(likeness, x, y);
            const bool same = at != SIZE_MAX && rgba_word(likeness->shown.pixels[at]) ==
                                                    snapped(likeness, image->pixels[i]);
            settings.semi = should_blend(likeness, marked, at) ? SEMI_ALL : SEMI_NONE;
            uint32_t texel = tim_texel(&settings, reduced.pixels[i]);
            if (mode == KILN_TIM_24BPP)
                texel = reduced.pixels[i].a ? rgba_word(image->pixels[i]) : 0;
            else if (same)
                texel = kiln_le16(likeness->old.pixels.data + 2 * at);
            put_texel(mode, texels + 2 * y * block->width, x, texel);
        }
    }
}

// --- The file

// Gives the file's pixel block, to be filled in.
static uint8_t *start_like(const Likeness *likeness, KilnBytes bytes, TimFile *file) {
    Job *job = likeness->job;
    const Image *image = &likeness->page->image, *shown = &likeness->shown;
    *file = (TimFile){.view = likeness->old, .width = image->width, .height = image->height};
    KilnTimBlock *block = &file->view.pixels;
    if (image->width == shown->width && image->height == shown->height) {
        file->data = arena_copy(job->arena, bytes.data, bytes.size);
        file->size = bytes.size;
        uint8_t *texels = file->data + (block->data - bytes.data);
        block->data = texels;
        return texels;
    }
    block->width = (uint16_t)tim_row_halfwords(file->view.mode, image->width);
    block->height = (uint16_t)image->height;
    block->data = NULL;
    if (block->width > likeness->old.pixels.width || block->height > likeness->old.pixels.height)
        job_warn(job, likeness->page->name,
                 "is %ux%u, and %s only %ux%u, so it may cover something else in VRAM",
                 image->width, image->height, likeness->settings->like, shown->width,
                 shown->height);
    file->view.kind = KILN_TIM_WHOLE;
    uint8_t *texels = tim_start_file(job->arena, file);
    // Padding is clear if it can be.
    const unsigned clear =
        shown->palette ? palette_find_clear(shown->palette) % shown->palette->count : 0;
    return memset(texels, (int)(file->view.mode == KILN_TIM_4BPP ? clear * 0x11 : clear),
                  kiln_tim_block_bytes(block));
}

bool tim_convert_like(Job *job, const ImagePage *page, const TimSettings *settings, TimFile *file) {
    Likeness likeness = {.job = job, .settings = settings, .page = page};
    KilnTim *old = &likeness.old;
    KilnBytes bytes;
    if (!input_bytes(job, settings->like, &bytes))
        return false;
    const Source source = source_in_memory(settings->like, bytes);
    if (!tim_read(job, &source, old))
        return false;
    if (!kiln_tim_block_bytes(&old->pixels))
        return job_fail(job, settings->like, "has no pixels; for its palette alone, use --palette");
    const KilnTimBlock own_clut = old->clut;
    if (!tim_borrow_palette(job, settings->like, NULL, old))
        return false;

    const ColourSpace space = tim_space(settings);
    snapper_init(&likeness.snapper, &space);
    likeness.shown = tim_to_image(job->arena, old, 0, 255);
    const unsigned palette = choose_palette(&likeness);
    likeness.shown = tim_to_image(job->arena, old, palette, 255);
    const Image marked = tim_to_image(job->arena, old, palette, ALPHA_BLENDED);
    likeness.mostly_blends = mostly_blends(&marked);
    // A PXL's output takes its CLT along, and a TIM that has no palette gets none.
    if (old->kind == KILN_TIM_WHOLE)
        old->clut = own_clut;

    uint8_t *texels = start_like(&likeness, bytes, file);
    if (marked.indices)
        return store_indices(&likeness, &marked, &file->view.pixels, texels);
    store_colours(&likeness, &marked, &file->view.pixels, texels);
    return true;
}
