// A sound file becomes a VAG: one sample, or an interleaved stream.
#ifndef KILN_PS1_SOUND_VAG_CONVERT_H
#define KILN_PS1_SOUND_VAG_CONVERT_H

#include "converters/reduce/sound/load.h"
#include "converters/reduce/sound/sample.h"

typedef struct {
    SoundSettings sound; // more than one channel makes a stream
    KilnArithmetic arithmetic;
    int interleave; // if not 0, a stream with this many bytes of each channel in a chunk
    bool raw;       // no header
    bool no_lead;   // no opening block of zeros
    SampleMatch match;
} VagSettings;

bool vag_convert(Job *job, const char *input, const char *output, const VagSettings *settings,
                 Effort effort, bool measure);

#endif
