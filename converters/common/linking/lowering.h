// How "fit" makes a recipe's products smaller: one option at a time, a step at a time.
#ifndef KILN_COMMON_LINKING_LOWERING_H
#define KILN_COMMON_LINKING_LOWERING_H

#include "converters/base/shape.h"
#include "converters/common/linking/asset.h"

// A new value for one of the tool's options, which must be an integer or a choice.
typedef struct {
    const char *option; // NULL if there is no further step
    int value;
} LoweredOption;

// The products as they are now.
typedef struct {
    const void *settings;    // the tool's, that made them
    LoweredOption last;      // all zeros before the first step
    const AssetShape *shape; // of the first
    uint64_t cost;           // of them all, in the lowering's memory
} LoweringState;

// Losses are compared in one unit: a pixel that is wholly wrong. PSNR gives that for pictures.
// A second of sound that is wholly lost counts as this many, so that losing 3% of its energy
// weighs as much as a picture of 256 by 256 at 30 dB.
enum { LOSS_OF_A_SECOND = 2000 };

typedef struct {
    Memory memory; // in which it saves the most; any step saves main RAM too
    LoweredOption (*next)(const LoweringState *state);

    // For what has no PSNR, either or neither. The first measures what converting `path` after
    // that step loses. The second guesses from the cost; only its differences count.
    bool (*measure_loss)(Job *job, const char *path, LoweredOption step, double *loss);
    double (*estimate_loss)(uint64_t cost);
} Lowering;

// The next depth below the state's: 8, 4, and then 0.
int lowering_next_depth(const LoweringState *state);

// "rate", for a single sound and for a bank of them; and "budget", for a song's bank.
extern const Lowering sample_rate_lowering, plain_rate_lowering, bank_rate_lowering,
    bank_budget_lowering;

#endif
