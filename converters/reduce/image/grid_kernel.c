#include "converters/reduce/image/grid.h"
#include "converters/reduce/image/lanes.h"

#define INLINE __attribute__((always_inline)) static inline

INLINE uint32_t place_of(ColourPoint point, AlphaModel model, unsigned shift) {
    uint32_t place =
        model == ALPHA_GRADED ? (uint32_t)point.at[3] >> GRID_GRADED_SHIFT : point.at[3] != 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        place = place << (GRID_AXIS_BITS - shift) | (uint32_t)point.at[axis] >> shift;
    return place;
}

INLINE uint8_t nearest(ColourGrid *grid, uint32_t place, const AxisPair *xy, const AxisPair *zw) {
    uint32_t cell = grid->cells[place];
    if (!cell)
        cell = grid->cells[place] = grid_fill_cell(grid, point_fetch(xy, zw, 0));
    const PointLanes points = points_repeat(xy, zw);
    const Candidates *batch = grid->candidates.items + (cell >> GRID_COUNT_BITS);
    Lanes least = lanes_of(NO_MATCH);
    do {
        for (size_t i = 0; i < POINT_BATCH; i += LANES) {
            const Lanes distance = points_distance(points, points_load(batch->xy, batch->zw, i));
            least = lanes_min(least, distance << MATCH_INDEX_BITS | lanes_load(batch->tags + i));
        }
        batch++;
    } while (--cell % (1 << GRID_COUNT_BITS));
    return match_index(lanes_least(least));
}

uint8_t KERNEL(grid_nearest)(ColourGrid *grid, ColourPoint point) {
    AxisPair xy, zw;
    point_store(&xy, &zw, 0, point);
    return nearest(grid, place_of(point, grid->model, grid->shift), &xy, &zw);
}

enum { RUN = 64 }; // a fixed count, which the compiler turns into vector code

typedef struct {
    Rgba colours[RUN];
    AxisPair xy[RUN], zw[RUN];
    uint32_t places[RUN];
} PixelRun;

INLINE void find_points(PixelRun *run, AlphaModel model, unsigned shift) {
    for (size_t i = 0; i < RUN; i++) {
        const ColourPoint point = point_of(model, run->colours[i]);
        point_store(run->xy, run->zw, i, point);
        run->places[i] = place_of(point, model, shift);
    }
}

void KERNEL(grid_map_image)(ColourGrid *grid, const Image *image, const uint8_t *alphas,
                            uint8_t *indices) {
    PixelRun run = {0};
    for (size_t first = 0, area = image_area(image); first < area; first += RUN) {
        const size_t count = KILN_MIN(RUN, area - first);
        memcpy(run.colours, image->pixels + first, count * sizeof(Rgba));
        for (size_t i = 0; i < count; i++)
            run.colours[i].a = alphas[run.colours[i].a];
        if (grid->model == ALPHA_GRADED)
            find_points(&run, ALPHA_GRADED, grid->shift);
        else
            find_points(&run, ALPHA_THREE_WAY, grid->shift);
        for (size_t i = 0; i < count; i++)
            if (run.colours[i].a)
                indices[first + i] = nearest(grid, run.places[i], run.xy + i, run.zw + i);
    }
}
