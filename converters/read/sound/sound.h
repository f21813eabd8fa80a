// A sound as plain 16-bit samples.
#ifndef KILN_READ_SOUND_SOUND_H
#define KILN_READ_SOUND_SOUND_H

#include "formats/bytes.h"

enum { SOUND_MAX_SECONDS = 4 * 3600, MIDDLE_C = 60 };

// In frames. `end` is the first frame after the loop, and 0 if there is no loop.
typedef struct {
    size_t start, end;
} SoundLoop;

typedef struct {
    const int16_t *samples; // the channels of a frame side by side
    size_t frames;
    unsigned channels;
    unsigned rate; // Hz
    SoundLoop loop;
} Sound;

#endif
