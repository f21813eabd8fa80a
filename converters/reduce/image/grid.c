#include "converters/reduce/image/grid.h"

ColourGrid grid_new(Arena *arena, const Centres *centres, AlphaModel model, size_t point_count) {
    // Smaller cells have fewer entries to try, but more of them have to be filled.
    enum { FEW_ENTRIES = 32, FEW_POINTS = 16384 };
    const unsigned axis_bits = centres->count <= FEW_ENTRIES || point_count < FEW_POINTS ? 3 : 4;
    const size_t layers =
        model == ALPHA_GRADED ? (POINT_GRADED_OPAQUE >> GRID_GRADED_SHIFT) + 1 : 2;
    return (ColourGrid){.arena = arena,
                        .centres = centres,
                        .model = model,
                        .shift = GRID_AXIS_BITS - axis_bits,
                        .cells = ARENA_NEW(arena, uint32_t, layers << 3 * axis_bits)};
}

void grid_release(ColourGrid *grid) {
    arena_release(grid->arena, grid->cells);
    arena_release(grid->arena, grid->candidates.items);
}

uint32_t grid_fill_cell(ColourGrid *grid, ColourPoint point) {
    ColourBox box = {point, point};
    for (int axis = 0; axis < (grid->model == ALPHA_GRADED ? POINT_AXES : 3); axis++) {
        const int within = (1 << (axis < 3 ? grid->shift : GRID_GRADED_SHIFT)) - 1;
        box.low.at[axis] &= (int16_t)~within;
        box.high.at[axis] |= (int16_t)within;
    }
    const Centres *centres = grid->centres;
    uint8_t list[PALETTE_LIMIT];
    const size_t listed = KERNEL_PICK(list_nearest)(centres, &box, list);
    const size_t first = grid->candidates.count;
    for (size_t start = 0; start < listed; start += POINT_BATCH) {
        Candidates batch;
        for (size_t i = 0; i < POINT_BATCH; i++) {
            const uint8_t entry = list[KILN_MIN(start + i, listed - 1)];
            batch.xy[i] = centres->xy[entry];
            batch.zw[i] = centres->zw[entry];
            batch.tags[i] = entry;
        }
        LIST_PUSH(grid->arena, &grid->candidates, batch);
    }
    return (uint32_t)(first << GRID_COUNT_BITS | (grid->candidates.count - first));
}
