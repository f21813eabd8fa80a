// Inside the quantiser a colour is a point, placed so that squared distance is squared error.
#ifndef KILN_REDUCE_IMAGE_POINT_H
#define KILN_REDUCE_IMAGE_POINT_H

#include "converters/read/image/colour.h"

// The first three axes are red, green and blue, and the fourth stands for alpha:
//
// - Under ALPHA_GRADED, the mean of the errors on black and on white comes to the error on mid
//   grey plus 3/4 of the squared error in alpha. So the colour is laid on grey, and alpha is scaled
//   by the root of 3/4.
// - Under ALPHA_THREE_WAY, blended colours lie further from solid ones than white does from black.
//
// Any squared distance fits in 23 bits, which leaves 8 for an index beside it.
enum {
    POINT_AXES = 4,
    POINT_UNIT = 4, // to a step of an 8-bit channel
    POINT_WHITE = 255 * POINT_UNIT,
    POINT_GREY = POINT_WHITE / 2,
    POINT_GRADED_OPAQUE = 883,
    POINT_BLENDED = 1800,
};

typedef struct {
    int16_t at[POINT_AXES];
} ColourPoint;

// A point that stands for `weight` pixels.
typedef struct {
    ColourPoint point;
    int64_t weight;
} ColourSample;

static inline int16_t point_on_grey(int value, int alpha) {
    return (int16_t)((unsigned)(value * POINT_UNIT * alpha + POINT_GREY * (255 - alpha) + 127) /
                     255);
}

// The colour's alpha must have been snapped.
static inline ColourPoint point_of(AlphaModel model, Rgba colour) {
    if (model == ALPHA_GRADED)
        return (ColourPoint){{point_on_grey(colour.r, colour.a), point_on_grey(colour.g, colour.a),
                              point_on_grey(colour.b, colour.a),
                              (int16_t)((colour.a * POINT_GRADED_OPAQUE + 127u) / 255)}};
    return (ColourPoint){{(int16_t)(colour.r * POINT_UNIT), (int16_t)(colour.g * POINT_UNIT),
                          (int16_t)(colour.b * POINT_UNIT), colour.a == 255 ? 0 : POINT_BLENDED}};
}

static inline int32_t point_distance(ColourPoint a, ColourPoint b) {
    int32_t sum = 0;
    for (int axis = 0; axis < POINT_AXES; axis++)
        sum += (a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis]);
    return sum;
}

// The colour of the space that lies nearest to a point.
Rgba point_colour(const ColourSpace *space, ColourPoint point);

// A running sum of weighted points.
typedef struct {
    int64_t sum[POINT_AXES];
    int64_t weight;
} ColourSum;

static inline void colour_sum_add(ColourSum *mass, ColourPoint point, int64_t weight) {
#pragma GCC unroll 4
    for (int axis = 0; axis < POINT_AXES; axis++)
        mass->sum[axis] += point.at[axis] * weight;
    mass->weight += weight;
}

// The mass must have some weight.
ColourPoint colour_sum_mean(const ColourSum *mass);

#endif
