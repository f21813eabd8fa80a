// The table of what is seen from where, as the file holds it.
#include "converters/ps1/level/level.h"
#include "converters/reduce/level/visibility.h"

static bool is_empty(KilnBytes row) {
    for (size_t i = 0; i < row.size; i++)
        if (row.data[i])
            return false;
    return true;
}

static void write_row(KilnWriter *rows, KilnBytes row) {
    for (size_t at = 0; at < row.size;) {
        size_t zeros = 0;
        while (at + zeros < row.size && !row.data[at + zeros] && zeros < UINT8_MAX)
            zeros++;
        kiln_write_u8(rows, row.data[at]);
        if (zeros)
            kiln_write_u8(rows, (uint32_t)zeros);
        at += zeros ? zeros : 1;
    }
}

// Equal rows are written once. A cell that sees nothing is inside a wall or beyond the level, and
// has none. Gives false if a row's place passes 16 bits.
static bool write_rows(LevelBuilder *builder, const Visibility *grid, unsigned shift) {
    KilnWriter *cells = &builder->sections[KILN_LEVEL_CELLS],
               *rows = &builder->sections[KILN_LEVEL_ROWS];
    cells->size = 0;
    rows->size = 0;
    Map places = {0};
    for (size_t cell = 0; cell < grid->cell_count; cell++) {
        const KilnBytes row = {grid->rows + cell * grid->row_bytes, grid->row_bytes};
        if (is_empty(row)) {
            kiln_write_le16(cells, KILN_LEVEL_NONE);
            continue;
        }
        if (map_add(builder->job->arena, &places, row, rows->size >> shift)) {
            write_row(rows, row);
            kiln_write_align(rows, (size_t)1 << shift);
        }
        const size_t place = *map_find(&places, row);
        if (place >= KILN_LEVEL_NONE)
            return false;
        kiln_write_le16(cells, (uint32_t)place);
    }
    return true;
}

void level_write_visibility(LevelBuilder *builder, const Tracer *tracer, unsigned patience) {
    KilnLevelHeader *header = &builder->header;
    const Visibility grid =
        soup_visibility(builder->job, &builder->soup, tracer, header->cluster_count, patience);
    header->grid_origin = grid.origin;
    header->cell_shift = (uint8_t)grid.shift;
    for (size_t axis = 0; axis < 3; axis++)
        header->grid_size[axis] = (uint16_t)grid.size[axis];
    while (!write_rows(builder, &grid, header->row_shift))
        header->row_shift++;
}
