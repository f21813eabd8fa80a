// How a mono sound's power runs over time, on round its loop or into silence.
#ifndef KILN_REDUCE_SOUND_LOUDNESS_H
#define KILN_REDUCE_SOUND_LOUDNESS_H

#include "converters/base/arena.h"
#include "converters/read/sound/sound.h"

enum { LOUDNESS_HOP = 512 }; // frames

typedef struct {
    double *energies; // up to each hop, and up to the end
    size_t frames;
    double after; // the power from the end on
    double peak;  // the power of the loudest hop
} Loudness;

// `gain` multiplies the samples.
Loudness loudness_of(Arena *arena, const Sound *sound, double gain);

// The mean square between two frames.
double loudness_between(const Loudness *loudness, double from, double to);

#endif
