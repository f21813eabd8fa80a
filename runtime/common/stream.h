// A long sound, a VAGi, that is read a piece at a time while the mixer plays it. Each console has a
// call that starts one and keeps it fed.
#ifndef KILN_COMMON_STREAM_H
#define KILN_COMMON_STREAM_H

#include "runtime/common/channel.h"

KILN_BEGIN_C

enum { KILN_STREAM_BYTES = 128 * 1024 }; // 2.6 s of stereo at 44100 Hz

// It is large: make it static.
typedef struct KilnStream {
    uint8_t volume;    // started as 127
    KilnStatus status; // KILN_BUSY while it plays, KILN_OK once it has ended, or why it failed
    uint32_t gaps;     // mixes that were silent because their bytes had not arrived

    // The rest is private.
    void (*add)(struct KilnStream *stream, uint32_t rate, int32_t master, KilnMix *mix);
    bool repeat, has_header;
    uint32_t rate, sides, interleave;
    uint32_t side_bytes, loop_offset; // in one channel
    uint32_t slots;                   // rows of chunks, one a channel, that the buffer holds
    uint32_t next_row;                // to be read from the file
    uint32_t arrived;                 // rows, in all
    struct {
        uint32_t row, offset; // the rows that it has passed, and its place in the channel
    } places[2];
    KilnChannel channels[2];
    uint8_t buffer[KILN_STREAM_BYTES];
} KilnStream;

// --- For the code that feeds one

typedef struct {
    uint32_t offset, size; // in the file; `size` is 0 if nothing is wanted now
    uint8_t *to;
} KilnStreamRead;

// It loops where its file says. Otherwise, with `repeat`, it starts again at its end.
void kiln_stream_start(KilnStream *stream, bool repeat);

static inline void kiln_stream_stop(KilnStream *stream) {
    if (stream->status == KILN_BUSY)
        stream->status = KILN_OK;
}

// The same answer until kiln_stream_arrived() says that this was read.
KilnStreamRead kiln_stream_wanted(KilnStream *stream);
void kiln_stream_arrived(KilnStream *stream, uint32_t size);

KILN_END_C

#endif
