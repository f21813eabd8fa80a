// A silent run through a song with the real sequencer, to learn what it asks of the voices.
#ifndef KILN_PS1_SONG_VOICE_USE_H
#define KILN_PS1_SONG_VOICE_USE_H

#include "converters/ps1/song/plan.h"

enum { STOLEN_NOTES_KEPT = 50 };

// A note cut off, while held and still audible, to free its voice.
typedef struct {
    uint32_t frame;
    uint8_t channel, key;
} StolenNote;

typedef struct {
    size_t stolen;
    StolenNote first_stolen[STOLEN_NOTES_KEPT]; // the first ones
    size_t thinned; // doublings that were lost or cut off, from notes that still sound
    int most_voices;
    double loudest; // the highest peak that the mix is likely to reach, where 1 is full scale
} VoiceUse;

VoiceUse simulate_voices(const BankPlan *plan, const KilnSeq *seq);

#endif
