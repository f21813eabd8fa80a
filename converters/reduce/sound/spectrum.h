// The power spectrum of a short stretch of sound.
#ifndef KILN_REDUCE_SOUND_SPECTRUM_H
#define KILN_REDUCE_SOUND_SPECTRUM_H

#include "converters/base/arena.h"

typedef struct {
    size_t size;
    float *cosines, *sines; // of one turn, in `size` steps
    float *real, *imaginary;
} Analyser;

// `size` is a power of two.
Analyser analyser_new(Arena *arena, size_t size);

// Takes `size` samples that lie `stride` apart, through a Hann window, and adds their power to
// the `size` / 2 bins of `power`.
void analyser_add(const Analyser *analyser, const int16_t *samples, size_t stride, double *power);

#endif
