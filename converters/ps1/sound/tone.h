// Pitches and envelopes in musical units become the registers of a VAB's tone.
#ifndef KILN_PS1_SOUND_TONE_H
#define KILN_PS1_SOUND_TONE_H

#include "formats/vab.h"

// Sets `centre` and `shift` so that `root_key` plays the sample at `rate` Hz, raised by `cents`,
// to within 3.2 cents. Gives false, with the nearest centre, if it would lie outside 0..127.
bool tone_tune(KilnVabTone *tone, double rate, double root_key, double cents);

// The rate at which `key` plays the tone's sample.
double tone_rate(const KilnVabTone *tone, int key);

// Times are in seconds. The attack is a straight line in amplitude, and the falls in dB.
typedef struct {
    double attack;  // from silence to full
    double hold;    // at full. The SPU has no such phase, so it slows the decay
    double decay;   // that a fall of 60 dB would take; it stops at `sustain`
    double sustain; // amplitude, 0 to 1
    double release; // that a fall of 60 dB takes
} Envelope;

// Sets `adsr1` and `adsr2` to the nearest that the SPU can do.
void tone_fit_envelope(KilnVabTone *tone, const Envelope *envelope);

#endif
