// Squared distances between points, several at a time, for the quantiser's kernels. A lane holds
// two of a point's four axes, so that one multiply-add squares and sums both.
#ifndef KILN_REDUCE_IMAGE_LANES_H
#define KILN_REDUCE_IMAGE_LANES_H

#include <string.h>

#include "converters/reduce/image/nearest.h"

#ifdef __AVX2__
#include <immintrin.h>
enum { LANES = 8 };
#else
#ifdef __SSE2__
#include <emmintrin.h>
#endif
enum { LANES = 4 };
#endif

typedef int32_t Lanes __attribute__((vector_size(4 * LANES)));
typedef int16_t Halves __attribute__((vector_size(4 * LANES)));

// The compiler finds none of these four instructions from vector extensions alone.
#ifdef __AVX2__
static inline Lanes lanes_squared(Halves a) {
    return (Lanes)_mm256_madd_epi16((__m256i)a, (__m256i)a);
}
static inline Lanes lanes_min(Lanes a, Lanes b) {
    return (Lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}
static inline Lanes lanes_max(Lanes a, Lanes b) {
    return (Lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}
static inline Halves halves_max(Halves a, Halves b) {
    return (Halves)_mm256_max_epi16((__m256i)a, (__m256i)b);
}
static inline unsigned lanes_true(Lanes mask) {
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}
#else
static inline Lanes lanes_squared(Halves a) {
#ifdef __SSE2__
    return (Lanes)_mm_madd_epi16((__m128i)a, (__m128i)a);
#else
    Lanes sums;
    for (int i = 0; i < LANES; i++)
        sums[i] = a[2 * i] * a[2 * i] + a[2 * i + 1] * a[2 * i + 1];
    return sums;
#endif
}
static inline Lanes lanes_min(Lanes a, Lanes b) {
    return b ^ ((a ^ b) & (a < b));
}
static inline Lanes lanes_max(Lanes a, Lanes b) {
    return b ^ ((a ^ b) & (a > b));
}
static inline Halves halves_max(Halves a, Halves b) {
    return b ^ ((a ^ b) & (a > b));
}
static inline unsigned lanes_true(Lanes mask) {
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}
#endif

static inline Lanes lanes_load(const void *from) {
    Lanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

static inline void lanes_store(int32_t *to, Lanes lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

static inline Lanes lanes_of(int32_t value) {
    return (Lanes){0} + value;
}

static inline int32_t lanes_least(Lanes lanes) {
#ifdef __AVX2__
    lanes = lanes_min(lanes, __builtin_shufflevector(lanes, lanes, 4, 5, 6, 7, 0, 1, 2, 3));
    lanes = lanes_min(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1, 6, 7, 4, 5));
    return lanes_min(lanes, __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2, 5, 4, 7, 6))[0];
#else
    lanes = lanes_min(lanes, __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1));
    return KILN_MIN(lanes[0], lanes[1]);
#endif
}

typedef struct {
    Halves xy, zw;
} PointLanes;

static inline PointLanes points_load(const AxisPair *xy, const AxisPair *zw, size_t first) {
    return (PointLanes){(Halves)lanes_load(xy + first), (Halves)lanes_load(zw + first)};
}

static inline PointLanes points_repeat(const void *xy, const void *zw) {
    int32_t pairs[2];
    memcpy(&pairs[0], xy, sizeof *pairs);
    memcpy(&pairs[1], zw, sizeof *pairs);
    return (PointLanes){(Halves)lanes_of(pairs[0]), (Halves)lanes_of(pairs[1])};
}

static inline PointLanes points_of(ColourPoint point) {
    return points_repeat(&point.at[0], &point.at[2]);
}

static inline Lanes points_distance(PointLanes a, PointLanes b) {
    return lanes_squared(a.xy - b.xy) + lanes_squared(a.zw - b.zw);
}

// To the nearest and to the furthest point of the box from `low` to `high`.
static inline Lanes box_near(PointLanes low, PointLanes high, PointLanes point) {
    const Halves zero = {0};
    return lanes_squared(halves_max(halves_max(low.xy - point.xy, point.xy - high.xy), zero)) +
           lanes_squared(halves_max(halves_max(low.zw - point.zw, point.zw - high.zw), zero));
}

static inline Lanes box_far(PointLanes low, PointLanes high, PointLanes point) {
    return lanes_squared(halves_max(point.xy - low.xy, high.xy - point.xy)) +
           lanes_squared(halves_max(point.zw - low.zw, high.zw - point.zw));
}

// Appends `first` plus the number of each true lane to a list.
static inline size_t lanes_list(Lanes mask, size_t first, uint8_t *list, size_t count) {
    for (unsigned bits = lanes_true(mask); bits; bits &= bits - 1)
        list[count++] = (uint8_t)(first + (unsigned)__builtin_ctz(bits));
    return count;
}

#endif
