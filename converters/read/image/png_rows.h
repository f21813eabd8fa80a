// The quick way through the commonest PNGs: 8-bit RGB or RGBA, not interlaced. Through libpng and
// zlib alone, a whole conversion to 16 colours takes a fifth longer. libpng still reads the header,
// every other kind of PNG, and any file that these calls turn down, so it alone judges what is
// damaged.
#ifndef KILN_READ_IMAGE_PNG_ROWS_H
#define KILN_READ_IMAGE_PNG_ROWS_H

#include "converters/base/kernel.h"
#include "converters/read/image/image.h"

// Rewrites a file's IDAT chunks as one, and gives its data. Gives NULL data, and changes nothing,
// if they are not all whole.
KilnBytes png_join_data(uint8_t *file, size_t size);

// Fills in the pixels of an image whose size is set. `channels` is 3 or 4.
bool png_inflate_rows(Arena *arena, KilnBytes data, size_t channels, Image *image);

// Undoes the rows' filters. `raw` may lie in the same buffer as `pixels` if it stays ahead of them,
// and one byte past its end must be readable. Fails on a filter that does not exist.
KERNEL_DECLARE(bool, png_unfilter, (const uint8_t *raw, size_t channels, const Image *image));

#endif
