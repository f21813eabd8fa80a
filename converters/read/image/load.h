// What the decoders behind image_decode() share.
#ifndef KILN_READ_IMAGE_LOAD_H
#define KILN_READ_IMAGE_LOAD_H

#include "converters/read/image/image.h"

// Refuses an image that is empty, or past IMAGE_SIDE_LIMIT.
bool image_size_allowed(Job *job, const char *name, uint64_t width, uint64_t height);

// The error for a file that ends too soon.
bool image_fail_short(Job *job, const char *name);

// Makes an image whose size is set an indexed one. Refuses an index past the palette.
bool image_take_indices(Job *job, const char *name, uint8_t *indices, const Palette *palette,
                        Image *image);

#endif
