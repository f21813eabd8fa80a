// Sound files and instrument lists become a bank that fits sound RAM.
#ifndef KILN_PS1_SOUND_VAB_CONVERT_H
#define KILN_PS1_SOUND_VAB_CONVERT_H

#include "converters/reduce/sound/load.h"
#include "converters/reduce/sound/sample.h"

typedef struct {
    SoundSettings sound; // `max_rate` also lowers the rates that an instrument list asks for
    KilnArithmetic arithmetic;
    int budget; // bytes of sound RAM
    SampleMatch match;
} VabSettings;

// An output named .vh or .vb is written as both. An input named .json is an instrument list.
bool vab_convert(Job *job, const Texts *inputs, const char *output, const VabSettings *settings,
                 Effort effort, bool measure);

#endif
