// A score becomes the events that libsnd plays as meant.
#ifndef KILN_PS1_SONG_ARRANGE_H
#define KILN_PS1_SONG_ARRANGE_H

#include "converters/read/song/score.h"

// What the score needs to know of the bank that will play it.
typedef struct {
    uint8_t bend_ranges[PROGRAM_COUNT]; // in semitones
    bool constant_power_pan;            // as a SoundFont is meant to be panned
} BankTraits;

// The score as events that libsnd plays as meant.
KilnSeq score_arrange(Arena *arena, const Score *score, const BankTraits *traits);

enum { KEEP_PROGRAM = -1 };

// The same for a bank that Kiln has not seen, whose tones bend by `bend_range` semitones. Notes
// keep their General MIDI programs, but drums get `drum_program` unless that is KEEP_PROGRAM.
KilnSeq score_arrange_plainly(Job *job, Score *score, int bend_range, int drum_program);

// libsnd pans by lowering the far side. This gives its pan for a constant-power `position`, from
// -1 (left) to 1, and the gain that the near side then needs.
uint8_t pan_for_position(double position, double *near_gain);

#endif
