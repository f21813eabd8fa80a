// The view of a map's data, and its records.
#include "formats/map_data.h"

#define ITSELF_FIELDS "n3-------"
#define LAYER_FIELDS "nn----253-"
#define OBJECT_FIELDS "-nnn------435"
#define PROPERTY_FIELDS "n-n-"
#define POINT_FIELDS "--"
#define PART_FIELDS "----"
#define SET_FIELDS "-n3-"
#define TILE_FIELDS "-n32-"

const char *const kiln_mapdata_fields[KILN_MAP_LISTS] = {
    ITSELF_FIELDS, LAYER_FIELDS, OBJECT_FIELDS, PROPERTY_FIELDS, POINT_FIELDS, PART_FIELDS,
    SET_FIELDS,    TILE_FIELDS,  "-",
};

#define RECORD(data, list, fields, index) ((data)->lists[list] + 4 * (sizeof(fields) - 1) * (index))

static uint32_t word(const uint8_t *record, size_t index) {
    return kiln_le32(record + 4 * index);
}

static int32_t signed_word(const uint8_t *record, size_t index) {
    return (int32_t)word(record, index);
}

static uint16_t half(const uint8_t *record, size_t index, size_t which) {
    return kiln_le16(record + 4 * index + 2 * which);
}

static KilnMapSpan span(const uint8_t *record, size_t index) {
    return (KilnMapSpan){half(record, index, 0), half(record, index, 1)};
}

static const char *name(const KilnMapData *data, const uint8_t *record, size_t index) {
    return (const char *)data->names.data + word(record, index);
}

// --- Records

KilnMapLayer kiln_mapdata_layer(const KilnMapData *data, unsigned index) {
    const uint8_t *at = RECORD(data, KILN_MAP_LAYERS, LAYER_FIELDS, index);
    const uint32_t bits = word(at, 4);
    return (KilnMapLayer){
        .look = {.name = name(data, at, 0),
                 .x = (int16_t)half(at, 2, 0),
                 .y = (int16_t)half(at, 2, 1),
                 .parallax_x = (int16_t)half(at, 3, 0),
                 .parallax_y = (int16_t)half(at, 3, 1),
                 .visible = bits & 1,
                 .opacity = (uint8_t)(bits >> 8)},
        .class_name = name(data, at, 1),
        .kind = (KilnMapLayerKind)(bits >> 1 & 3),
        .number = half(at, 4, 1),
        .repeat_width = half(at, 5, 0),
        .repeat_height = half(at, 5, 1),
        .objects = span(at, 6),
        .parts = span(at, 7),
        .properties = span(at, 8),
        .ids = word(at, 9),
    };
}

KilnMapObject kiln_mapdata_object(const KilnMapData *data, unsigned index) {
    const uint8_t *at = RECORD(data, KILN_MAP_OBJECTS, OBJECT_FIELDS, index);
    return (KilnMapObject){
        .id = word(at, 0),
        .name = name(data, at, 1),
        .class_name = name(data, at, 2),
        .text = name(data, at, 3),
        .x = signed_word(at, 4),
        .y = signed_word(at, 5),
        .width = signed_word(at, 6),
        .height = signed_word(at, 7),
        .angle = half(at, 8, 0),
        .shape = (KilnMapShape)(half(at, 8, 1) & 7),
        .visible = half(at, 8, 1) >> 8 & 1,
        .tile = word(at, 9),
        .points = span(at, 10),
        .properties = span(at, 11),
        .parts = span(at, 12),
    };
}

KilnMapProperty kiln_mapdata_property(const KilnMapData *data, unsigned index) {
    const uint8_t *at = RECORD(data, KILN_MAP_PROPERTIES, PROPERTY_FIELDS, index);
    return (KilnMapProperty){.name = name(data, at, 0),
                             .type = (KilnPropertyType)word(at, 1),
                             .text = name(data, at, 2),
                             .value = signed_word(at, 3)};
}

KilnMapPoint kiln_mapdata_point(const KilnMapData *data, unsigned index) {
    const uint8_t *at = RECORD(data, KILN_MAP_POINTS, POINT_FIELDS, index);
    return (KilnMapPoint){signed_word(at, 0), signed_word(at, 1)};
}

KilnMapPart kiln_mapdata_part(const KilnMapData *data, unsigned index) {
    const uint8_t *at = RECORD(data, KILN_MAP_PARTS, PART_FIELDS, index);
    return (KilnMapPart){
        .rect = kiln_sheet_rect(at), .x = signed_word(at, 2), .y = signed_word(at, 3)};
}

// The last record whose first word is at most `id`, or NULL.
static const uint8_t *search(const KilnMapData *data, KilnMapList list, size_t words, uint32_t id) {
    const uint8_t *found = NULL;
    for (uint32_t low = 0, high = data->counts[list]; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const uint8_t *at = data->lists[list] + 4 * words * middle;
        if (word(at, 0) <= id) {
            found = at;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

bool kiln_mapdata_tile(const KilnMapData *data, uint32_t id, KilnMapTile *tile) {
    id &= KILN_TILE_ID_NUMBER;
    const uint8_t *set = search(data, KILN_MAP_SETS, sizeof SET_FIELDS - 1, id);
    if (!id || !set)
        return false;
    *tile = (KilnMapTile){.number = id - word(set, 0),
                          .set_name = name(data, set, 1),
                          .class_name = "",
                          .set_properties = span(set, 2),
                          .offset_x = (int16_t)half(set, 3, 0),
                          .offset_y = (int16_t)half(set, 3, 1)};
    // Only a tile that has something to tell has a record.
    const uint8_t *own = search(data, KILN_MAP_TILES, sizeof TILE_FIELDS - 1, id);
    if (own && word(own, 0) == id) {
        tile->class_name = name(data, own, 1);
        tile->properties = span(own, 2);
        tile->shapes = span(own, 3);
        tile->width = half(own, 4, 0);
        tile->height = half(own, 4, 1);
    }
    return true;
}

// --- The view

static bool field_valid(const KilnMapData *data, char field, const uint8_t *at) {
    if (field == 'n')
        return kiln_sheet_name_valid(data->names, word(at, 0));
    return field == '-' || (uint32_t)half(at, 0, 0) + half(at, 0, 1) <= data->counts[field - '0'];
}

static bool fields_valid(const KilnMapData *data) {
    for (size_t list = 0; list < KILN_MAP_IDS; list++) {
        const uint8_t *at = data->lists[list];
        for (uint32_t i = 0; i < data->counts[list]; i++)
            for (const char *field = kiln_mapdata_fields[list]; *field; field++, at += 4)
                if (!field_valid(data, *field, at))
                    return false;
    }
    return data->counts[KILN_MAP_ITSELF] == 1;
}

static bool within_limit(int32_t x, int32_t y) {
    return KILN_MIN(x, y) >= -KILN_MAP_PLACE_LIMIT && KILN_MAX(x, y) <= KILN_MAP_PLACE_LIMIT;
}

static bool layer_valid(const KilnMapData *data, KilnMapLayer layer) {
    if (layer.kind != KILN_TILE_LAYER)
        return layer.kind <= KILN_IMAGE_LAYER;
    const uint32_t stored = data->counts[KILN_MAP_IDS] * 4 / data->id_bytes;
    if (layer.number >= data->table.layer_count)
        return false;
    if (layer.ids)
        return layer.ids - 1 <= stored &&
               (uint32_t)data->columns * data->rows <= stored - (layer.ids - 1);
    return data->columns == data->table.width && data->rows == data->table.height &&
           data->table.tile_count <= stored;
}

static bool records_valid(const KilnMapData *data) {
    bool valid = data->grid_width && data->grid_height &&
                 (data->id_bytes == 2 || data->id_bytes == 4) &&
                 within_limit(data->first_column, data->first_row);
    for (uint32_t i = 0; valid && i < data->counts[KILN_MAP_LAYERS]; i++)
        valid = layer_valid(data, kiln_mapdata_layer(data, i));
    for (uint32_t i = 0; valid && i < data->counts[KILN_MAP_OBJECTS]; i++) {
        const KilnMapObject object = kiln_mapdata_object(data, i);
        valid = within_limit(object.x, object.y) && within_limit(object.width, object.height);
    }
    for (uint32_t i = 0; valid && i < data->counts[KILN_MAP_PROPERTIES]; i++)
        valid = kiln_mapdata_property(data, i).type <= KILN_PROPERTY_OBJECT;
    for (uint32_t i = 0; valid && i < data->counts[KILN_MAP_POINTS]; i++)
        valid = within_limit(kiln_mapdata_point(data, i).x, kiln_mapdata_point(data, i).y);
    for (uint32_t i = 0; valid && i < data->counts[KILN_MAP_PARTS]; i++) {
        const KilnMapPart part = kiln_mapdata_part(data, i);
        valid = kiln_sheet_rect_valid(part.rect, data->table.page_count) &&
                within_limit(part.x, part.y);
    }
    return valid;
}

KilnStatus kiln_mapdata_view(const KilnTileMap *table, KilnMapData *data) {
    if (table->version < 2)
        return KILN_NOT_FOUND;
    data->table = *table;
    KilnReader reader = kiln_reader(table->rest);
    for (size_t list = 0; list < KILN_MAP_LISTS; list++) {
        size_t words = 0;
        while (kiln_mapdata_fields[list][words])
            words++;
        data->counts[list] = kiln_read_le32(&reader);
        data->lists[list] = kiln_sheet_read_records(&reader, data->counts[list], 4 * words);
    }
    data->names = kiln_read_bytes(&reader, kiln_read_le32(&reader));
    if (reader.overrun)
        return KILN_TRUNCATED;
    if (!fields_valid(data))
        return KILN_DAMAGED;

    const uint8_t *at = data->lists[KILN_MAP_ITSELF];
    data->class_name = name(data, at, 0);
    data->properties = span(at, 1);
    data->background = word(at, 2);
    data->grid_width = half(at, 3, 0);
    data->grid_height = half(at, 3, 1);
    data->columns = half(at, 4, 0);
    data->rows = half(at, 4, 1);
    data->first_column = signed_word(at, 5);
    data->first_row = signed_word(at, 6);
    for (size_t side = 0; side < 4; side++)
        data->reach[side] = (uint8_t)(word(at, 7) >> 8 * side);
    data->id_bytes = (uint8_t)word(at, 8);
    return records_valid(data) ? KILN_OK : KILN_DAMAGED;
}
