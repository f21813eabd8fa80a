#include "formats/tilemap.h"

KilnTileLayer kiln_tilemap_layer(const KilnTileMap *map, unsigned index) {
    const uint8_t *at = map->layers + (size_t)index * KILN_TILE_LAYER_BYTES;
    return (KilnTileLayer){.name = (const char *)map->names.data + kiln_le32(at),
                           .x = (int16_t)kiln_le16(at + 4),
                           .y = (int16_t)kiln_le16(at + 6),
                           .parallax_x = (int16_t)kiln_le16(at + 8),
                           .parallax_y = (int16_t)kiln_le16(at + 10),
                           .visible = at[12] != 0,
                           .opacity = at[13]};
}

// `still` is where the view's corner would be with its middle on the parallax origin.
static int32_t scrolled(int32_t corner, int32_t still, int32_t parallax) {
    return still + (corner - still) * parallax / KILN_PARALLAX_ONE;
}

KilnMapCorner kiln_tilemap_corner(const KilnTileMap *map, const KilnTileLayer *layer,
                                  const KilnMapView *view) {
    const int32_t still_x = map->version > 1 ? map->origin_x - view->width / 2 : 0;
    const int32_t still_y = map->version > 1 ? map->origin_y - view->height / 2 : 0;
    return (KilnMapCorner){layer->x - scrolled(view->x, still_x, layer->parallax_x),
                           layer->y - scrolled(view->y, still_y, layer->parallax_y)};
}

static KilnTileStep step_at(const KilnTileMap *map, size_t index) {
    const uint8_t *at = map->steps + index * KILN_TILE_STEP_BYTES;
    return (KilnTileStep){kiln_le16(at), kiln_le16(at + 2)};
}

static bool cell_valid(const KilnTileMap *map, unsigned cell) {
    return cell == KILN_CELL_EMPTY || (cell & KILN_CELL_TILE) - 1 < map->tile_count;
}

static bool records_valid(const KilnTileMap *map) {
    if (!map->tile_width || !map->tile_height || map->tile_count > KILN_CELL_TILE ||
        KILN_MIN(map->origin_x, map->origin_y) < -KILN_PARALLAX_ORIGIN_LIMIT ||
        KILN_MAX(map->origin_x, map->origin_y) > KILN_PARALLAX_ORIGIN_LIMIT)
        return false;
    for (unsigned number = 1; number <= map->tile_count; number++) {
        const KilnTile tile = kiln_tilemap_tile(map, (uint16_t)number);
        const KilnSheetRect rect = {.page = tile.page,
                                    .u = tile.u,
                                    .v = tile.v,
                                    .width = map->tile_width,
                                    .height = map->tile_height};
        if (!kiln_sheet_rect_valid(rect, map->page_count) ||
            tile.first_step + tile.step_count > map->step_count)
            return false;
    }
    for (size_t i = 0; i < map->step_count; i++)
        if (!cell_valid(map, step_at(map, i).cell) || !step_at(map, i).milliseconds)
            return false;
    for (size_t i = 0; i < map->layer_count; i++)
        if (!kiln_sheet_name_valid(map->names, kiln_le32(map->layers + i * KILN_TILE_LAYER_BYTES)))
            return false;
    for (const uint8_t *cell = map->cells; cell < map->names.data; cell += 2)
        if (!cell_valid(map, kiln_le16(cell)))
            return false;
    return true;
}

KilnStatus kiln_tilemap_view(KilnBytes file, KilnTileMap *map) {
    KilnReader reader = kiln_reader(file);
    const KilnStatus status =
        kiln_sheet_read_header(&reader, KILN_TILEMAP_MAGIC, &map->version, &map->page_count);
    if (status != KILN_OK)
        return status;
    map->width = kiln_read_le16(&reader);
    map->height = kiln_read_le16(&reader);
    map->tile_width = kiln_read_le16(&reader);
    map->tile_height = kiln_read_le16(&reader);
    map->tile_count = kiln_read_le16(&reader);
    map->step_count = kiln_read_le16(&reader);
    map->layer_count = kiln_read_le16(&reader);
    kiln_read_le16(&reader);
    const uint32_t names_size = kiln_read_le32(&reader);
    map->tiles = kiln_sheet_read_records(&reader, map->tile_count, KILN_TILE_BYTES);
    map->steps = kiln_sheet_read_records(&reader, map->step_count, KILN_TILE_STEP_BYTES);
    map->layers = kiln_sheet_read_records(&reader, map->layer_count, KILN_TILE_LAYER_BYTES);
    map->cells = kiln_sheet_read_records(&reader, (size_t)map->layer_count * map->height,
                                         (size_t)2 * map->width);
    map->names = kiln_read_bytes(&reader, names_size);
    map->origin_x = map->version > 1 ? (int32_t)kiln_read_le32(&reader) : 0;
    map->origin_y = map->version > 1 ? (int32_t)kiln_read_le32(&reader) : 0;
    map->rest = kiln_read_bytes(&reader, kiln_reader_left(&reader));
    if (reader.overrun)
        return KILN_TRUNCATED;
    return records_valid(map) ? KILN_OK : KILN_DAMAGED;
}

uint16_t kiln_tilemap_cell_at(const KilnTileMap *map, uint16_t cell, uint32_t milliseconds) {
    if (cell == KILN_CELL_EMPTY)
        return cell;
    const KilnTile tile = kiln_tilemap_tile(map, cell);
    uint32_t total = 0;
    for (size_t i = 0; i < tile.step_count; i++)
        total += step_at(map, tile.first_step + i).milliseconds;
    if (!total)
        return cell;
    milliseconds %= total;
    size_t index = tile.first_step;
    for (; milliseconds >= step_at(map, index).milliseconds; index++)
        milliseconds -= step_at(map, index).milliseconds;
    return kiln_cell_flipped(step_at(map, index).cell, cell & ~(unsigned)KILN_CELL_TILE);
}
