// The nearest palette entry to any point, exactly. Space is cut into cells, and each cell that a
// point falls in keeps the few entries that can be the nearest there.
#ifndef KILN_REDUCE_IMAGE_GRID_H
#define KILN_REDUCE_IMAGE_GRID_H

#include "converters/reduce/image/nearest.h"

// Some of a cell's entries, as in Centres. The last is repeated to fill them.
typedef struct {
    AxisPair xy[POINT_BATCH], zw[POINT_BATCH];
    int32_t tags[POINT_BATCH];
} Candidates;

enum { GRID_AXIS_BITS = 10, GRID_COUNT_BITS = 6, GRID_GRADED_SHIFT = 7 };

typedef struct {
    Arena *arena;
    const Centres *centres; // at least one of which may be matched
    AlphaModel model;
    unsigned shift;  // from a point's red, green or blue to its cell's
    uint32_t *cells; // its first Candidates << GRID_COUNT_BITS | how many; 0 until it is used
    LIST(Candidates) candidates;
} ColourGrid;

// For about `point_count` points.
ColourGrid grid_new(Arena *arena, const Centres *centres, AlphaModel model, size_t point_count);
void grid_release(ColourGrid *grid);

// Gives what `cells` is to hold for the cell of this point.
uint32_t grid_fill_cell(ColourGrid *grid, ColourPoint point);

KERNEL_DECLARE(uint8_t, grid_nearest, (ColourGrid * grid, ColourPoint point));

// `alphas` snaps a pixel's alpha. The indices of clear pixels are left as they are.
KERNEL_DECLARE(void, grid_map_image,
               (ColourGrid * grid, const Image *image, const uint8_t *alphas, uint8_t *indices));

#endif
