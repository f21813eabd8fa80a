// One joint's rotation, translation or scale in a clip, as few and as narrow keys.
#ifndef KILN_PS1_ACTOR_TRACK_H
#define KILN_PS1_ACTOR_TRACK_H

#include "converters/ps1/actor/samples.h"

typedef struct {
    const ClipSamples *samples;
    uint8_t joint;
    KilnTrackTarget target;
    KilnJointValue rest;
} Curve;

// Errors are in the units of the curve's values; for a rotation, that is half of its angle in
// radians, times KILN_QUATERNION_ONE.

// What straight lines between all its ticks would miss by.
double curve_least_error(const Curve *curve);

// Appends a KilnTrack that stays within `tolerance` at every tick, or nothing if the joint's value
// at rest does that. Gives false if the track would be too large.
bool curve_write(Arena *arena, const Curve *curve, double tolerance, KilnWriter *writer);

KilnJointValue value_rounded(ExactValue value);

#endif
