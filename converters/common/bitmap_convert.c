#include "converters/common/bitmap_convert.h"

#include "converters/common/bitmap_image.h"

enum { MAGENTA_565 = 0xF81F, GREEN_STEP_565 = 1 << 5 };

static ColourSpace space_of(KilnBitmapFormat format) {
    if (format == KILN_BITMAP_PAL8)
        return (ColourSpace){{8, 8, 8}, ALPHA_CUT_OUT};
    return (ColourSpace){{5, format == KILN_BITMAP_RGB565 ? 6 : 5, 5}, ALPHA_CUT_OUT};
}

static uint32_t value_of(KilnBitmapFormat format, Rgba colour) {
    const uint32_t r = colour.r, g = colour.g, b = colour.b;
    if (format == KILN_BITMAP_PAL8)
        return r << 16 | g << 8 | b;
    if (format == KILN_BITMAP_RGB565)
        return r >> 3 << 11 | g >> 2 << 5 | b >> 3;
    return r >> 3 << 11 | g >> 3 << 6 | b >> 3 << 1 | (colour.a != 0);
}

// Clear pixels become magenta, or if the picture has that, a colour that it lacks. One with all
// 65536 has its magenta moved by a step.
static void key_out_565(Arena *arena, const Image *image, uint16_t *values, KilnBitmap *bitmap) {
    const size_t area = image_area(image);
    bool *used = ARENA_NEW(arena, bool, UINT16_MAX + 1);
    for (size_t i = 0; i < area; i++)
        used[values[i]] |= image->pixels[i].a != 0;
    uint16_t key = MAGENTA_565;
    while (used[key] && ++key != MAGENTA_565) {
    }
    for (size_t i = 0; i < area; i++)
        values[i] = !image->pixels[i].a ? key : values[i] == key ? key ^ GREEN_STEP_565 : values[i];
    bitmap->keyed = true;
    bitmap->key = key;
    arena_release(arena, used);
}

static void store_direct(Arena *arena, const Image *image, Dither dither, KilnBitmap *bitmap,
                         uint16_t *values) {
    const ColourSpace space = space_of(bitmap->format);
    Image reduced = image_reduce(arena, image, &space, dither);
    for (size_t i = 0, area = image_area(image); i < area; i++)
        values[i] = (uint16_t)value_of(bitmap->format, reduced.pixels[i]);
    if (bitmap->format == KILN_BITMAP_RGB565 && art_has_alpha_under(&reduced, 1))
        key_out_565(arena, &reduced, values, bitmap);
    image_release(arena, &reduced);
}

static void store_indexed(const Palette *palette, const uint8_t *indices, KilnBitmap *bitmap,
                          uint32_t *entries, uint16_t *values) {
    bitmap->colours = palette->count;
    for (unsigned i = 0; i < palette->count; i++)
        entries[i] = value_of(bitmap->format, palette->colours[i]);
    // The GP2X's palette has no alpha, so its first clear entry is the key and stands for them all.
    const unsigned key = palette_find_clear(palette);
    bitmap->keyed = bitmap->format == KILN_BITMAP_PAL8 && key < palette->count;
    bitmap->key = bitmap->keyed ? (uint16_t)key : 0;
    for (size_t i = 0, area = bitmap->width * bitmap->height; i < area; i++)
        values[i] = bitmap->keyed && !palette->colours[indices[i]].a ? bitmap->key : indices[i];
}

static bool output_bitmap(Job *job, const char *path, KilnBytes file, const Image *source,
                          bool measure) {
    Output *output = output_asset(job, path, KILN_ASSET_BITMAP, file);
    KilnBitmap bitmap;
    if (!output || kiln_bitmap_view(file, &bitmap) != KILN_OK)
        return false;
    bitmap_add_facts(output->facts, &bitmap);
    if (measure) {
        const ColourSpace space = space_of(bitmap.format);
        Image shown = bitmap_to_image(job->arena, &bitmap);
        art_add_psnr(output, source, &shown, &space);
        image_release(job->arena, &shown);
    }
    return true;
}

bool bitmap_convert(Job *job, const Texts *inputs, const char *const *outputs,
                    const BitmapSettings *settings, Effort effort, bool measure) {
    Arena *arena = job->arena;
    const KilnBitmapLayout *layout = &kiln_bitmap_layouts[settings->format];
    if (settings->art.palette && !layout->entry_bytes)
        return job_misuse(job, "--palette needs --format pal8, ci8 or ci4");
    Image *images = ARENA_NEW(arena, Image, inputs->count);
    for (size_t i = 0; i < inputs->count; i++)
        if (!image_load(job, inputs->items[i], &images[i]) ||
            !art_prepare(job, inputs->items[i], &settings->art, &images[i]))
            return false;

    Quantised quantised = {0};
    const QuantiseSettings wanted = {space_of(settings->format), 1U << layout->bits,
                                     settings->art.dither, effort};
    if (layout->entry_bytes &&
        !art_quantise(job, inputs->count == 1 ? inputs->items[0] : "an input", images,
                      inputs->count, &settings->art, wanted, &quantised))
        return false;

    for (size_t i = 0; i < inputs->count; i++) {
        KilnBitmap bitmap = {settings->format, images[i].width, images[i].height};
        uint32_t entries[PALETTE_LIMIT];
        uint16_t *values = ARENA_NEW(arena, uint16_t, image_area(&images[i]));
        if (quantised.indices)
            store_indexed(&quantised.palette, quantised.indices[i], &bitmap, entries, values);
        else
            store_direct(arena, &images[i], settings->art.dither, &bitmap, values);
        KilnWriter writer = arena_writer(arena);
        kiln_bitmap_write(&writer, &bitmap, entries, values);
        arena_release(arena, values);
        if (!output_bitmap(job, outputs[i], kiln_written(&writer), &images[i], measure))
            return false;
        arena_release(arena, writer.data);
    }
    return true;
}
