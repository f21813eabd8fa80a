#include "converters/read/image/image.h"

#include <string.h>

Image image_new(Arena *arena, unsigned width, unsigned height) {
    return (Image){
        .width = width, .height = height, .pixels = ARENA_NEW(arena, Rgba, (size_t)width * height)};
}

Image image_from_indices(Arena *arena, unsigned width, unsigned height, uint8_t *indices,
                         const Palette *palette) {
    Image image = image_new(arena, width, height);
    image.indices = indices;
    image.palette = arena_copy(arena, palette, sizeof *palette);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = palette->colours[indices[i]];
    return image;
}

void image_release(Arena *arena, Image *image) {
    arena_release(arena, image->pixels);
    arena_release(arena, image->indices);
    arena_release(arena, image->palette);
    *image = (Image){.width = image->width, .height = image->height};
}

Image image_window(Arena *arena, const Image *image, int64_t x, int64_t y, unsigned width,
                   unsigned height) {
    const int64_t left = KILN_MAX(x, 0), right = KILN_MIN(x + width, image->width);
    const int64_t top = KILN_MAX(y, 0), bottom = KILN_MIN(y + height, image->height);
    const bool inside = right - left == width && bottom - top == height;
    const unsigned clear = image->indices && !inside ? palette_find_clear(image->palette) : 0;
    Image part = image_new(arena, width, height);
    if (image->indices && clear < image->palette->count) {
        part.indices =
            memset(ARENA_NEW(arena, uint8_t, image_area(&part)), (int)clear, image_area(&part));
        part.palette = arena_copy(arena, image->palette, sizeof *image->palette);
    }
    for (int64_t row = top; row < bottom && left < right; row++) {
        const int64_t from = row * image->width + left, to = (row - y) * width + left - x;
        memcpy(part.pixels + to, image->pixels + from, (size_t)(right - left) * sizeof(Rgba));
        if (part.indices)
            memcpy(part.indices + to, image->indices + from, (size_t)(right - left));
    }
    return part;
}

Image image_crop(Arena *arena, const Image *image, unsigned x, unsigned y, unsigned width,
                 unsigned height) {
    return image_window(arena, image, x, y, width, height);
}

static void drop_indices(Image *image) {
    image->indices = NULL;
    image->palette = NULL;
}

static bool share_palette(const Image *a, const Image *b) {
    return a->indices && b->indices && palettes_equal(a->palette, b->palette);
}

// `top` must not be clear.
static Rgba blend(Rgba top, Rgba under) {
    const int upper = top.a * 255, lower = under.a * (255 - top.a), all = upper + lower;
    return (Rgba){(uint8_t)((top.r * upper + under.r * lower + all / 2) / all),
                  (uint8_t)((top.g * upper + under.g * lower + all / 2) / all),
                  (uint8_t)((top.b * upper + under.b * lower + all / 2) / all),
                  (uint8_t)((all + 127) / 255)};
}

void image_overlay(Image *canvas, const Image *top) {
    const bool shared = share_palette(canvas, top);
    for (size_t i = 0; i < image_area(canvas); i++) {
        if (!top->pixels[i].a)
            continue;
        canvas->pixels[i] = blend(top->pixels[i], canvas->pixels[i]);
        if (!shared || rgba_word(canvas->pixels[i]) != rgba_word(top->pixels[i]))
            drop_indices(canvas);
        if (canvas->indices)
            canvas->indices[i] = top->indices[i];
    }
}

void image_tint(Image *image, Rgba tint) {
    for (size_t i = 0; i < image_area(image); i++)
        image->pixels[i] = rgba_tinted(image->pixels[i], tint);
    for (unsigned i = 0; image->palette && i < image->palette->count; i++)
        image->palette->colours[i] = rgba_tinted(image->palette->colours[i], tint);
}

void image_paste(Image *canvas, const Image *part, unsigned x, unsigned y) {
    if (!share_palette(canvas, part))
        drop_indices(canvas);
    for (size_t row = 0; row < part->height; row++) {
        const size_t to = (y + row) * canvas->width + x;
        memcpy(canvas->pixels + to, part->pixels + row * part->width, part->width * sizeof(Rgba));
        if (canvas->indices)
            memcpy(canvas->indices + to, part->indices + row * part->width, part->width);
    }
}

bool palettes_equal(const Palette *a, const Palette *b) {
    return a->count == b->count && memcmp(a->colours, b->colours, a->count * sizeof(Rgba)) == 0;
}

unsigned palette_find_clear(const Palette *palette) {
    unsigned index = 0;
    while (index < palette->count && palette->colours[index].a)
        index++;
    return index;
}

static void clear_matches(Rgba *colours, size_t count, Rgba key) {
    for (size_t i = 0; i < count; i++)
        if (colours[i].r == key.r && colours[i].g == key.g && colours[i].b == key.b)
            colours[i].a = 0;
}

void image_clear_colour(Image *image, Rgba key) {
    clear_matches(image->pixels, image_area(image), key);
    if (image->palette)
        clear_matches(image->palette->colours, image->palette->count, key);
}

void image_clear_index(Image *image, unsigned index) {
    image->palette->colours[index].a = 0;
    for (size_t i = 0; i < image_area(image); i++)
        if (image->indices[i] == index)
            image->pixels[i].a = 0;
}

void image_cut_alpha(Image *image, unsigned threshold) {
    for (size_t i = 0; i < image_area(image); i++)
        image->pixels[i].a = image->pixels[i].a < threshold ? 0 : 255;
    for (unsigned i = 0; image->palette && i < image->palette->count; i++)
        image->palette->colours[i].a = image->palette->colours[i].a < threshold ? 0 : 255;
}

void image_flip(Image *image, bool across, bool down) {
    for (size_t y = 0, at = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++, at++) {
            const size_t twin = (down ? image->height - 1 - y : y) * image->width +
                                (across ? image->width - 1 - x : x);
            if (twin <= at)
                continue;
            const Rgba pixel = image->pixels[at];
            image->pixels[at] = image->pixels[twin];
            image->pixels[twin] = pixel;
            if (image->indices) {
                const uint8_t index = image->indices[at];
                image->indices[at] = image->indices[twin];
                image->indices[twin] = index;
            }
        }
    }
}

void image_transpose(Arena *arena, Image *image) {
    Image old = image_crop(arena, image, 0, 0, image->width, image->height);
    image->width = old.height;
    image->height = old.width;
    for (size_t y = 0, at = 0; y < old.height; y++) {
        for (size_t x = 0; x < old.width; x++, at++) {
            image->pixels[x * image->width + y] = old.pixels[at];
            if (old.indices)
                image->indices[x * image->width + y] = old.indices[at];
        }
    }
    image_release(arena, &old);
}
