// The search for ADPCM filters, shifts and codes, against the decoder's exact arithmetic.
#ifndef KILN_REDUCE_SOUND_SEARCH_KERNEL_H
#define KILN_REDUCE_SOUND_SEARCH_KERNEL_H

#include "converters/base/job.h"
#include "converters/base/kernel.h"
#include "formats/adpcm.h"

typedef struct {
    Effort effort;
    KilnArithmetic arithmetic;
    unsigned bits;    // of a code: 4 or 8
    unsigned filters; // how many may be used, from filter 0
    // The error counts as it is after the SPU's interpolation, which is close to 1 + z^-1 / 2.
    // That moves the noise up to where the chip damps it.
    bool shaped;
} AdpcmCoding;

// One channel of a sound. Past `frames` it is silent.
typedef struct {
    const int16_t *samples;
    size_t stride;
    size_t frames;
} Signal;

static inline int32_t signal_at(const Signal *signal, size_t frame) {
    return frame < signal->frames ? signal->samples[frame * signal->stride] : 0;
}

// The history that later blocks were encoded for. Missing it by n and o adds
// newer * n * n + both * n * o + older * o * o + any to their squared error.
typedef struct {
    KilnAdpcmHistory history;
    float newer, both, older, any;
} SearchGoal;

// Encodes blocks `first` to `end` - 1 into the same places in `units`, and advances `history`.
// `goal` may be NULL.
KERNEL_DECLARE(void, adpcm_search,
               (const AdpcmCoding *coding, const Signal *signal, size_t first, size_t end,
                const SearchGoal *goal, KilnAdpcmHistory *history, KilnAdpcmUnit *units));

#endif
