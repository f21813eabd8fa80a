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

enum { ADPCM_HEAD_BLOCKS = 64 };

// The first blocks of a loop that is too long to hold at once, as they were encoded.
typedef struct {
    KilnAdpcmHistory entry;
    size_t blocks;
    int16_t samples[ADPCM_HEAD_BLOCKS * KILN_ADPCM_FRAMES];
    KilnAdpcmUnit units[ADPCM_HEAD_BLOCKS];
} AdpcmLoopHead;

// `run` opens the loop and has been encoded, but has its history from before that.
void adpcm_keep_loop_head(const AdpcmRun *run, AdpcmLoopHead *head);

// Encodes the end of such a loop, which has four blocks or more, to lead back to its head.
void adpcm_encode_loop_end(Job *job, const AdpcmCoding *coding, AdpcmRun *end,
                           const AdpcmLoopHead *head);

// The next blocks of the same signal and units, after a run that has been encoded.
AdpcmRun adpcm_run_after(const AdpcmRun *run, size_t blocks);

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
