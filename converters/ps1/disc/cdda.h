// A sound file as the sectors of an audio track.
#ifndef KILN_PS1_DISC_CDDA_H
#define KILN_PS1_DISC_CDDA_H

#include "converters/base/input.h"
#include "converters/reduce/sound/load.h"

typedef struct {
    uint32_t sectors; // the last is filled up with silence
    bool is_raw;      // already as a CD holds it
    Source raw;
    uint64_t raw_offset;
    SoundStream sound;
} Cdda;

bool cdda_open(Job *job, const char *path, Cdda *cdda);
void cdda_close(const Cdda *cdda);

// The next `count` sectors, into memory aligned for samples.
bool cdda_read(Job *job, Cdda *cdda, void *sectors, uint32_t count);

// The same as a file, to be read in whole sectors.
bool cdda_as_source(Job *job, const char *path, Source *source);

#endif
