// The formats that stb_image reads: GIF, JPEG, PSD and true-colour BMP.
#ifndef KILN_READ_IMAGE_STB_H
#define KILN_READ_IMAGE_STB_H

#include "converters/read/image/image.h"

// The file is the arena's. It is used as scratch space, and released.
bool stb_decode(Job *job, const char *name, uint8_t *file, size_t size, Image *image);

#endif
