// A sound file becomes plain 16-bit samples, a piece at a time.
#ifndef KILN_COMMON_PCM_CONVERT_H
#define KILN_COMMON_PCM_CONVERT_H

#include "converters/reduce/sound/load.h"

typedef struct {
    SoundSettings sound;
    int big_endian;
} PcmSettings;

bool pcm_convert(Job *job, const char *input, const char *output, const PcmSettings *settings,
                 Effort effort);

#endif
