// Frames as the encoder takes them: full-range BT.601, with a sample of chroma to 2x2 of luma, and
// room to the next multiple of 16 pixels each way.
#ifndef KILN_REDUCE_VIDEO_FRAME_H
#define KILN_REDUCE_VIDEO_FRAME_H

#include "converters/read/image/image.h"
#include "converters/read/video/video.h"

VideoFrame frame_new(Arena *arena, unsigned width, unsigned height);

// From a picture of the frame's size, laid over black.
void frame_from_image(const VideoFrame *frame, const Image *image);

// Fills the spare room with the last column and row.
void frame_pad(const VideoFrame *frame);

// Turns the frames of one source into frames of one size.
typedef struct FrameScaler FrameScaler;
FrameScaler *frame_scaler_new(Arena *arena, const VideoFrame *from, bool full_range,
                              const VideoFrame *to);
void frame_scale(const FrameScaler *scaler, const VideoFrame *from, const VideoFrame *to);

#endif
