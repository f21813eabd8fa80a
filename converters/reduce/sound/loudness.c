#include "converters/reduce/sound/loudness.h"

#include <math.h>

enum { STRIDE = 3 }; // one frame in this many is looked at

static double mean_square(const Sound *sound, size_t first, size_t end) {
    int64_t sum = 0;
    for (size_t i = first; i < end; i += STRIDE)
        sum += sound->samples[i] * sound->samples[i];
    const size_t count = KILN_DIVIDE_UP(end - first, STRIDE);
    return count ? (double)sum / (double)count : 0;
}

Loudness loudness_of(Arena *arena, const Sound *sound, double gain) {
    const size_t hops = KILN_DIVIDE_UP(sound->frames, LOUDNESS_HOP);
    Loudness loudness = {.energies = ARENA_NEW(arena, double, hops + 1),
                         .frames = sound->frames,
                         .after =
                             gain * gain * mean_square(sound, sound->loop.start, sound->loop.end)};
    for (size_t hop = 0; hop < hops; hop++) {
        const size_t first = hop * LOUDNESS_HOP;
        const size_t end = KILN_MIN(first + LOUDNESS_HOP, sound->frames);
        const double power = gain * gain * mean_square(sound, first, end);
        loudness.energies[hop + 1] = loudness.energies[hop] + power * (double)(end - first);
        loudness.peak = fmax(loudness.peak, power);
    }
    return loudness;
}

static double energy_by(const Loudness *loudness, double frame) {
    const double frames = (double)loudness->frames;
    if (frame >= frames)
        return loudness->energies[KILN_DIVIDE_UP(loudness->frames, LOUDNESS_HOP)] +
               loudness->after * (frame - frames);
    const size_t hop = (size_t)frame / LOUDNESS_HOP;
    const double first = (double)(hop * LOUDNESS_HOP);
    const double *energy = &loudness->energies[hop];
    return energy[0] +
           (energy[1] - energy[0]) * (frame - first) / fmin(LOUDNESS_HOP, frames - first);
}

double loudness_between(const Loudness *loudness, double from, double to) {
    return fmax(energy_by(loudness, to) - energy_by(loudness, from), 0) / fmax(to - from, 1e-9);
}
