// Which clusters can be seen from each cell of a grid.
#ifndef KILN_REDUCE_LEVEL_VISIBILITY_H
#define KILN_REDUCE_LEVEL_VISIBILITY_H

#include "converters/reduce/level/tracer.h"

typedef struct {
    KilnVector origin;
    uint32_t size[3];
    unsigned shift; // a cell is 1 << shift units wide
    size_t cell_count, row_bytes;
    uint8_t *rows; // for each cell, by x, then y, then z: a bit for each cluster
} Visibility;

// `patience` multiplies the rays that are spent; 1 is enough for all but the odd pixel.
Visibility soup_visibility(const Job *job, const Soup *soup, const Tracer *tracer,
                           size_t cluster_count, unsigned patience);

#endif
