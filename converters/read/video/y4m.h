// YUV4MPEG2: a line of text, then each frame's planes after a line of their own.
#ifndef KILN_READ_VIDEO_Y4M_H
#define KILN_READ_VIDEO_Y4M_H

#include "converters/base/output.h"
#include "converters/read/video/video.h"

#define Y4M_MAGIC "YUV4MPEG2 "

// Gives the next bytes, and stops short only at the end.
typedef bool (*Y4mFeed)(void *context, void *buffer, size_t size, size_t *count);

typedef struct {
    Job *job;
    const char *path;
    Y4mFeed feed;
    void *context;

    VideoShape shape;
    FrameRate rate;
    bool full_range;    // or else Y is from 16 to 235, and Cb and Cr from 16 to 240
    unsigned bits;      // of a stored sample
    size_t frame_bytes; // stored, without the frame's line
    size_t frames_read;
    VideoFrame frame; // the last one read, at 8 bits
} Y4mReader;

// Set the first four fields beforehand.
bool y4m_open(Y4mReader *reader);
bool y4m_read(Y4mReader *reader, bool *ended);

// Writes full-range 4:2:0.
Output *y4m_output_open(Job *job, const char *path, unsigned width, unsigned height,
                        FrameRate rate);
bool y4m_output_frame(Job *job, Output *output, const VideoFrame *frame);

#endif
