// Solves for the samples that the SPU's interpolator plays nearest to a sound.
#ifndef KILN_REDUCE_SOUND_EMPHASIS_KERNEL_H
#define KILN_REDUCE_SOUND_EMPHASIS_KERNEL_H

#include "converters/base/kernel.h"
#include "formats/bytes.h"

enum {
    EMPHASIS_REACH = 12,  // frames on either side that a sample depends on, if none clips
    EMPHASIS_MARGIN = 32, // frames that are read before the first and after the last
};

// `wanted` has its frames `stride` apart. `in_step` says that the sample plays at pitch 0x1000,
// where the chip uses one row of its table and not all.
KERNEL_DECLARE(void, emphasise,
               (const int16_t *wanted, size_t stride, size_t frames, bool in_step,
                int16_t *stored));

#endif
