// Changes the rate of a stream of frames with a Kaiser-windowed sinc. Setting it up takes
// microseconds, it keeps its place exactly, so that a loop stays periodic, and it gives the same
// bits on every CPU. libsoxr's bits depend on the CPU, and it takes twice as long to XA's rate and
// four times as long over a short loop.
#ifndef KILN_REDUCE_SOUND_RESAMPLER_H
#define KILN_REDUCE_SOUND_RESAMPLER_H

#include "converters/base/job.h"

// The band that stays flat, as a part of the lower rate's, and how far aliases are kept out of it.
typedef enum {
    RESAMPLE_PCM,        // 91%, 95 dB
    RESAMPLE_ADPCM,      // 83%, 72 dB, which is well below ADPCM's own noise
    RESAMPLE_INSTRUMENT, // 77%, 65 dB: short, so that a loop can start early
    RESAMPLE_BEST,       // 97%, 140 dB: libsamplerate's best converter, which is far slower
} ResampleQuality;

static inline ResampleQuality resample_quality(Effort effort, ResampleQuality usual) {
    return effort == EFFORT_BEST ? RESAMPLE_BEST : usual;
}

enum { RESAMPLER_PIECE = 2048 }; // the most frames that are asked for, or given, at once

// Gives the next `frames` frames, or NULL on failure. Past its end a sound goes on as zeros.
typedef const float *(*ResamplerFeed)(void *context, size_t frames);

typedef struct Resampler Resampler;

// It gives `to` frames for every `from` that it is fed, both below 2^48, with no delay.
Resampler *resampler_new(Arena *arena, uint64_t from, uint64_t to, size_t channels,
                         ResampleQuality quality);
void resampler_release(Arena *arena, Resampler *resampler);

// The next frames, which last until the next call. Gives NULL if `feed` does.
const float *resampler_pull(Resampler *resampler, size_t frames, ResamplerFeed feed, void *context);

// How many input frames on either side an output frame depends on; `ratio` is to / from.
size_t resampler_reach(double ratio, ResampleQuality quality);

// Scales, rounds and clips. Gives the peak, or perhaps less if nothing was clipped.
float resampler_quantise(const float *levels, float gain, int16_t *samples, size_t count);

#endif
