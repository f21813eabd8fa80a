// A clip as the source plays it, at evenly spaced moments and in the joints' own spaces.
#ifndef KILN_PS1_ACTOR_SAMPLES_H
#define KILN_PS1_ACTOR_SAMPLES_H

#include "converters/ps1/actor/rig.h"

// Each tick has samples at its start and at each quarter. In a clip that has step keys, a fifth
// lies just before the next tick. The last tick, which is the clip's end, has only the first.
enum { TICK_QUARTERS = 4 };

// In the units of a KilnJointValue. A quaternion has the sign that is nearer to the one before.
typedef struct {
    float parts[4];
} ExactValue;

typedef struct {
    ExactValue values[KILN_TRACK_TARGETS]; // in its parent's space
    ModelVector world[4];                  // its axes and origin, in the actor's space
} JointSample;

typedef struct {
    uint32_t ticks, per_tick;
    size_t count;
    JointSample *joints; // all the samples of one joint, and then those of the next
} ClipSamples;

static inline ExactValue exact_rotation(Quaternion a) {
    return (ExactValue){{(float)(a.x * KILN_QUATERNION_ONE), (float)(a.y * KILN_QUATERNION_ONE),
                         (float)(a.z * KILN_QUATERNION_ONE), (float)(a.w * KILN_QUATERNION_ONE)}};
}

static inline Transform sample_world(const JointSample *sample) {
    return (Transform){vector_from_model(sample->world[0]), vector_from_model(sample->world[1]),
                       vector_from_model(sample->world[2]), vector_from_model(sample->world[3])};
}

static inline uint32_t sample_moment(const ClipSamples *samples, size_t sample) {
    const uint32_t tick = (uint32_t)(sample / samples->per_tick);
    const uint32_t quarter = (uint32_t)(sample % samples->per_tick);
    return (tick << KILN_TICK_BITS) + (quarter << KILN_TICK_BITS) / TICK_QUARTERS -
           (quarter == TICK_QUARTERS);
}

static inline const JointSample *joint_samples(const ClipSamples *samples, size_t joint) {
    return samples->joints + joint * samples->count;
}

// The fewest ticks on which all its keys lie, or else `most`.
uint32_t clip_ticks(Arena *arena, const ModelClip *clip, uint32_t most);

// A joint that the file lacks has its values from `rest`. With no clip and no ticks, it gives the
// pose at rest as one sample.
ClipSamples clip_sample(Arena *arena, const Rig *rig, const ClipFile *file, const ModelClip *clip,
                        uint32_t ticks, const KilnJoint *rest);

#endif
