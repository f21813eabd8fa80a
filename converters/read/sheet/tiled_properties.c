#include "converters/read/sheet/tiled_properties.h"

#include <math.h>

#include "converters/read/sheet/tiled_file.h"

typedef struct {
    MapRecords *records;
    Job *job;
    const char *path;
    Map seen;
} Gathering;

// Each type's text is written afresh, so that XML and JSON give the same.
static bool read_value(const Gathering *gathering, const xmlNode *element, const char *type,
                       KilnMapProperty *property) {
    Job *job = gathering->job;
    const char *text = xml_attribute(element, "value");
    property->text = text ? text : tiled_text(job->arena, element);
    if (text_in_list(type, "bool")) {
        property->type = KILN_PROPERTY_FLAG;
        property->value = text_in_list(property->text, "true 1");
        property->text = property->value ? "true" : "false";
    } else if (text_in_list(type, "color")) {
        Rgba colour = {0};
        if (!tiled_colour(job, gathering->path, element, "value", &colour))
            return false;
        property->type = KILN_PROPERTY_COLOUR;
        property->value = (int32_t)argb_word(colour);
    } else if (text_in_list(type, "int float object")) {
        double number = 0;
        if (*property->text && !tiled_fraction(job, gathering->path, element, "value", &number))
            return false;
        // A whole number, or one too large for a fraction, is stored as an integer.
        const bool fraction =
            number != floor(number) && fabs(number) < INT32_MAX / KILN_MAP_FIXED_ONE;
        property->type = fraction ? KILN_PROPERTY_FRACTION : KILN_PROPERTY_INTEGER;
        property->text = text_format(job->arena, "%.15g", number);
        if (number < INT32_MIN || number > INT32_MAX)
            job_say(job, KILN_WARNING, gathering->path, xml_line(element),
                    "the property \"%s\" is past 32 bits; read it as text", property->name);
        number = round(fraction ? number * KILN_MAP_FIXED_ONE : number);
        property->value = (int32_t)KILN_CLAMP(number, INT32_MIN, INT32_MAX);
        if (text_in_list(type, "object"))
            property->type = KILN_PROPERTY_OBJECT;
    }
    return true;
}

static bool add_members(Gathering *gathering, const xmlNode *holder, const char *prefix);

static bool add_property(Gathering *gathering, const xmlNode *element, const char *name) {
    Arena *arena = gathering->job->arena;
    const char *type = xml_attribute(element, "type");
    type = type ? type : "string";
    if (text_in_list(type, "class list"))
        return add_members(
            gathering, text_in_list(type, "list") ? element : tiled_child(element, "properties"),
            text_format(arena, "%s.", name));
    if (!map_add(arena, &gathering->seen, text_bytes(name), 0))
        return true;
    MapRecords *records = gathering->records;
    KilnMapProperty property = {.name = name};
    if (!read_value(gathering, element, type, &property))
        return false;
    const uint32_t name_at = map_name(records, name), text_at = map_name(records, property.text);
    return MAP_RECORDS_ADD(records, KILN_MAP_PROPERTIES, name_at, property.type, text_at,
                           property.value);
}

static bool add_members(Gathering *gathering, const xmlNode *holder, const char *prefix) {
    Arena *arena = gathering->job->arena;
    size_t index = 0;
    for (const xmlNode *at = holder ? xml_first(holder) : NULL; at; at = xml_next(at), index++) {
        const char *name = xml_attribute(at, "name");
        if (!add_property(gathering, at,
                          name ? text_format(arena, "%s%s", prefix, name)
                               : text_format(arena, "%s%zu", prefix, index)))
            return false;
    }
    return true;
}

bool tiled_add_properties(MapRecords *records, const TiledElement *owners, size_t count,
                          uint32_t *span) {
    Gathering gathering = {.records = records, .job = records->atlas->job};
    const size_t first = map_records_count(records, KILN_MAP_PROPERTIES);
    for (size_t i = 0; i < count; i++) {
        gathering.path = owners[i].path;
        if (!add_members(&gathering, tiled_child(owners[i].element, "properties"), ""))
            return false;
    }
    *span = map_span(records, KILN_MAP_PROPERTIES, first);
    return true;
}
