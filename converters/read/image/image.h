// Pictures in memory, and the ways in and out of it.
#ifndef KILN_READ_IMAGE_IMAGE_H
#define KILN_READ_IMAGE_IMAGE_H

#include "converters/base/job.h"

#define IMAGE_EXTENSIONS "png bmp tga jpg jpeg gif psd"

enum {
    IMAGE_SIDE_LIMIT = 16384, // pixels
    PALETTE_LIMIT = 256,
};

// sRGB as stored, not premultiplied.
typedef struct {
    uint8_t r, g, b, a;
} Rgba;

typedef struct {
    Rgba colours[PALETTE_LIMIT];
    unsigned count;
} Palette;

typedef struct {
    unsigned width, height;
    Rgba *pixels; // top row first, with no gaps

    // Also set for an indexed source, whose order is to be kept. Whoever changes `pixels` must set
    // both to NULL.
    uint8_t *indices;
    Palette *palette;
} Image;

static inline size_t image_area(const Image *image) {
    return (size_t)image->width * image->height;
}

// A colour as one number, for comparing and hashing.
static inline uint32_t rgba_word(Rgba colour) {
    return colour.r | (uint32_t)colour.g << 8 | (uint32_t)colour.b << 16 | (uint32_t)colour.a << 24;
}

// Brightness, from 0 to 2550.
static inline int rgba_luma(Rgba colour) {
    return 3 * colour.r + 6 * colour.g + colour.b;
}

static inline Rgba rgba_tinted(Rgba colour, Rgba tint) {
    return (Rgba){(uint8_t)((colour.r * tint.r + 127) / 255),
                  (uint8_t)((colour.g * tint.g + 127) / 255),
                  (uint8_t)((colour.b * tint.b + 127) / 255), colour.a};
}

bool palettes_equal(const Palette *a, const Palette *b);

// The first entry with an alpha of 0, or `count` if there is none.
unsigned palette_find_clear(const Palette *palette);

// All clear.
Image image_new(Arena *arena, unsigned width, unsigned height);

// An indexed image, with its pixels filled in. It keeps `indices`, and copies the palette.
Image image_from_indices(Arena *arena, unsigned width, unsigned height, uint8_t *indices,
                         const Palette *palette);

// Gives back an image's memory early. Its size stays.
void image_release(Arena *arena, Image *image);

// Any of IMAGE_EXTENSIONS or an Aseprite file's first frame, told by content, and set upright.
// `name` is for messages.
bool image_load(Job *job, const char *path, Image *image);
bool image_decode(Job *job, const char *name, KilnBytes file, Image *image);

// The size that a file's header states, with nothing decoded. False if that cannot be read.
bool image_stated_size(KilnBytes file, unsigned *width, unsigned *height);

// The picture as a PNG output.
bool image_output_png(Job *job, const char *path, const Image *image);

// Appends a PNG file to a writer made by arena_writer(). An indexed image stays indexed.
void image_write_png(Arena *arena, const Image *image, KilnWriter *writer);

// A copy of a rectangle that lies inside the image. An indexed image stays indexed.
Image image_crop(Arena *arena, const Image *image, unsigned x, unsigned y, unsigned width,
                 unsigned height);

// The same for any rectangle. What lies outside the image is clear, which an indexed image stays
// indexed through only if it has a clear entry.
Image image_window(Arena *arena, const Image *image, int64_t x, int64_t y, unsigned width,
                   unsigned height);

// Lays `top` over a canvas of its size. An indexed canvas stays indexed if no new colour results.
void image_overlay(Image *canvas, const Image *top);

// Multiplies red, green and blue. An indexed image stays indexed, on a palette of its own.
void image_tint(Image *image, Rgba tint);

// Copies all of `part` to x, y, where it must fit. An indexed canvas stays indexed only if `part`
// has the same palette.
void image_paste(Image *canvas, const Image *part, unsigned x, unsigned y);

void image_flip(Image *image, bool across, bool down);
void image_transpose(Arena *arena, Image *image);

// Colour keys. An indexed image stays indexed, and only such an image has an `index`.
void image_clear_colour(Image *image, Rgba key);
void image_clear_index(Image *image, unsigned index);

// Makes alpha below `threshold` clear, and the rest solid. An indexed image stays indexed.
void image_cut_alpha(Image *image, unsigned threshold);

#endif
