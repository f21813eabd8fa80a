// Any other video, through the ffmpeg program. Linking its libraries would bring the GPL and 237
// MiB.
#ifndef KILN_READ_VIDEO_FFMPEG_H
#define KILN_READ_VIDEO_FFMPEG_H

#include "converters/base/program.h"
#include "converters/read/video/video.h"

typedef struct {
    VideoShape shape;        // of no size if there is no picture
    unsigned sound_channels; // 0, 1, or 2 for any more
} FfmpegProbe;

bool ffmpeg_probe(Job *job, const char *path, FfmpegProbe *probe);

typedef struct {
    Job *job;
    const char *path;
    Program *program; // NULL once it has ended
} FfmpegStream;

// The picture as full-range BT.601 y4m.
bool ffmpeg_open_video(Job *job, const char *path, unsigned width, unsigned height, FrameRate rate,
                       FfmpegStream *stream);

// The sound as 16-bit little-endian samples, from the time of the first frame.
bool ffmpeg_open_sound(Job *job, const char *path, unsigned rate, unsigned channels,
                       FfmpegStream *stream);

// A Y4mFeed. At the end it fails if the program did, or found the file cut short.
bool ffmpeg_read(void *stream, void *buffer, size_t size, size_t *count);

#endif
