// What the parts of the encoder share: a frame's blocks, in the order of the stream.
#ifndef KILN_PS1_VIDEO_CODER_H
#define KILN_PS1_VIDEO_CODER_H

#include "converters/ps1/video/block_kernel.h"
#include "converters/ps1/video/blocks.h"
#include "converters/ps1/video/encoder.h"

// The two numbers that set a frame's size.
typedef struct {
    unsigned scale;
    double lambda; // the squared error that a bit is worth
} BsSetting;

typedef struct {
    uint16_t bits, length;
} BitString;

struct BsEncoder {
    unsigned version;
    Effort effort;
    size_t rows, count; // of macroblocks down, and of blocks in all
    const VideoFrame *frame;

    BsSpectrum *spectra;
    int16_t *dc; // as the MDEC gets them
    BsBlock *blocks;
    int64_t ac_bits; // of `blocks`

    BsSetting setting;
    double sample_bias; // how far the last frame's sample missed its whole, as a ratio
    BsQuantiser quantiser;
    BsCodeWeights weights;
    BitString codes[ESCAPED_LEVEL + 1][KILN_MDEC_VALUES]; // by level and run, with a sign of 0
};

// Squared, and summed over its samples.
static inline float bs_block_error(const BsEncoder *encoder, size_t block) {
    const float dc_error =
        (float)encoder->spectra[block].values[0] / SPECTRUM_UNIT - 2.0F * (float)encoder->dc[block];
    return encoder->spectra[block].energy - encoder->blocks[block].gain + dc_error * dc_error;
}

// --- encoder.c -----------------------------------------------------------------------------------

// Where a block's samples are.
VideoPlane bs_block_samples(const BsEncoder *encoder, size_t block);
void bs_transform_block(BsEncoder *encoder, size_t block);

// --- rate.c --------------------------------------------------------------------------------------

// Chooses the setting, and then every block's AC codes, to take `bits` or just under.
void bs_spend(BsEncoder *encoder, int64_t bits);

// Makes blocks coarser until they take no more than `bits`. Gives whether any had to be.
bool bs_cut_down(BsEncoder *encoder, int64_t bits);

// Chooses one block's codes again, at the frame's setting or, after bs_cut_down(), as coarsely as
// that.
void bs_requantise(BsEncoder *encoder, size_t index);

// --- wrap.c --------------------------------------------------------------------------------------

// Weakens, transforms and codes again each macroblock in which a value would wrap round in the
// MDEC. Gives whether there were any.
bool bs_mend_wraps(BsEncoder *encoder);

// --- bits.c --------------------------------------------------------------------------------------

void bs_make_code_tables(BsEncoder *encoder);

// A block's DC value by itself.
int16_t bs_nearest_dc(const BsEncoder *encoder, size_t block);

// Chooses all of them. In version 3 they get coarser if they would take over `most_bits`.
void bs_choose_dc(BsEncoder *encoder, int64_t most_bits);

// Of all that the frame holds besides its AC codes.
int64_t bs_fixed_bits(const BsEncoder *encoder);
int64_t bs_least_fixed_bits(size_t blocks, unsigned version);

size_t bs_code_count(const BsEncoder *encoder);

// Gives the frame's size.
size_t bs_write(const BsEncoder *encoder, uint8_t *output);

#endif
