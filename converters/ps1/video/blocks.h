// Where a macroblock's six blocks lie in a frame.
#ifndef KILN_PS1_VIDEO_BLOCKS_H
#define KILN_PS1_VIDEO_BLOCKS_H

#include "converters/read/video/video.h"

enum { CR_BLOCK, CB_BLOCK, FIRST_LUMA_BLOCK };

static inline VideoPlane bs_block_in_frame(const VideoFrame *frame, size_t column, size_t row,
                                           unsigned part) {
    const VideoPlane *plane = &frame->planes[part < FIRST_LUMA_BLOCK ? 2 - part : 0];
    if (part >= FIRST_LUMA_BLOCK) {
        column = 2 * column + (part - FIRST_LUMA_BLOCK) % 2;
        row = 2 * row + (part - FIRST_LUMA_BLOCK) / 2;
    }
    return (VideoPlane){.samples = plane->samples + 8 * (row * plane->stride + column),
                        .width = 8,
                        .height = 8,
                        .stride = plane->stride};
}

#endif
