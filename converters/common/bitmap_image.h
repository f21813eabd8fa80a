// What a bitmap file shows.
#ifndef KILN_COMMON_BITMAP_IMAGE_H
#define KILN_COMMON_BITMAP_IMAGE_H

#include "converters/base/format.h"
#include "converters/base/options.h"
#include "converters/read/image/image.h"
#include "formats/bitmap.h"

extern const Format bitmap_format;

// In the formats' own order.
extern const Choice bitmap_format_choices[];

// The bits of a pixel or a palette entry, from the highest down.
typedef struct {
    uint8_t grey, red, green, blue, alpha;
} BitmapChannels;

extern const BitmapChannels bitmap_channels[KILN_BITMAP_FORMATS];

// Between a pixel or a palette entry and its colour. The first is not for the grey formats.
uint32_t bitmap_value(KilnBitmapFormat format, Rgba colour);
Rgba bitmap_colour(KilnBitmapFormat format, uint32_t value);

// An index past the palette shows as clear.
Image bitmap_to_image(Arena *arena, const KilnBitmap *bitmap);
bool bitmap_picture(Job *job, const Source *source, int palette, Image *image);

void bitmap_add_facts(cJSON *facts, const KilnBitmap *bitmap);

#endif
