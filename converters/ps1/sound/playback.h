// SPU ADPCM back to a sound, for info and export.
#ifndef KILN_PS1_SOUND_PLAYBACK_H
#define KILN_PS1_SOUND_PLAYBACK_H

#include "converters/base/format.h"
#include "converters/base/output.h"
#include "converters/read/sound/sound.h"
#include "formats/adpcm.h"

// The length and loop of what a voice plays, without the silent opening and closing blocks.
Sound playback_outline(KilnAdpcmShape shape, unsigned rate);

// Decodes one sample into a WAV file with its loop.
bool playback_export(Job *job, const char *path, KilnBytes blocks, unsigned rate,
                     const ExportSettings *settings);

// The same for samples that have been decoded.
bool playback_write(Job *job, const char *path, const Sound *sound, const ExportSettings *settings);

// Adds the frames, the seconds and the loop.
void playback_describe(const Sound *sound, cJSON *facts);

// To the millisecond.
double playback_seconds(size_t frames, unsigned rate);

#endif
