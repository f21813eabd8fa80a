// Changes a plane's size and its range of levels.
#ifndef KILN_REDUCE_VIDEO_SCALE_KERNEL_H
#define KILN_REDUCE_VIDEO_SCALE_KERNEL_H

#include "converters/base/kernel.h"
#include "converters/read/video/video.h"
#include "converters/reduce/image/resize.h"

// Rows are read and written in whole eights of bytes.
typedef struct {
    const ResizeTaps *across, *down; // NULL for a side that keeps its size
    float gain, offset;
    float *wide_row, *row; // room for a row of each plane, and 8 more
} PlaneScaling;

KERNEL_DECLARE(void, plane_scale,
               (const PlaneScaling *scaling, const VideoPlane *from, const VideoPlane *to));

#endif
