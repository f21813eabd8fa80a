#include "converters/common/map_facts.h"

#include "converters/base/json.h"
#include "converters/base/text.h"

// As one text, which keeps an object a row of a table. A long list is cut short.
static void add_properties(Arena *arena, cJSON *facts, const KilnMapData *data, KilnMapSpan span) {
    enum { LONGEST = 1024 };
    KilnWriter text = arena_writer(arena);
    for (unsigned i = 0; i < span.count && text.size < LONGEST; i++) {
        const KilnMapProperty property = kiln_mapdata_property(data, span.first + i);
        write_format(&text, "%s%.*s=%.*s", i ? ", " : "", LONGEST, property.name, LONGEST,
                     property.text);
    }
    cJSON_AddStringToObject(facts, "properties", written_text(&text));
    arena_release(arena, text.data);
}

static void add_object(Arena *arena, cJSON *row, const KilnMapData *data, KilnMapObject object) {
    static const char *const shapes[] = {"rectangle", "ellipse", "capsule", "polygon",
                                         "polyline",  "point",   "text",    "tile"};
    cJSON_AddNumberToObject(row, "id", object.id);
    cJSON_AddStringToObject(row, "name", object.name);
    cJSON_AddStringToObject(row, "class", object.class_name);
    cJSON_AddStringToObject(row, "shape", shapes[object.shape]);
    cJSON_AddNumberToObject(row, "x", object.x);
    cJSON_AddNumberToObject(row, "y", object.y);
    cJSON_AddNumberToObject(row, "width", object.width);
    cJSON_AddNumberToObject(row, "height", object.height);
    add_properties(arena, row, data, object.properties);
}

void map_add_facts(Arena *arena, cJSON *facts, const KilnMapData *data) {
    static const char *const kinds[] = {"tiles", "objects", "image"};
    add_properties(arena, facts, data, data->properties);
    cJSON_AddNumberToObject(facts, "tiles_with_data", data->counts[KILN_MAP_TILES]);
    cJSON *layers = cJSON_AddArrayToObject(facts, "all_layers");
    cJSON *objects = cJSON_AddArrayToObject(facts, "objects");
    unsigned listed = 0; // a damaged file's layers could all claim the same objects
    for (unsigned i = 0; i < data->counts[KILN_MAP_LAYERS]; i++) {
        const KilnMapLayer layer = kiln_mapdata_layer(data, i);
        cJSON *row = json_append_object(layers);
        cJSON_AddStringToObject(row, "name", layer.look.name);
        cJSON_AddStringToObject(row, "kind", kinds[layer.kind]);
        cJSON_AddNumberToObject(row, "parts", layer.parts.count);
        add_properties(arena, row, data, layer.properties);
        for (unsigned j = 0; j < layer.objects.count && listed < UINT16_MAX; j++, listed++) {
            row = json_append_object(objects);
            cJSON_AddStringToObject(row, "layer", layer.look.name);
            add_object(arena, row, data, kiln_mapdata_object(data, layer.objects.first + j));
        }
    }
}
