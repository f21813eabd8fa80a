// A film's sound, as sectors of XA, encoded a few seconds at a time.
#ifndef KILN_PS1_VIDEO_SOUNDTRACK_H
#define KILN_PS1_VIDEO_SOUNDTRACK_H

#include "converters/reduce/sound/load.h"
#include "formats/xa.h"

typedef struct Soundtrack Soundtrack;

// From a sound file or, through ffmpeg, from a video. `settings` has a rate of XA's.
Soundtrack *soundtrack_open(Job *job, const char *path, const SoundSettings *settings,
                            Effort effort);

// The byte for its sectors' subheaders.
uint8_t soundtrack_coding(const Soundtrack *track);

// Fills the data of the next sector. After the sound's end that is silence.
bool soundtrack_next(Soundtrack *track, uint8_t data[KILN_CD_FORM2_BYTES]);

// Reads to the end, and warns if more than a moment of sound was left out.
bool soundtrack_finish(Soundtrack *track);

#endif
