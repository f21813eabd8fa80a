// What a bitmap file shows.
#ifndef KILN_COMMON_BITMAP_IMAGE_H
#define KILN_COMMON_BITMAP_IMAGE_H

#include "converters/base/format.h"
#include "converters/read/image/image.h"
#include "formats/bitmap.h"

extern const Format bitmap_format;

// An index past the palette shows as clear.
Image bitmap_to_image(Arena *arena, const KilnBitmap *bitmap);

void bitmap_add_facts(cJSON *facts, const KilnBitmap *bitmap);

#endif
