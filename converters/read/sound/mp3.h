// Finds the seams in MP3 files that were joined end to end. A decoder stops at the first.
#ifndef KILN_READ_SOUND_MP3_H
#define KILN_READ_SOUND_MP3_H

#include "converters/base/input.h"

typedef struct {
    uint64_t start, end; // in the file
    unsigned rate, channels;
} Mp3Stream;

typedef LIST(Mp3Stream) Mp3Streams;

enum { MP3_MOST_STREAMS = 4096 };

// It reads only the frames' headers. A file of free bit rate has no streams that it can find.
bool mp3_find_streams(Job *job, const Source *source, Mp3Streams *streams);

#endif
