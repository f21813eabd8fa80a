// TGA files. stb_image drops their palettes, mirrors those stored right to left, and takes a spare
// fourth byte for alpha.
#ifndef KILN_READ_IMAGE_TGA_H
#define KILN_READ_IMAGE_TGA_H

#include "converters/read/image/image.h"

// The format has no signature, so this goes by whether the header makes sense.
bool is_tga(KilnBytes file);
bool tga_decode(Job *job, const char *name, KilnBytes file, Image *image);

#endif
