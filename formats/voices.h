// The SPU's 24 voices, shared by priority between songs and effects. The pool holds what the
// registers should be; a driver, real or modelled, copies that out. Once a frame the driver
//
//   1. stores each voice's envelope register in `level`,
//   2. ticks its sequencers,
//   3. writes the registers of the `changed` voices, then `reverb`, `noise`, `key_off`, `key_on`,
//   4. calls kiln_voices_sent().
//
// Effects may be started and stopped between frames; they sound from the next step 3.
#ifndef KILN_FORMATS_VOICES_H
#define KILN_FORMATS_VOICES_H

#include "formats/spu.h"

KILN_BEGIN_C

enum { KILN_VOICE_COUNT = 24, KILN_NO_VOICE = -1 };

typedef struct {
    uint16_t left, right; // 0 to KILN_SPU_FULL_VOLUME
    uint16_t pitch;
    uint16_t address; // of the sample in sound RAM, in units of 8 bytes
    uint16_t adsr1, adsr2;
    uint16_t level;

    uint8_t priority;
    uint8_t channel, program, tone, key, velocity; // for the owner's use
    const void *owner;                             // a sequencer, or whatever marks an effect
    uint32_t serial; // rises with each voice taken: an effect's handle is its voice and this
} KilnVoice;

// Starts as all zeros. Each mask has a bit for each voice.
typedef struct {
    KilnVoice voices[KILN_VOICE_COUNT];
    uint32_t changed, key_on, key_off; // since kiln_voices_sent()
    uint32_t stolen;                   // of `key_on`, those taken from a note still held
    uint32_t reverb, noise;
    uint32_t reserved; // the game's own: never taken
    uint32_t held;     // keyed on and not yet released
    uint32_t rising;   // keyed on a frame ago, so that a level of 0 does not yet mean silence
    uint32_t serial;
    uint8_t noise_clock; // bits 8 to 13 of the control register, for the `noise` voices
} KilnVoices;

// Whether a voice is sounding or about to.
static inline bool kiln_voice_busy(const KilnVoices *pool, int voice) {
    return pool->voices[voice].level || (pool->key_on | pool->rising) >> voice & 1;
}

// Keys on a silent voice or else, as libsnd does, the one of lowest priority, then lowest level,
// then greatest age, but none of a priority above `priority`. The caller fills in its registers.
// Gives its number, or KILN_NO_VOICE.
int kiln_voice_take(KilnVoices *pool, uint8_t priority, const void *owner);

// Starts a voice's release. One whose key-on has not been sent yet never sounds.
void kiln_voice_release(KilnVoices *pool, int voice);

// Releases a voice at the fastest rate, whatever its envelope says.
void kiln_voice_cut(KilnVoices *pool, int voice);

void kiln_voices_sent(KilnVoices *pool);

KILN_END_C

#endif
