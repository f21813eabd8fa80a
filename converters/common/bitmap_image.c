#include "converters/common/bitmap_image.h"

#include "converters/read/image/colour.h"

const Choice bitmap_format_choices[] = {
    {"rgb565", KILN_BITMAP_RGB565}, {"pal8", KILN_BITMAP_PAL8}, {"rgba16", KILN_BITMAP_RGBA16},
    {"ci8", KILN_BITMAP_CI8},       {"ci4", KILN_BITMAP_CI4},   {"rgba32", KILN_BITMAP_RGBA32},
    {"i4", KILN_BITMAP_I4},         {"i8", KILN_BITMAP_I8},     {"ia4", KILN_BITMAP_IA4},
    {"ia8", KILN_BITMAP_IA8},       {"ia16", KILN_BITMAP_IA16}, {0},
};

const BitmapChannels bitmap_channels[KILN_BITMAP_FORMATS] = {
    [KILN_BITMAP_RGB565] = {.red = 5, .green = 6, .blue = 5},
    [KILN_BITMAP_PAL8] = {.red = 8, .green = 8, .blue = 8},
    [KILN_BITMAP_RGBA16] = {.red = 5, .green = 5, .blue = 5, .alpha = 1},
    [KILN_BITMAP_CI8] = {.red = 5, .green = 5, .blue = 5, .alpha = 1},
    [KILN_BITMAP_CI4] = {.red = 5, .green = 5, .blue = 5, .alpha = 1},
    [KILN_BITMAP_RGBA32] = {.red = 8, .green = 8, .blue = 8, .alpha = 8},
    [KILN_BITMAP_I4] = {.grey = 4},
    [KILN_BITMAP_I8] = {.grey = 8},
    [KILN_BITMAP_IA4] = {.grey = 3, .alpha = 1},
    [KILN_BITMAP_IA8] = {.grey = 4, .alpha = 4},
    [KILN_BITMAP_IA16] = {.grey = 8, .alpha = 8},
};

static uint32_t append_channel(uint32_t value, unsigned bits, uint32_t channel) {
    return value << bits | channel >> (8 - bits);
}

uint32_t bitmap_value(KilnBitmapFormat format, Rgba colour) {
    const BitmapChannels *bits = &bitmap_channels[format];
    uint32_t value = append_channel(0, bits->red, colour.r);
    value = append_channel(value, bits->green, colour.g);
    value = append_channel(value, bits->blue, colour.b);
    return append_channel(value, bits->alpha, colour.a);
}

// Takes the lowest channel off a value. One that the format lacks is full.
static uint8_t take_channel(uint32_t *value, unsigned bits) {
    const uint32_t level = *value & ((1U << bits) - 1);
    *value >>= bits;
    return bits ? channel_repeat(level, bits) : 255;
}

Rgba bitmap_colour(KilnBitmapFormat format, uint32_t value) {
    const BitmapChannels *bits = &bitmap_channels[format];
    Rgba colour = {.a = take_channel(&value, bits->alpha)};
    if (bits->grey) {
        colour.r = colour.g = colour.b = take_channel(&value, bits->grey);
        return colour;
    }
    colour.b = take_channel(&value, bits->blue);
    colour.g = take_channel(&value, bits->green);
    colour.r = take_channel(&value, bits->red);
    return colour;
}

static Image direct_image(Arena *arena, const KilnBitmap *bitmap) {
    const Image image = image_new(arena, bitmap->width, bitmap->height);
    for (uint32_t y = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++) {
            const uint32_t value = kiln_bitmap_pixel(bitmap, x, y);
            if (!bitmap->keyed || value != bitmap->key)
                image.pixels[y * bitmap->width + x] = bitmap_colour(bitmap->format, value);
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
            palette.colours[i] = bitmap_colour(bitmap->format, kiln_bitmap_entry(bitmap, i));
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
    cJSON_AddNumberToObject(facts, "width", bitmap->width);
    cJSON_AddNumberToObject(facts, "height", bitmap->height);
    cJSON_AddStringToObject(facts, "pixel_format", bitmap_format_choices[bitmap->format].name);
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

bool bitmap_picture(Job *job, const Source *source, int palette, Image *image) {
    (void)palette;
    KilnBitmap bitmap;
    if (!view(job, source, &bitmap))
        return false;
    *image = bitmap_to_image(job->arena, &bitmap);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    Image image;
    return bitmap_picture(job, source, 0, &image) &&
           image_output_png(job, settings->output, &image);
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
