// Mixes a file's channels down to fewer, or copies them to more.
#ifndef KILN_REDUCE_SOUND_MIX_H
#define KILN_REDUCE_SOUND_MIX_H

#include "converters/read/sound/file.h"

enum { MIX_MAX_CHANNELS = 24 };

typedef struct {
    size_t sources, channels;
    float weights[MIX_MAX_CHANNELS][MIX_MAX_CHANNELS]; // [to][from]
} ChannelMix;

// Each channel is a weighted mean. To mix down it listens to the file first, and leaves it at any
// frame: sources that would cancel are inverted, and silent ones do not lower the rest.
bool mix_plan(SoundFile *file, size_t channels, ChannelMix *mix);

void mix_frames(const ChannelMix *mix, const float *from, float *to, size_t frames);

#endif
