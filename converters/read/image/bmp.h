// Indexed BMP files. stb_image, which reads the other kinds, drops their palettes and does not know
// the run-length coding that ImageMagick, GIMP and Photoshop write.
#ifndef KILN_READ_IMAGE_BMP_H
#define KILN_READ_IMAGE_BMP_H

#include "converters/read/image/image.h"

bool is_indexed_bmp(KilnBytes file);
bool bmp_decode(Job *job, const char *name, KilnBytes file, Image *image);

#endif
