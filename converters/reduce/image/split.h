// The first guess at a palette: cut the samples in two, again and again, where they vary most.
#ifndef KILN_REDUCE_IMAGE_SPLIT_H
#define KILN_REDUCE_IMAGE_SPLIT_H

#include "converters/reduce/image/point.h"

// A run of samples that lie close together.
typedef struct {
    size_t first, count;
    ColourPoint mean;
    int axis;     // along which it varies most
    double error; // what a cut could gain at most
} SampleRun;

// Reorders the samples into at most `limit` parts, and gives how many. No part mixes blended
// colours with solid ones.
size_t split_samples(ColourSample *samples, size_t count, AlphaModel model, SampleRun *parts,
                     size_t limit);

#endif
