// Scaling a picture.
#ifndef KILN_REDUCE_IMAGE_RESIZE_H
#define KILN_REDUCE_IMAGE_RESIZE_H

#include "converters/read/image/image.h"

// Filters in linear light, with colours weighted by alpha so that edges get no fringe.
Image image_resize(Arena *arena, const Image *image, unsigned width, unsigned height);

// The source pixels that make up one new pixel along an axis.
typedef struct {
    unsigned first, count;
    const float *weights;
} ResizeTaps;

// One for each new pixel.
ResizeTaps *resize_plan_axis(Arena *arena, unsigned from, unsigned to);

#endif
