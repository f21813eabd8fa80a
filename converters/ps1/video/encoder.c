#include <string.h>

#include "converters/ps1/video/coder.h"

static size_t block_count(unsigned width, unsigned height) {
    return (size_t)kiln_mdec_macroblocks(width, height) * KILN_MDEC_BLOCKS;
}

size_t bs_least_bytes(unsigned width, unsigned height, unsigned version) {
    return (size_t)KILN_ROUND_UP(bs_least_fixed_bits(block_count(width, height), version), 32) / 8;
}

BsEncoder *bs_encoder_new(Arena *arena, unsigned width, unsigned height, unsigned version,
                          Effort effort) {
    BsEncoder *encoder = ARENA_NEW(arena, BsEncoder, 1);
    encoder->version = version;
    encoder->effort = effort;
    encoder->rows = KILN_DIVIDE_UP(height, KILN_MDEC_SIDE);
    encoder->count = block_count(width, height);
    encoder->spectra = ARENA_NEW(arena, BsSpectrum, encoder->count);
    encoder->dc = ARENA_NEW(arena, int16_t, encoder->count);
    encoder->blocks = ARENA_NEW(arena, BsBlock, encoder->count);
    encoder->quantiser = (BsQuantiser){.effort = effort, .weights = &encoder->weights};
    bs_make_code_tables(encoder);
    bs_encoder_forget(encoder);
    return encoder;
}

VideoPlane bs_block_samples(const BsEncoder *encoder, size_t block) {
    const unsigned macroblock = (unsigned)block / KILN_MDEC_BLOCKS, rows = (unsigned)encoder->rows;
    return bs_block_in_frame(encoder->frame, macroblock / rows, macroblock % rows,
                             (unsigned)block % KILN_MDEC_BLOCKS);
}

void bs_transform_block(BsEncoder *encoder, size_t block) {
    const VideoPlane samples = bs_block_samples(encoder, block);
    KERNEL_PICK(bs_transform)(samples.samples, samples.stride, &encoder->spectra[block]);
}

// Across the picture and not in the stream's order, which would miss the cache at every row.
static void transform_frame(BsEncoder *encoder) {
    const size_t column = encoder->rows * KILN_MDEC_BLOCKS;
    for (size_t top = 0; top < column; top += KILN_MDEC_BLOCKS)
        for (size_t first = top; first < encoder->count; first += column)
            for (size_t block = first; block < first + KILN_MDEC_BLOCKS; block++)
                bs_transform_block(encoder, block);
}

// Mending changes the frame's size, and cutting that down may make other blocks wrap, so the two
// take turns. Gives false if they do not settle.
static bool try_to_fit(BsEncoder *encoder, int64_t bits) {
    enum { MOST_TURNS = 32 };
    const int64_t least = bs_least_fixed_bits(encoder->count, encoder->version);
    const int64_t dc_bits = least + (bits - least) * 3 / 4;
    transform_frame(encoder);
    bs_choose_dc(encoder, dc_bits);
    bs_spend(encoder, bits - bs_fixed_bits(encoder));
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        if (!bs_mend_wraps(encoder))
            return true;
        const bool dc_overflows = bs_fixed_bits(encoder) > bits;
        if (dc_overflows)
            bs_choose_dc(encoder, dc_bits);
        if (!bs_cut_down(encoder, bits - bs_fixed_bits(encoder)) && !dc_overflows)
            return true;
    }
    return false;
}

// In version 3 with no room even for its DC values, a block takes its neighbour's colour however
// its own is weakened. Such a frame goes without colour.
static void fit_frame(BsEncoder *encoder, int64_t bits) {
    if (try_to_fit(encoder, bits))
        return;
    for (size_t i = 1; i < VIDEO_PLANES; i++) {
        const VideoPlane *plane = &encoder->frame->planes[i];
        memset(plane->samples, 128, plane->stride * encoder->rows * KILN_MDEC_SIDE / 2);
    }
    try_to_fit(encoder, bits);
}

static double luma_error(const BsEncoder *encoder) {
    double error = 0;
    for (size_t first = 0; first < encoder->count; first += KILN_MDEC_BLOCKS) {
        float sum = 0;
        for (size_t i = first + FIRST_LUMA_BLOCK; i < first + KILN_MDEC_BLOCKS; i++)
            sum += bs_block_error(encoder, i);
        error += sum;
    }
    return error;
}

BsEncoded bs_encode(BsEncoder *encoder, const VideoFrame *frame, size_t budget, uint8_t *output) {
    encoder->frame = frame;
    int64_t bits = (int64_t)budget / 4 * 32;
    fit_frame(encoder, bits);
    while (bs_code_count(encoder) > KILN_MDEC_MOST_CODES) {
        bits = (encoder->ac_bits + bs_fixed_bits(encoder)) * (KILN_MDEC_MOST_CODES * 63 / 64) /
               (int64_t)bs_code_count(encoder);
        fit_frame(encoder, bits);
    }
    const size_t size = bs_write(encoder, output);
    return (BsEncoded){
        .size = size, .scale = encoder->setting.scale, .luma_error = luma_error(encoder)};
}
