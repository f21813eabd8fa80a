// The MDEC keeps 9 bits of a sum before it clamps it, so white beside strong blue can come out
// yellow. Bounds clear nearly every macroblock; the rest are decoded as the chip would.
#include <math.h>
#include <stdlib.h>

#include "converters/ps1/video/coder.h"

enum { MIDDLE = 128, SAFE = 252 };        // short of 255 by the chip's rounding
enum { MARGIN_STEP = 12, WEAKENING = 8 }; // for each attempt

static const int to_colour[] = {[CR_BLOCK] = 359, [CB_BLOCK] = 454}; // in 256ths, for red and blue
static const int to_green[] = {[CR_BLOCK] = 183, [CB_BLOCK] = 88};

// The MDEC moves each value by under 1, and no basis function of the DCT goes beyond a quarter.
static SampleRange block_range(const BsEncoder *encoder, size_t index) {
    const BsBlock *block = &encoder->blocks[index];
    const int mean = encoder->dc[index] / 4, slack = 2 + block->count / 4;
    const SampleRange range =
        block->count ? KERNEL_PICK(bs_decoded_range)(&encoder->quantiser, block) : (SampleRange){0};
    return (SampleRange){.low = mean + range.low - slack, .high = mean + range.high + slack};
}

// Chroma that keeps within this cannot wrap with any luma. Its AC values add no more to a sample
// than the root of their energy.
static bool is_pale(const BsEncoder *encoder, size_t index) {
    const int room = (SAFE - MIDDLE) * 256 / to_colour[CB_BLOCK] - abs(encoder->dc[index]) / 4;
    const float energy = encoder->spectra[index].energy,
                error = energy - encoder->blocks[index].gain;
    return sqrtf(energy) + sqrtf(KILN_MAX(error, 0)) < (float)room;
}

static SampleRange clamped(SampleRange range) {
    return (SampleRange){.low = KILN_MAX(range.low, -MIDDLE), .high = KILN_MIN(range.high, MIDDLE)};
}

static bool is_safe(SampleRange range) {
    return range.low >= -SAFE && range.high <= SAFE;
}

// A sample is no further from its source than the root of the block's squared error. Gains are
// rounded down, so that error is never understated.
static bool block_is_safe(const BsEncoder *encoder, size_t index) {
    return bs_block_error(encoder, index) < (SAFE - MIDDLE) * (SAFE - MIDDLE) * 0.9F ||
           is_safe(block_range(encoder, index));
}

static bool is_surely_safe(const BsEncoder *encoder, size_t first) {
    for (size_t block = first; block < first + KILN_MDEC_BLOCKS; block++)
        if (!block_is_safe(encoder, block))
            return false;
    if (is_pale(encoder, first + CR_BLOCK) && is_pale(encoder, first + CB_BLOCK))
        return true;
    SampleRange added = {0}, green = {0}; // to luma
    for (size_t block = CR_BLOCK; block <= CB_BLOCK; block++) {
        const SampleRange chroma = clamped(block_range(encoder, first + block));
        added.low = KILN_MIN(added.low, chroma.low * to_colour[block] / 256);
        added.high = KILN_MAX(added.high, chroma.high * to_colour[block] / 256);
        green.low -= chroma.high * to_green[block] / 256;
        green.high -= chroma.low * to_green[block] / 256;
    }
    added = (SampleRange){.low = KILN_MIN(added.low, green.low),
                          .high = KILN_MAX(added.high, green.high)};
    if (is_safe((SampleRange){.low = added.low - MIDDLE, .high = added.high + MIDDLE}))
        return true;
    for (size_t block = first + FIRST_LUMA_BLOCK; block < first + KILN_MDEC_BLOCKS; block++) {
        const SampleRange luma = clamped(block_range(encoder, block));
        if (!is_safe((SampleRange){.low = luma.low + added.low, .high = luma.high + added.high}))
            return false;
    }
    return true;
}

enum { COLOUR_WRAPS = 1 << KILN_MDEC_BLOCKS };

// A bit for each block that wraps by itself, and COLOUR_WRAPS.
static unsigned find_wraps(const BsEncoder *encoder, size_t first) {
    int8_t samples[KILN_MDEC_BLOCKS * KILN_MDEC_VALUES];
    uint8_t rgb[KILN_MDEC_SIDE * KILN_MDEC_SIDE * 3];
    unsigned wraps = 0;
    for (size_t i = 0; i < KILN_MDEC_BLOCKS; i++) {
        const BsBlock *block = &encoder->blocks[first + i];
        uint16_t codes[KILN_MDEC_VALUES + 1];
        const uint16_t *at = codes;
        size_t count = 0, last = 0;
        codes[count++] = kiln_mdec_code(encoder->setting.scale, encoder->dc[first + i]);
        for (uint64_t places = block->places; places; places &= places - 1) {
            const size_t place = (size_t)__builtin_ctzll(places);
            codes[count++] = kiln_mdec_code((uint32_t)(place - last - 1), block->levels[place]);
            last = place;
        }
        codes[count] = KILN_MDEC_END;
        if (!kiln_mdec_decode_block(&at, samples + i * KILN_MDEC_VALUES))
            wraps |= 1U << i;
    }
    return wraps || kiln_mdec_colour(samples, rgb) ? wraps : COLOUR_WRAPS;
}

static void lower_contrast(const VideoPlane *block) {
    for (size_t y = 0; y < 8; y++)
        for (uint8_t *at = block->samples + y * block->stride;
             at < block->samples + y * block->stride + 8; at++)
            *at = (uint8_t)(MIDDLE + (*at - MIDDLE) * (WEAKENING - 1) / WEAKENING);
}

// Draws each sample of chroma towards grey until, with its four of luma, it keeps within `limit`.
static void limit_chroma(const BsEncoder *encoder, size_t first, int limit) {
    const VideoPlane luma = bs_block_samples(encoder, first + FIRST_LUMA_BLOCK);
    for (size_t block = CR_BLOCK; block <= CB_BLOCK; block++) {
        const VideoPlane chroma = bs_block_samples(encoder, first + block);
        for (size_t i = 0; i < KILN_MDEC_VALUES; i++) {
            uint8_t *sample = chroma.samples + i / 8 * chroma.stride + i % 8;
            const uint8_t *four = luma.samples + i / 8 * 2 * luma.stride + i % 8 * 2;
            for (size_t corner = 0; corner < 4; corner++) {
                const int level = four[corner / 2 * luma.stride + corner % 2] - MIDDLE;
                const int low = KILN_MIN(-limit - level, 0) * 256 / to_colour[block];
                const int high = KILN_MAX(limit - level, 0) * 256 / to_colour[block];
                *sample = (uint8_t)(MIDDLE + KILN_CLAMP(*sample - MIDDLE, low, high));
            }
        }
    }
}

bool bs_mend_wraps(BsEncoder *encoder) {
    bool mended = false;
    for (size_t first = 0; first < encoder->count; first += KILN_MDEC_BLOCKS) {
        if (is_surely_safe(encoder, first))
            continue;
        unsigned wraps;
        for (int limit = SAFE - MARGIN_STEP; (wraps = find_wraps(encoder, first));
             limit -= MARGIN_STEP) {
            if (wraps == COLOUR_WRAPS) {
                limit_chroma(encoder, first, limit);
                wraps = 1U << CR_BLOCK | 1U << CB_BLOCK | COLOUR_WRAPS;
            }
            for (size_t block = first; block < first + KILN_MDEC_BLOCKS; block++) {
                if (!(wraps >> (block - first) & 1))
                    continue;
                const VideoPlane samples = bs_block_samples(encoder, block);
                if (!(wraps & COLOUR_WRAPS))
                    lower_contrast(&samples);
                bs_transform_block(encoder, block);
                encoder->dc[block] = bs_nearest_dc(encoder, block);
                bs_requantise(encoder, block);
            }
            mended = true;
        }
    }
    return mended;
}
