// The way up that a camera or a phone has recorded beside a picture's pixels.
#ifndef KILN_READ_IMAGE_ORIENTATION_H
#define KILN_READ_IMAGE_ORIENTATION_H

#include "converters/read/image/image.h"

// The EXIF orientation of a JPEG or a PNG, from 1 to 8. It is 1, upright, if there is none.
unsigned exif_orientation(KilnBytes file);

void image_set_upright(Arena *arena, Image *image, unsigned orientation);

#endif
