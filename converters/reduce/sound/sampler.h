// Plays a sound as a sampler would, at another rate: round its loop, or on into silence.
#ifndef KILN_REDUCE_SOUND_SAMPLER_H
#define KILN_REDUCE_SOUND_SAMPLER_H

#include "converters/read/sound/sound.h"
#include "converters/reduce/sound/resampler.h"

// Gives the next frames of a sound that is not in memory. It is read once, in order.
typedef struct {
    bool (*read)(void *context, int16_t *samples, size_t frames);
    void *context;
} SoundReader;

typedef struct Sampler Sampler;

// It will be asked for `frames` in all, at `ratio` times the sound's rate. `reader` is used only
// if the sound has no samples. Both must outlast it.
Sampler *sampler_new(Arena *arena, const Sound *sound, const SoundReader *reader, double ratio,
                     ResampleQuality quality, size_t frames);
void sampler_release(Arena *arena, Sampler *sampler);

// Fails only if the reader does.
bool sampler_play(Sampler *sampler, int16_t *samples, size_t frames);

#endif
