#include "converters/reduce/sound/resampler_kernel.h"

#include <string.h>

// Sums are made in the same eight parts whatever the vector width, so that they round alike.
#ifdef __AVX2__
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif
enum { VECTORS = POLYPHASE_TAP_UNIT / LANES, BATCH = 4 };

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef float Four __attribute__((vector_size(16)));

static inline Floats load(const float *from) {
    Floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline Four fold(const Floats sums[VECTORS]) {
#ifdef __AVX2__
    return __builtin_shufflevector(*sums, *sums, 0, 1, 2, 3) +
           __builtin_shufflevector(*sums, *sums, 4, 5, 6, 7);
#else
    return sums[0] + sums[1];
#endif
}

static inline Four add_pairs(Four a, Four b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

// Four dot products side by side, which hides the time that each addition takes.
static inline Four dot_products(const float *const inputs[BATCH], const float *const rows[BATCH],
                                size_t skip, size_t taps) {
    Floats sums[BATCH][VECTORS] = {0};
    for (size_t tap = 0; tap < taps; tap += POLYPHASE_TAP_UNIT) {
#pragma GCC unroll 8
        for (size_t i = 0; i < (size_t)BATCH * VECTORS; i++) {
            const size_t at = tap + i % VECTORS * LANES;
            sums[i / VECTORS][i % VECTORS] +=
                load(inputs[i / VECTORS] + at) * load(rows[i / VECTORS] + skip + at);
        }
    }
    return add_pairs(add_pairs(fold(sums[0]), fold(sums[1])),
                     add_pairs(fold(sums[2]), fold(sums[3])));
}

static inline __attribute__((always_inline)) void run(Polyphase filter, bool blended,
                                                      const float *input, uint64_t remainder,
                                                      float *output, size_t stride, size_t frames) {
    const size_t whole_step = filter.from / filter.to;
    const uint64_t part_step = filter.from % filter.to;
    const double phases_per_part = (double)filter.phases / (double)filter.to;
    for (size_t frame = 0; frame < frames; frame += BATCH) {
        const float *inputs[BATCH];
        const float *rows[BATCH];
        Four blend = {0};
#pragma GCC unroll 4
        for (size_t i = 0; i < BATCH; i++) {
            const double place = (double)(int64_t)remainder * phases_per_part;
            const int64_t phase = blended ? (int64_t)place : (int64_t)remainder;
            blend[i] = (float)(place - (double)phase);
            inputs[i] = input;
            rows[i] = filter.rows + (size_t)phase * filter.taps;
            remainder += part_step;
            const bool carry = remainder >= filter.to;
            remainder -= filter.to & -(uint64_t)carry;
            input += frame + i + 1 < frames ? whole_step + carry : 0;
        }
        Four levels = dot_products(inputs, rows, 0, filter.taps);
        if (blended)
            levels += (dot_products(inputs, rows, filter.taps, filter.taps) - levels) * blend;
#pragma GCC unroll 4
        for (size_t i = 0; i < BATCH; i++)
            if (frame + i < frames)
                output[(frame + i) * stride] = levels[i];
    }
}

void KERNEL(polyphase_filter)(const Polyphase *filter, const float *input, uint64_t remainder,
                              float *output, size_t stride, size_t frames) {
    if (filter->phases < filter->to)
        run(*filter, true, input, remainder, output, stride, frames);
    else
        run(*filter, false, input, remainder, output, stride, frames);
}
