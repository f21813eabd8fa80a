// The SPU's interpolation between samples. At any pitch it is a low-pass filter, 2 dB down at 0.2
// of the sample's rate and 9 dB at 0.4. The PS2's SPU2 has the same.
#ifndef KILN_REDUCE_SOUND_INTERPOLATOR_H
#define KILN_REDUCE_SOUND_INTERPOLATOR_H

#include "converters/base/arena.h"
#include "converters/read/sound/sound.h"

enum { INTERPOLATOR_TAPS = 4, INTERPOLATOR_PHASES = 256, INTERPOLATOR_POSITION_BITS = 12 };

typedef struct {
    int16_t weights[INTERPOLATOR_PHASES][INTERPOLATOR_TAPS]; // oldest sample first
} Interpolator;

Interpolator interpolator_new(void);

// The level between from[1] and from[2], at the fraction in the low bits of `position`.
static inline int16_t interpolator_level(const Interpolator *interpolator, const int16_t *from,
                                         uint32_t position) {
    const int16_t *weight = interpolator->weights[position >> 4 & (INTERPOLATOR_PHASES - 1)];
    return (int16_t)((from[0] * weight[0] + from[1] * weight[1] + from[2] * weight[2] +
                      from[3] * weight[3]) >>
                     15);
}

// A sound as it leaves a chip whose own rate is `clock`, at full volume and with no delay.
Sound interpolator_play(Arena *arena, const Sound *sound, unsigned clock);

#endif
