// BMP files. stb_image loses the indices of some, and refuses or misreads the masks of others.
#ifndef KILN_READ_IMAGE_BMP_H
#define KILN_READ_IMAGE_BMP_H

#include "converters/read/image/image.h"

bool is_bmp(KilnBytes file);

bool bmp_decode(Job *job, const char *name, KilnBytes file, Image *image);

#endif
