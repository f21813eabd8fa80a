// The ADPCM encoder behind VAG, VAB and XA.
#ifndef KILN_REDUCE_SOUND_ENCODER_H
#define KILN_REDUCE_SOUND_ENCODER_H

#include "converters/reduce/sound/search_kernel.h"

// Some blocks of one channel.
typedef struct {
    Signal signal;
    size_t blocks;
    KilnAdpcmUnit *units;     // receives them
    KilnAdpcmHistory history; // the decoder's before them; encoding leaves it after them
    bool history_unknown;     // so the first block must not predict
} AdpcmRun;

// Uses the job's threads, and gives the same units with any number of them.
void adpcm_encode(Job *job, const AdpcmCoding *coding, AdpcmRun *runs, size_t count);

// The same for a run of two blocks or more that plays over and over. Every pass decodes about as
// cleanly as the first, though the later ones enter with the history that its own end leaves.
// Gives false in the rare case that some block is over 6 dB noisier for that.
bool adpcm_encode_loop(Job *job, const AdpcmCoding *coding, AdpcmRun *loop);

// Sums of squares.
typedef struct {
    double signal, noise;
} AdpcmPower;

// Decodes a run from `history`, and adds what it measures to `power`.
void adpcm_measure(const AdpcmCoding *coding, const AdpcmRun *run, KilnAdpcmHistory *history,
                   AdpcmPower *power);

// In dB, to two places. An exact copy counts as 120.
double adpcm_snr(AdpcmPower power);

#endif
