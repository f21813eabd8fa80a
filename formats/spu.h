// The arithmetic of one SPU voice: its pitch register and its volume envelope.
#ifndef KILN_FORMATS_SPU_H
#define KILN_FORMATS_SPU_H

#include "formats/bytes.h"

KILN_BEGIN_C

enum {
    KILN_SPU_CLOCK = 44100, // output frames, and envelope clocks, in a second
    KILN_SPU_UNIT_PITCH = 0x1000,
    KILN_SPU_TOP_PITCH = 0x3FFF,
    KILN_SPU_FULL_VOLUME = 0x3FFF,
    KILN_SPU_FULL_LEVEL = 0x7FFF,
};

// The pitch register, as libsnd works it out, for a note `semitones` above a tone's centre and
// raised by `fine` 128ths of a semitone, which is the tone's shift plus any bend.
uint16_t kiln_spu_pitch(int semitones, int fine);

typedef enum {
    KILN_ENVELOPE_OFF,
    KILN_ENVELOPE_ATTACK,
    KILN_ENVELOPE_DECAY,
    KILN_ENVELOPE_SUSTAIN,
    KILN_ENVELOPE_RELEASE,
} KilnEnvelopePhase;

// All zeros is a silent voice.
typedef struct {
    KilnEnvelopePhase phase;
    uint16_t adsr1, adsr2;
    int32_t level;   // 0 to KILN_SPU_FULL_LEVEL
    uint32_t waited; // clocks since the level last moved
} KilnEnvelope;

KilnEnvelope kiln_envelope_start(uint16_t adsr1, uint16_t adsr2);
void kiln_envelope_release(KilnEnvelope *envelope);

// Moves on by `clocks`. `levels` receives the level after each clock; if it is NULL, whole
// straight stretches are passed in one jump, so a second costs little more than a clock.
void kiln_envelope_run(KilnEnvelope *envelope, uint32_t clocks, int16_t *levels);

KILN_END_C

#endif
