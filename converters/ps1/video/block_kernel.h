// The encoder's work on each block of 8x8 samples: its transform, and the choice of its codes.
#ifndef KILN_PS1_VIDEO_BLOCK_KERNEL_H
#define KILN_PS1_VIDEO_BLOCK_KERNEL_H

#include "converters/base/job.h"
#include "converters/base/kernel.h"
#include "converters/read/video/video.h"
#include "formats/bs.h"

enum {
    SPECTRUM_UNIT = 16,
    ESCAPED_LEVEL = 41, // from here on a level has no code of its own
    ESCAPED_BITS = KILN_BS_ESCAPE_BITS + 16,
};

typedef struct {
    int16_t values[KILN_MDEC_VALUES]; // the orthonormal DCT in SPECTRUM_UNITs, in zigzag order
    float energy;                     // of the AC values
    float weight;                     // of its squared error, up to 1
} BsSpectrum;

// A block's AC codes.
typedef struct {
    uint64_t places; // a bit for each value that is coded
    uint16_t count, bits;
    float gain;                       // by how much they lower the squared error
    int16_t levels[KILN_MDEC_VALUES]; // meaningless where there is no code
} BsBlock;

// The search adds these up. Each is a code's length twice: as a cost, and to be counted.
enum { PATH_COUNT_SHIFT = 6, PATH_COST_SHIFT = 17, PATH_BIT = 16 };
#define CODE_WEIGHT(length)                                                                        \
    ((uint32_t)(length) * (PATH_BIT << PATH_COST_SHIFT | 1 << PATH_COUNT_SHIFT))

typedef struct {
    uint32_t weights[ESCAPED_LEVEL + 1][KILN_MDEC_VALUES]; // by level and run
} BsCodeWeights;

// Chooses codes for the least weighted squared error + `lambda` * bits.
typedef struct {
    Effort effort;
    const BsCodeWeights *weights;
    float lambda;
    float steps[KILN_MDEC_VALUES], inverse_steps[KILN_MDEC_VALUES];
    float rounding[KILN_MDEC_VALUES];
    int16_t thresholds[KILN_MDEC_VALUES]; // a value that is no greater is never worth a code
} BsQuantiser;

KERNEL_DECLARE(void, bs_transform, (const uint8_t *samples, size_t stride, BsSpectrum *spectrum));

KERNEL_DECLARE(void, bs_quantise,
               (const BsQuantiser *quantiser, const BsSpectrum *spectrum, BsBlock *block));

typedef struct {
    int low, high;
} SampleRange;

// Of the samples that a block's AC codes decode to, but for the MDEC's rounding.
KERNEL_DECLARE(SampleRange, bs_decoded_range, (const BsQuantiser *quantiser, const BsBlock *block));

#endif
