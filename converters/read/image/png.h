// PNG files, for image_decode().
#ifndef KILN_READ_IMAGE_PNG_H
#define KILN_READ_IMAGE_PNG_H

#include "converters/read/image/image.h"

bool is_png(KilnBytes file);

// The file is used as scratch space.
bool png_decode(Job *job, const char *name, uint8_t *file, size_t size, Image *image);

#endif
