// Eight numbers at a time, for the video kernels. Floats give the same bits at any vector width.
#ifndef KILN_REDUCE_VIDEO_LANES_H
#define KILN_REDUCE_VIDEO_LANES_H

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

// These are all inlined, so it does not matter how the baseline would return so wide a vector.
#pragma GCC diagnostic ignored "-Wpsabi"

typedef float EightFloats __attribute__((vector_size(32)));
typedef int32_t EightInts __attribute__((vector_size(32)));
typedef int16_t EightShorts __attribute__((vector_size(16)));
typedef uint8_t EightBytes __attribute__((vector_size(8)));

#define EIGHT_INLINE static inline __attribute__((always_inline))
#define EIGHT_TO_FLOATS(values) __builtin_convertvector(values, EightFloats)
#define EIGHT_TO_INTS(values) __builtin_convertvector(values, EightInts) // towards zero

// Eight values in an array, to read or to assign to. Through memcpy() gcc would move them in
// halves.
typedef EightFloats LooseFloats __attribute__((aligned(4), may_alias));
typedef EightInts LooseInts __attribute__((aligned(4), may_alias));
#define FLOATS_AT(address) (*(LooseFloats *)(address))
#define INTS_AT(address) (*(LooseInts *)(address))

#define EIGHT_OF(value) ((EightFloats){0} + (value))
#define EIGHT_ABS(floats) ((EightFloats)((EightInts)(floats)&INT32_MAX))

EIGHT_INLINE float eight_sum(const EightFloats *values) {
    const EightFloats v = *values;
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

// The compiler finds none of these instructions from vector extensions alone.
#ifdef __AVX2__
EIGHT_INLINE EightFloats eight_from_bytes(const uint8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}
EIGHT_INLINE EightInts eight_from_shorts(const int16_t *from) {
    return (EightInts)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
}
#define EIGHT_MIN(a, b) ((EightFloats)_mm256_min_ps(a, b))
#define EIGHT_MAX(a, b) ((EightFloats)_mm256_max_ps(a, b))
#else
EIGHT_INLINE EightFloats eight_from_bytes(const uint8_t *from) {
    EightBytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return EIGHT_TO_FLOATS(EIGHT_TO_INTS(__builtin_convertvector(bytes, EightShorts)));
}
EIGHT_INLINE EightInts eight_from_shorts(const int16_t *from) {
    EightShorts shorts;
    memcpy(&shorts, from, sizeof shorts);
    return EIGHT_TO_INTS(shorts);
}
#define EIGHT_PICK(mask, a, b)                                                                     \
    ((EightFloats)(((EightInts)(a) & (mask)) | ((EightInts)(b) & ~(mask))))
#define EIGHT_MIN(a, b) EIGHT_PICK((a) < (b), a, b)
#define EIGHT_MAX(a, b) EIGHT_PICK((a) > (b), a, b)
#endif

// A bit for each of 64 values that is greater in size than its limit.
EIGHT_INLINE uint64_t shorts_above(const int16_t values[64], const int16_t limits[64]) {
    uint64_t above = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < 64; i += 16) {
        __m128i halves[2];
        for (int half = 0; half < 2; half++) {
            const __m128i value = _mm_loadu_si128((const __m128i *)(values + i) + half);
            const __m128i size = _mm_max_epi16(value, _mm_sub_epi16(_mm_setzero_si128(), value));
            halves[half] =
                _mm_cmpgt_epi16(size, _mm_loadu_si128((const __m128i *)(limits + i) + half));
        }
        above |= (uint64_t)_mm_movemask_epi8(_mm_packs_epi16(halves[0], halves[1])) << i;
    }
#else
    for (int i = 0; i < 64; i++)
        above |= (uint64_t)(values[i] > limits[i] || -values[i] > limits[i]) << i;
#endif
    return above;
}

#endif
