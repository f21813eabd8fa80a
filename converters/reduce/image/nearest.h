// Finding the nearest palette entries to points.
#ifndef KILN_REDUCE_IMAGE_NEAREST_H
#define KILN_REDUCE_IMAGE_NEAREST_H

#include "converters/base/kernel.h"
#include "converters/reduce/image/point.h"

enum { POINT_BATCH = 8 }; // arrays of points are padded to a multiple of this

// Points lie in two arrays: one of their first two axes, and one of the other two.
typedef struct {
    int16_t first, second;
} AxisPair;

static inline void point_store(AxisPair *xy, AxisPair *zw, size_t index, ColourPoint point) {
    xy[index] = (AxisPair){point.at[0], point.at[1]};
    zw[index] = (AxisPair){point.at[2], point.at[3]};
}

static inline ColourPoint point_fetch(const AxisPair *xy, const AxisPair *zw, size_t index) {
    return (ColourPoint){{xy[index].first, xy[index].second, zw[index].first, zw[index].second}};
}

// A match is a squared distance and an entry's index in one number, so the least is the nearest,
// and of two as near, the first.
enum { MATCH_INDEX_BITS = 8, NO_MATCH = INT32_MAX };

static inline uint8_t match_index(int32_t match) {
    return (uint8_t)match;
}

static inline int32_t match_distance(int32_t match) {
    return match >> MATCH_INDEX_BITS;
}

// The points of a palette's entries.
typedef struct {
    AxisPair xy[PALETTE_LIMIT], zw[PALETTE_LIMIT];
    int32_t tags[PALETTE_LIMIT]; // an entry's own index, or NO_MATCH if nothing may match it
    size_t count;
} Centres;

static inline void centres_init(Centres *centres, size_t count) {
    *centres = (Centres){.count = count};
    for (size_t i = 0; i < PALETTE_LIMIT; i++)
        centres->tags[i] = i < count ? (int32_t)i : NO_MATCH;
}

typedef struct {
    ColourPoint low, high;
} ColourBox;

KERNEL_DECLARE(ColourBox, points_box, (const AxisPair *xy, const AxisPair *zw, size_t count));

// The best match for each of `count` points that lie in `box`, and unless `second` is NULL, the
// next best. The smaller the box, the fewer entries are tried.
KERNEL_DECLARE(void, match_points,
               (const Centres *centres, const AxisPair *xy, const AxisPair *zw, size_t count,
                const ColourBox *box, int32_t *best, int32_t *second));

// Lists the entries that may be the nearest to a point in the box, and gives their number.
KERNEL_DECLARE(size_t, list_nearest, (const Centres *centres, const ColourBox *box, uint8_t *list));

#endif
