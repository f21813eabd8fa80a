// The SPU's voices in software: ADPCM, interpolation, envelopes and noise, but no reverb.
#ifndef KILN_PS1_SONG_SPU_MODEL_H
#define KILN_PS1_SONG_SPU_MODEL_H

#include "converters/base/arena.h"
#include "formats/voices.h"

enum { SPU_MODEL_MOST_FRAMES = 887 }; // in one call: a PAL frame

typedef struct SpuModel SpuModel;

// `ram` is sound RAM from address 0. A voice that runs off its end falls silent.
SpuModel *spu_model_new(Arena *arena, KilnBytes ram);

// Acts as the pool's driver: takes its commands, plays `frames` stereo frames at full main volume
// and stores the envelopes' levels. Gives whether any voice still sounds.
bool spu_model_play(SpuModel *spu, KilnVoices *pool, int16_t *samples, size_t frames);

#endif
