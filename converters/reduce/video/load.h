// Reads y4m, numbered pictures or, through ffmpeg, any video, at any size and frame rate.
#ifndef KILN_REDUCE_VIDEO_LOAD_H
#define KILN_REDUCE_VIDEO_LOAD_H

#include "converters/reduce/video/frame.h"

typedef struct {
    unsigned width, height; // or 0: the source's shape, as large as fits 320x240
    FrameRate rate;
    bool still; // so a GIF is one picture, and a picture keeps its size if it is at most 640x512
} VideoSettings;

typedef struct VideoDecoder VideoDecoder;

typedef struct {
    const char *path;
    unsigned width, height;
    uint64_t frames;         // roughly, or 0 if that is not known beforehand
    unsigned sound_channels; // in the same file
    VideoDecoder *decoder;
} VideoStream;

// The stream closes with the job.
bool video_open(Job *job, const Texts *inputs, const VideoSettings *settings, VideoStream *stream);

// Fills and pads a frame made by frame_new(), or sets `ended`. Each frame is the source's nearest
// in time, so at the source's own rate each of its frames comes once.
bool video_read(const VideoStream *stream, const VideoFrame *frame, bool *ended);

#endif
