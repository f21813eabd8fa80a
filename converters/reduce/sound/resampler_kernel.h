// The inner loop of the resampler.
#ifndef KILN_REDUCE_SOUND_RESAMPLER_KERNEL_H
#define KILN_REDUCE_SOUND_RESAMPLER_KERNEL_H

#include "converters/base/kernel.h"
#include "formats/bytes.h"

enum { POLYPHASE_TAP_UNIT = 8 };

typedef struct {
    uint64_t from, to; // an output frame moves on by from / to input frames
    size_t taps;       // a multiple of POLYPHASE_TAP_UNIT
    size_t phases;     // if fewer than `to`, neighbouring rows are blended
    const float *rows; // phases + 1 filters, for positions from 0 to 1 frame on
} Polyphase;

// The first output lies `remainder` / to of a frame past the place of row 0 over `input`.
KERNEL_DECLARE(void, polyphase_filter,
               (const Polyphase *filter, const float *input, uint64_t remainder, float *output,
                size_t stride, size_t frames));

#endif
