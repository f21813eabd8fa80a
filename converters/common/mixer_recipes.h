// What the 64DD and the GP2X make of sounds and songs, for the runtime's software mixer.
#ifndef KILN_COMMON_MIXER_RECIPES_H
#define KILN_COMMON_MIXER_RECIPES_H

#include "converters/common/linking/recipe.h"

extern const Tool pcm_tool, vag_tool, vag_stream_tool, vab_tool, seq_tool;

// clang-format off
#define MIXER_RECIPES                                                                              \
    {.from = "sound", .tool = &pcm_tool, .extension = "kpc", .lowering = &plain_rate_lowering},    \
    {.from = "sound", .as = "adpcm", .tool = &vag_tool, .extension = "vag",                        \
     .lowering = &plain_rate_lowering},                                                            \
    {.from = "sound", .as = "stream", .tool = &vag_stream_tool, .extension = "vag"},               \
    {.from = "sound", .as = "vab", .tool = &vab_tool, .extension = "vab", .sharing = SHARE_FILE},  \
    {.from = "instruments", .tool = &vab_tool, .extension = "vab"},                                \
    {.from = "song", .tool = &seq_tool, .extension = "seq", .sharing = SHARE_RUN,                  \
     .shared_option = "bank", .shared_extension = "vab"}

// The mixer lacks the SPU's dull interpolation, for which samples would otherwise be brightened.
#define MIXER_DEFAULT (TargetDefault){"sound-match", "stored"}
// clang-format on

#endif
