#include "converters/common/bitmap_image.h"

#include "converters/read/image/colour.h"

static Rgba colour_of(KilnBitmapFormat format, uint32_t value) {
    if (format == KILN_BITMAP_PAL8)
        return (Rgba){(uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value, 255};
    if (format == KILN_BITMAP_RGB565)
        return (Rgba){channel_widen(value >> 11, 5), channel_widen(value >> 5 & 63, 6),
                      channel_widen(value & 31, 5), 255};
    return (Rgba){channel_widen(value >> 11, 5), channel_widen(value >> 6 & 31, 5),
                  channel_widen(value >> 1 & 31, 5), value & 1 ? 255 : 0};
}

static Image direct_image(Arena *arena, const KilnBitmap *bitmap) {
    const Image image = image_new(arena, bitmap->width, bitmap->height);
    for (uint32_t y = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++) {
            const uint32_t value = kiln_bitmap_pixel(bitmap, x, y);
            if (!bitmap->keyed || value != bitmap->key)
                image.pixels[y * bitmap->width + x] = colour_of(bitmap->format, value);
        }
    }
    return image;
}

Image bitmap_to_image(Arena *arena, const KilnBitmap *bitmap) {
    if (!kiln_bitmap_layouts[bitmap->format].entry_bytes)
        return direct_image(arena, bitmap);
    Palette palette = {.count = bitmap->colours};
    for (uint32_t i = 0; i < bitmap->colours; i++)
        if (!bitmap->keyed || i != bitmap->key)
            palette.colours[i] = colour_of(bitmap->format, kiln_bitmap_entry(bitmap, i));
    uint8_t *indices = ARENA_NEW(arena, uint8_t, bitmap->width * bitmap->height);
    for (uint32_t y = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++) {
            const uint32_t index = kiln_bitmap_pixel(bitmap, x, y);
            indices[y * bitmap->width + x] = (uint8_t)index;
            palette.count = KILN_MAX(palette.count, index + 1);
        }
    }
    return image_from_indices(arena, bitmap->width, bitmap->height, indices, &palette);
}

void bitmap_add_facts(cJSON *facts, const KilnBitmap *bitmap) {
    static const char *const names[KILN_BITMAP_FORMATS] = {"rgb565", "pal8", "rgba16", "ci8",
                                                           "ci4"};
    cJSON_AddNumberToObject(facts, "width", bitmap->width);
    cJSON_AddNumberToObject(facts, "height", bitmap->height);
    cJSON_AddStringToObject(facts, "pixel_format", names[bitmap->format]);
    if (bitmap->colours)
        cJSON_AddNumberToObject(facts, "colours", bitmap->colours);
    if (bitmap->keyed)
        cJSON_AddNumberToObject(facts, "key", bitmap->key);
    cJSON_AddNumberToObject(facts, "stride", bitmap->stride);
    cJSON_AddNumberToObject(facts, "pixel_bytes", bitmap->stride * bitmap->height);
}

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_BITMAP_MAGIC);
}

static void check(KilnBytes file, KilnChecker *checker) {
    KilnBitmap bitmap;
    const KilnStatus status = kiln_bitmap_view(file, &bitmap);
    if (status != KILN_OK) {
        kiln_report(checker, KILN_ERROR,
                    status == KILN_TRUNCATED ? "bitmap-truncated" : "bitmap-header", "%s",
                    kiln_status_text(status));
        return;
    }
    for (uint32_t y = 0; kiln_bitmap_layouts[bitmap.format].entry_bytes && y < bitmap.height; y++) {
        for (uint32_t x = 0; x < bitmap.width; x++) {
            const uint32_t index = kiln_bitmap_pixel(&bitmap, x, y);
            if (index < bitmap.colours)
                continue;
            kiln_report(checker, KILN_ERROR, "bitmap-index",
                        "the pixel at %u,%u is index %u, and the palette has %u entries", x, y,
                        index, bitmap.colours);
            return;
        }
    }
}

static bool view(Job *job, const Source *source, KilnBitmap *bitmap) {
    KilnBytes file;
    if (!source_bytes(job, source, &file))
        return false;
    const KilnStatus status = kiln_bitmap_view(file, bitmap);
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnBitmap bitmap;
    if (!view(job, source, &bitmap))
        return false;
    bitmap_add_facts(facts, &bitmap);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnBitmap bitmap;
    if (!view(job, source, &bitmap))
        return false;
    const Image image = bitmap_to_image(job->arena, &bitmap);
    return image_output_png(job, settings->output, &image);
}

const Format bitmap_format = {
    .name = "bitmap",
    .extensions = "kbm",
    .recognise = recognise,
    .check_bytes = check,
    .describe = describe,
    .export_extensions = "png",
    .export = export,
};
