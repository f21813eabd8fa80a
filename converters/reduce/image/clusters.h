// Samples, each matched with its two nearest palette entries. Knowing both gives the exact cost of
// exchanging any entry for any other colour, from the few samples near that colour.
#ifndef KILN_REDUCE_IMAGE_CLUSTERS_H
#define KILN_REDUCE_IMAGE_CLUSTERS_H

#include "converters/reduce/image/nearest.h"

// Samples lie in fixed groups of neighbours, each padded with weightless ones to POINT_BATCH. A
// colour further from a group's box than its reach cannot matter to it.
typedef struct {
    size_t count;
    size_t starts[PALETTE_LIMIT + 1];
    AxisPair low_xy[PALETTE_LIMIT], low_zw[PALETTE_LIMIT];
    AxisPair high_xy[PALETTE_LIMIT], high_zw[PALETTE_LIMIT];
    int32_t reach[PALETTE_LIMIT]; // the furthest second match; -1 where there is no group
} SampleGroups;

typedef struct {
    size_t count;
    AxisPair *xy, *zw;
    int64_t *weights;
    int32_t *best, *second;
    int32_t *found; // room for new matches
    SampleGroups groups;

    Centres centres;
    int64_t error;                   // over all samples
    int64_t losses[PALETTE_LIMIT];   // what the error would rise by without each entry
    ColourSum masses[PALETTE_LIMIT]; // of the samples that each entry is the best for
} Clusters;

// What adding a colour would do.
typedef struct {
    int64_t gain;
    int64_t refunds[PALETTE_LIMIT]; // how much of each entry's loss it would make up for
} ExchangeTrial;

// `trial` must be all zeros.
KERNEL_DECLARE(void, clusters_try,
               (const Clusters *clusters, ColourPoint point, ExchangeTrial *trial));

// Moves an entry, and matches again the samples that it concerns.
KERNEL_DECLARE(void, clusters_move, (Clusters * clusters, size_t entry, ColourPoint point));

// Matches every sample, for when the centres have been set by hand.
KERNEL_DECLARE(void, clusters_match, (Clusters * clusters));

// The same for k-means, which needs only `best`, `masses` and `error`. The rest is out of date
// until clusters_match().
KERNEL_DECLARE(void, clusters_match_best, (Clusters * clusters));

#endif
