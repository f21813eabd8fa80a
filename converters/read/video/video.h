// Frames of video in memory, as Y, Cb and Cr.
#ifndef KILN_READ_VIDEO_VIDEO_H
#define KILN_READ_VIDEO_VIDEO_H

#include "formats/bytes.h"

#define VIDEO_EXTENSIONS "y4m mp4 m4v mov mkv webm avi mpg mpeg ogv wmv flv"

enum { VIDEO_PLANES = 3, VIDEO_SIDE_LIMIT = 8192 };

typedef struct {
    uint8_t *samples;
    unsigned width, height;
    size_t stride;
} VideoPlane;

typedef struct {
    VideoPlane planes[VIDEO_PLANES];
} VideoFrame;

typedef struct {
    uint32_t frames, seconds;
} FrameRate;

// What is known of a source before its frames are read.
typedef struct {
    unsigned width, height;
    double pixel_shape; // a pixel's width over its height
} VideoShape;

#endif
