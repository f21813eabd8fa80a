// The questions that a game asks of a map's data.
#include "formats/map_data.h"

// --- By name

bool kiln_mapdata_find_layer(const KilnMapData *data, const char *name, KilnMapLayer *layer) {
    for (unsigned i = 0; i < data->counts[KILN_MAP_LAYERS]; i++) {
        *layer = kiln_mapdata_layer(data, i);
        if (kiln_sheet_name_is(layer->look.name, name))
            return true;
    }
    return false;
}

bool kiln_mapdata_find_object(const KilnMapData *data, KilnMapSpan objects, const char *name,
                              KilnMapObject *object) {
    for (unsigned i = 0; i < objects.count; i++) {
        *object = kiln_mapdata_object(data, objects.first + i);
        if (kiln_sheet_name_is(object->name, name))
            return true;
    }
    return false;
}

static bool find_property(const KilnMapData *data, KilnMapSpan properties, const char *name,
                          KilnMapProperty *property) {
    for (unsigned i = 0; i < properties.count; i++) {
        *property = kiln_mapdata_property(data, properties.first + i);
        if (kiln_sheet_name_is(property->name, name))
            return true;
    }
    return false;
}

const char *kiln_mapdata_text(const KilnMapData *data, KilnMapSpan properties, const char *name,
                              const char *otherwise) {
    KilnMapProperty found;
    return find_property(data, properties, name, &found) ? found.text : otherwise;
}

int32_t kiln_mapdata_integer(const KilnMapData *data, KilnMapSpan properties, const char *name,
                             int32_t otherwise) {
    KilnMapProperty found;
    if (!find_property(data, properties, name, &found))
        return otherwise;
    return found.type == KILN_PROPERTY_FRACTION ? found.value / KILN_MAP_FIXED_ONE : found.value;
}

int32_t kiln_mapdata_fraction(const KilnMapData *data, KilnMapSpan properties, const char *name,
                              int32_t otherwise) {
    enum { MOST = INT32_MAX / KILN_MAP_FIXED_ONE };
    KilnMapProperty found;
    if (!find_property(data, properties, name, &found))
        return otherwise;
    if (found.type == KILN_PROPERTY_FRACTION)
        return found.value;
    return KILN_CLAMP(found.value, -MOST, MOST) * KILN_MAP_FIXED_ONE;
}

// --- By place

static uint32_t stored_id(const KilnMapData *data, size_t index) {
    const uint8_t *at = data->lists[KILN_MAP_IDS] + index * data->id_bytes;
    if (data->id_bytes == 4)
        return kiln_le32(at);
    const uint32_t number = kiln_le16(at) % KILN_MAP_SHORT_ID_LIMIT;
    return number | (kiln_le16(at) - number) << 16;
}

uint32_t kiln_mapdata_id(const KilnMapData *data, const KilnMapLayer *layer, int32_t column,
                         int32_t row) {
    const uint32_t x = (uint32_t)column - (uint32_t)data->first_column;
    const uint32_t y = (uint32_t)row - (uint32_t)data->first_row;
    if (layer->kind != KILN_TILE_LAYER || x >= data->columns || y >= data->rows)
        return 0;
    if (layer->ids)
        return stored_id(data, layer->ids - 1 + y * data->columns + x);
    // The list starts with an id for each of the table's tiles.
    const uint32_t cell = kiln_tilemap_cell(&data->table, layer->number, x, y);
    const uint32_t number = cell & KILN_CELL_TILE;
    return number ? stored_id(data, number - 1) ^ (cell - number) << 16 : 0;
}

// Counts the edges that cross the pixel's row to its right. In half pixels no corner is on that
// row.
static bool outline_contains(const KilnMapData *data, KilnMapSpan points, int32_t x, int32_t y) {
    bool inside = false;
    KilnMapPoint from = kiln_mapdata_point(data, points.first + points.count - 1U);
    for (unsigned i = 0; i < points.count; i++) {
        const KilnMapPoint to = kiln_mapdata_point(data, points.first + i);
        if ((from.y > y) != (to.y > y)) {
            const int32_t across = 2 * (x - from.x) + 1, down = 2 * (y - from.y) + 1;
            const int32_t run = to.x - from.x, rise = to.y - from.y;
            inside ^= ((int64_t)across * rise < (int64_t)down * run) == (rise > 0);
        }
        from = to;
    }
    return inside;
}

bool kiln_mapdata_contains(const KilnMapData *data, const KilnMapObject *object, int32_t x,
                           int32_t y) {
    x -= object->x;
    y -= object->y;
    if (object->shape == KILN_SHAPE_POLYLINE || object->shape == KILN_SHAPE_POINT)
        return false;
    if (object->points.count)
        return outline_contains(data, object->points, x, y);
    return x >= 0 && x < object->width && y >= 0 && y < object->height;
}

static bool any_contains(const KilnMapData *data, KilnMapSpan objects, int32_t x, int32_t y,
                         KilnMapObject *found) {
    for (unsigned i = 0; i < objects.count; i++) {
        const KilnMapObject object = kiln_mapdata_object(data, objects.first + i);
        if (!kiln_mapdata_contains(data, &object, x, y))
            continue;
        if (found)
            *found = object;
        return true;
    }
    return false;
}

// `x` and `y` count from the bottom left corner of the cell, on which Tiled stands a tile.
static bool tile_contains(const KilnMapData *data, uint32_t id, int32_t x, int32_t y,
                          KilnMapObject *found) {
    KilnMapTile tile;
    if (!id || !kiln_mapdata_tile(data, id, &tile) || !tile.shapes.count)
        return false;
    const bool swapped = id & KILN_TILE_ID_DIAGONAL;
    const int32_t width = swapped ? tile.height : tile.width;
    const int32_t height = swapped ? tile.width : tile.height;
    x -= tile.offset_x;
    y += height - tile.offset_y;
    x = id & KILN_TILE_ID_FLIP_X ? width - 1 - x : x;
    y = id & KILN_TILE_ID_FLIP_Y ? height - 1 - y : y;
    return any_contains(data, tile.shapes, swapped ? y : x, swapped ? x : y, found);
}

bool kiln_mapdata_hit(const KilnMapData *data, const KilnMapLayer *layer, int32_t x, int32_t y,
                      KilnMapObject *shape) {
    if (layer->kind != KILN_TILE_LAYER)
        return any_contains(data, layer->objects, x, y, shape);
    x -= layer->look.x;
    y -= layer->look.y;
    const int32_t width = data->grid_width, height = data->grid_height;
    const int32_t own_column = kiln_divide_down(x, width), own_row = kiln_divide_down(y, height);
    const uint8_t *reach = data->reach;
    for (int32_t row = own_row - reach[3]; row <= own_row + reach[1]; row++)
        for (int32_t column = own_column - reach[2]; column <= own_column + reach[0]; column++)
            if (tile_contains(data, kiln_mapdata_id(data, layer, column, row), x - column * width,
                              y - (row + 1) * height, shape))
                return true;
    return false;
}

// --- Drawing

// The first place at which a part shows, if it repeats every `period`; or else its only one.
static int32_t first_place(int32_t place, int32_t length, int32_t period) {
    return period ? place - kiln_divide_down(place + length - 1, period) * period : place;
}

void kiln_mapdata_draw(const KilnMapData *data, const KilnMapLayer *layer, const KilnMapView *view,
                       void (*draw)(void *context, const KilnMapPart *part), void *context) {
    enum { NEVER_AGAIN = 1 << 30 };
    const KilnMapCorner corner = kiln_tilemap_corner(&data->table, &layer->look, view);
    const int32_t across = layer->repeat_width ? layer->repeat_width : NEVER_AGAIN;
    const int32_t down = layer->repeat_height ? layer->repeat_height : NEVER_AGAIN;
    for (unsigned i = 0; i < layer->parts.count; i++) {
        KilnMapPart part = kiln_mapdata_part(data, layer->parts.first + i);
        const int32_t left = first_place(corner.x + part.x, part.rect.width, layer->repeat_width);
        const int32_t top = first_place(corner.y + part.y, part.rect.height, layer->repeat_height);
        if (left + part.rect.width <= 0 || top + part.rect.height <= 0)
            continue;
        for (part.y = top; part.y < view->height; part.y += down)
            for (part.x = left; part.x < view->width; part.x += across)
                draw(context, &part);
    }
}
