// Options that the tools which make and read ADPCM have in common.
#ifndef KILN_PS1_SOUND_SOUND_OPTIONS_H
#define KILN_PS1_SOUND_SOUND_OPTIONS_H

#include "converters/base/options.h"
#include "converters/reduce/sound/load.h"

extern const Choice arithmetic_choices[], match_choices[];

// Rows for an option table. `field` is the offset of a KilnArithmetic or a SampleMatch in the
// tool's settings, and `base` that of a SoundSettings.
// clang-format off
#define ARITHMETIC_OPTION(field)                                                                   \
    {"arithmetic", OPTION_CHOICE, (field), .choices = arithmetic_choices,                          \
     .help = "whose ADPCM decoder plays the sound (default: ps1)"}

#define MATCH_OPTIONS(field)                                                                       \
    {"match", OPTION_CHOICE, (field), .choices = match_choices, .command_line_only = true,         \
     .help = "bring the chip's output or the samples nearest to the source (default: heard)"},     \
    {"sound-match", OPTION_CHOICE, (field), .choices = match_choices,                              \
     .help = "the same, under the name that a manifest uses (default: heard)"}

#define SOUND_LEVEL_OPTIONS(base)                                                                  \
    {"gain", OPTION_NUMBER, (base) + offsetof(SoundSettings, gain), "DB",                          \
     "make it louder or, below 0, quieter (default: 0)", -SOUND_MAX_GAIN, SOUND_MAX_GAIN},         \
    {"normalize", OPTION_FLAG, (base) + offsetof(SoundSettings, normalize),                        \
     .help = "bring the peak to full scale, before --gain"},                                       \
    {"trim", OPTION_FLAG, (base) + offsetof(SoundSettings, trim),                                  \
     .help = "drop the silence at both ends"}

#define SOUND_LOOP_OPTION(base)                                                                    \
    {"loop", OPTION_CUSTOM, (base) + offsetof(SoundSettings, loop), "START[:END]|cue|none",        \
     .parse = sound_parse_loop,                                                                    \
     .help = "loop from frame START up to END, or to the end (default: the file's own loop)"}
// clang-format on

#endif
