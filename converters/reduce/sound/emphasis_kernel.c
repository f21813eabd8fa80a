// With g the chip's kernel and G its spectrum, the played sound is nearest to the ideally
// interpolated one when the samples are filtered by G(f) / sum over n of G(f + n)^2. In step that
// is just the inverse of the one row. Where the result would clip, the least-squares problem is
// solved again within 16 bits: the neighbours of a clipped sample make up for what it lacks.
#include "converters/reduce/sound/emphasis_kernel.h"

#include <math.h>

#include "converters/reduce/sound/resampler.h"

enum {
    PIECE = 2048,
    GROUP = 16,   // loops of this length become vector code
    OVERLAP = 16, // of pieces, on either side, in which the solution settles
    ROOM = PIECE + 2 * OVERLAP,
    NEIGHBOURS = 6, // on either side of a clipped sample, that are solved for
    SWEEPS = 8,
};

typedef struct {
    float taps[EMPHASIS_REACH + 1]; // from the middle outwards, fitted with weight 1 / (f + 0.02)
    float near, far; // the autocorrelation of g at one and two frames, over that at none
} Emphasis;

static const Emphasis designs[2] = {
    [false] = {.taps = {1.699586F, -0.444816F, 0.117673F, -0.017037F, -0.013935F, 0.021120F,
                        -0.020314F, 0.017249F, -0.013881F, 0.010769F, -0.007853F, 0.004919F,
                        -0.001776F},
               .near = 0.452155F,
               .far = 0.033889F},
    [true] = {.taps = {1.573481F, -0.347862F, 0.076905F, -0.017002F, 0.003759F, -0.000831F,
                       0.000184F, -0.000041F, 0.000009F, -0.000002F},
              .near = 0.387153F,
              .far = 0.040801F},
};

static const float OVER_RELAXATION = 1.25F;

// Gives whether any would clip.
static bool filter_group(const Emphasis *design, const float *restrict from, float *restrict to) {
    int32_t clips = 0;
    for (ptrdiff_t i = 0; i < GROUP; i++) {
        float sum = design->taps[0] * from[i];
#pragma GCC unroll 12
        for (ptrdiff_t tap = 1; tap <= EMPHASIS_REACH; tap++)
            sum += design->taps[tap] * (from[i - tap] + from[i + tap]);
        to[i] = sum;
        clips |= fabsf(sum) > INT16_MAX;
    }
    return clips;
}

// Projected successive over-relaxation on the changes to the unclipped solution. A sweep takes
// every third sample in turn, so that the processor need not wait for one to start the next.
static void solve_clipped(const Emphasis *design, float *levels, size_t count) {
    float padded[ROOM + 4] = {0};
    float *changes = padded + 2;
    uint16_t solved[ROOM];
    size_t total = 0;
    for (size_t i = 0, next = 0; i < count; i++) {
        if (fabsf(levels[i]) <= INT16_MAX)
            continue;
        changes[i] = copysignf(INT16_MAX, levels[i]) - levels[i];
        for (next = KILN_MAX(next, i - KILN_MIN(i, NEIGHBOURS));
             next < KILN_MIN(i + NEIGHBOURS + 1, count); next++)
            solved[total++] = (uint16_t)next;
    }
    for (size_t pass = 0; pass < (size_t)3 * SWEEPS; pass++) {
        for (size_t n = pass % 3; n < total; n += 3) {
            float *change = &changes[solved[n]];
            const float level = levels[solved[n]];
            const float excess = *change + design->near * (change[-1] + change[1]) +
                                 design->far * (change[-2] + change[2]);
            const float wanted = *change - OVER_RELAXATION * excess;
            const float raised = KILN_MAX(wanted, INT16_MIN - level);
            *change = KILN_MIN(raised, INT16_MAX - level);
        }
    }
    for (size_t n = 0; n < total; n++)
        levels[solved[n]] += changes[solved[n]];
}

static void load_group(const int16_t *restrict from, float *restrict to) {
    for (size_t i = 0; i < GROUP; i++)
        to[i] = from[i];
}

void KERNEL(emphasise)(const int16_t *wanted, size_t stride, size_t frames, bool in_step,
                       int16_t *stored) {
    const Emphasis *design = &designs[in_step];
    float input[PIECE + 2 * EMPHASIS_MARGIN] = {0};
    float levels[ROOM];
    for (size_t done = 0; done < frames; done += PIECE) {
        const size_t count = KILN_MIN(frames - done, PIECE);
        const int16_t *from = wanted + done * stride - EMPHASIS_MARGIN * stride;
        size_t loaded = 0;
        for (; stride == 1 && loaded + GROUP <= count + 2 * EMPHASIS_MARGIN; loaded += GROUP)
            load_group(from + loaded, input + loaded);
        for (; loaded < count + 2 * EMPHASIS_MARGIN; loaded++)
            input[loaded] = from[loaded * stride];
        bool clips = false;
        for (size_t at = 0; at < count + 2 * OVERLAP; at += GROUP)
            clips |= filter_group(design, input + EMPHASIS_MARGIN - OVERLAP + at, levels + at);
        if (clips)
            solve_clipped(design, levels, count + 2 * OVERLAP);
        resampler_quantise(levels + OVERLAP, 1, stored + done, count);
    }
}
