// Writes 16-bit WAV files, with their loops.
#ifndef KILN_READ_SOUND_WAV_H
#define KILN_READ_SOUND_WAV_H

#include "converters/base/output.h"
#include "converters/read/sound/sound.h"

// A whole file. Gives NULL on failure.
Output *wav_output(Job *job, const char *path, const Sound *sound);

// The same in pieces: `sound->samples` is not used, and exactly its frames must be appended.
Output *wav_open(Job *job, const char *path, const Sound *sound);
bool wav_append(Job *job, Output *output, const int16_t *samples, size_t count);

// The bytes of a whole file, under 4 GiB.
KilnBytes wav_bytes(Arena *arena, const Sound *sound);

#endif
