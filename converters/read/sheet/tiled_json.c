// Tiled's "JSON Map Format", as the elements of its "TMX Map Format".
#include <string.h>

#include "converters/base/json.h"
#include "converters/read/sheet/tiled_file.h"

static xmlNode *add_child(Arena *arena, xmlNode *parent, const char *name) {
    xmlNode *child = xmlNewChild(parent, NULL, (const xmlChar *)name, NULL);
    if (!child)
        arena_exhausted(arena);
    return child;
}

static void set_text(Arena *arena, xmlNode *element, const char *name, const char *text) {
    if (text && !xmlNewProp(element, (const xmlChar *)name, (const xmlChar *)text))
        arena_exhausted(arena);
}

// Leaves out what is not a string, a number or a flag.
static void set(Arena *arena, xmlNode *element, const char *name, const cJSON *value) {
    char number[32];
    const char *text = cJSON_GetStringValue(value);
    if (cJSON_IsNumber(value)) {
        snprintf(number, sizeof number, "%.17g", value->valuedouble);
        text = number;
    } else if (cJSON_IsBool(value)) {
        text = cJSON_IsTrue(value) ? "1" : "0";
    }
    set_text(arena, element, name, text);
}

static void add_content(xmlNode *element, const char *text) {
    xmlNodeAddContent(element, (const xmlChar *)text);
}

// --- Properties

// A member of a class has no stated type, and nor has any property before Tiled 1.2.
static const char *type_of(const cJSON *value) {
    if (cJSON_IsBool(value))
        return "bool";
    if (cJSON_IsNumber(value))
        return value->valuedouble == value->valueint ? "int" : "float";
    return "string";
}

static void add_properties(Arena *arena, xmlNode *owner, const cJSON *list);

static void add_property(Arena *arena, xmlNode *parent, const cJSON *item) {
    const bool listed = !item->string;
    const cJSON *value = listed ? json_member(item, "value") : item;
    const char *type = listed ? cJSON_GetStringValue(json_member(item, "type")) : NULL;
    xmlNode *property =
        add_child(arena, parent, xml_is(parent, "properties") ? "property" : "item");
    set_text(arena, property, "name",
             listed ? cJSON_GetStringValue(json_member(item, "name")) : item->string);
    if (cJSON_IsObject(value)) {
        set_text(arena, property, "type", "class");
        add_properties(arena, property, value);
    } else if (cJSON_IsArray(value)) {
        set_text(arena, property, "type", "list");
        for (const cJSON *entry = value->child; entry; entry = entry->next)
            add_property(arena, property, entry);
    } else {
        set_text(arena, property, "type", type ? type : type_of(value));
        set(arena, property, "value", value);
    }
}

static void add_properties(Arena *arena, xmlNode *owner, const cJSON *list) {
    xmlNode *properties = add_child(arena, owner, "properties");
    for (const cJSON *item = list->child; item; item = item->next)
        add_property(arena, properties, item);
}

// --- Cells and points

static void add_cells(Arena *arena, xmlNode *holder, const cJSON *data) {
    KilnWriter text = arena_writer(arena);
    kiln_write_text(&text, cJSON_IsString(data) ? data->valuestring : "");
    for (const cJSON *cell = data ? data->child : NULL; cell; cell = cell->next) {
        const double id = cJSON_GetNumberValue(cell);
        if (id >= 0 && id <= UINT32_MAX)
            write_format(&text, "%lu,", (unsigned long)id);
        else
            kiln_write_text(&text, "?");
    }
    add_content(holder, written_text(&text));
    arena_release(arena, text.data);
}

static xmlNode *add_element(Arena *arena, xmlNode *parent, const char *name, const cJSON *object);

static void add_data(Arena *arena, xmlNode *layer, const cJSON *object) {
    const char *encoding = cJSON_GetStringValue(json_member(object, "encoding"));
    xmlNode *data = add_child(arena, layer, "data");
    set_text(arena, data, "encoding", encoding ? encoding : "csv");
    set(arena, data, "compression", json_member(object, "compression"));
    add_cells(arena, data, json_member(object, "data"));
    const cJSON *chunk;
    cJSON_ArrayForEach(chunk, json_member(object, "chunks")) {
        add_cells(arena, add_element(arena, data, "chunk", chunk), json_member(chunk, "data"));
    }
}

static void add_points(Arena *arena, xmlNode *object, const cJSON *points) {
    KilnWriter text = arena_writer(arena);
    for (const cJSON *point = points->child; point; point = point->next)
        write_format(&text, "%.17g,%.17g ", cJSON_GetNumberValue(json_member(point, "x")),
                     cJSON_GetNumberValue(json_member(point, "y")));
    set_text(arena, add_child(arena, object, points->string), "points", written_text(&text));
    arena_release(arena, text.data);
}

// --- The rest

static void add_layer(Arena *arena, xmlNode *parent, const cJSON *object) {
    const char *type = cJSON_GetStringValue(json_member(object, "type"));
    if (type && text_in_list(type, "objectgroup imagelayer group"))
        add_element(arena, parent, type, object);
    else
        add_data(arena, add_element(arena, parent, "layer", object), object);
}

static void add_list(Arena *arena, xmlNode *element, const cJSON *list) {
    static const char *const plurals[][2] = {
        {"tilesets", "tileset"}, {"objects", "object"}, {"tiles", "tile"}, {"animation", "frame"}};
    if (strcmp(list->string, "animation") == 0)
        element = add_child(arena, element, "animation");
    for (const cJSON *item = list->child; item; item = item->next) {
        if (strcmp(list->string, "layers") == 0)
            add_layer(arena, element, item);
        // Before Tiled 1.2, a tile's key is its id.
        for (size_t i = 0; i < KILN_COUNT(plurals); i++)
            if (strcmp(list->string, plurals[i][0]) == 0)
                set_text(arena, add_element(arena, element, plurals[i][1], item), "id",
                         item->string);
    }
}

static void add_member(Arena *arena, xmlNode *element, const cJSON *object, const cJSON *item) {
    const char *key = item->string;
    if (strcmp(key, "properties") == 0) {
        add_properties(arena, element, item);
    } else if (text_in_list(key, "layers tilesets objects tiles animation")) {
        add_list(arena, element, item);
    } else if (text_in_list(key, "tileoffset objectgroup object tileset")) {
        add_element(arena, element, key, item);
    } else if (text_in_list(key, "polygon polyline")) {
        add_points(arena, element, item);
    } else if (text_in_list(key, "ellipse point capsule") && cJSON_IsTrue(item)) {
        add_child(arena, element, key);
    } else if (strcmp(key, "text") == 0 && cJSON_IsObject(item)) {
        add_content(add_child(arena, element, key),
                    cJSON_GetStringValue(json_member(item, "text")));
    } else if (strcmp(key, "image") == 0) {
        xmlNode *image = add_child(arena, element, key);
        set(arena, image, "source", item);
        set(arena, image, "trans", json_member(object, "transparentcolor"));
    }
}

// Setting an attribute takes a pass over the others, so only those that are read are set.
#define ATTRIBUTES                                                                                 \
    "id name class x y width height rotation visible gid template opacity offsetx offsety "        \
    "parallaxx parallaxy parallaxoriginx parallaxoriginy tintcolor backgroundcolor repeatx "       \
    "repeaty draworder orientation renderorder infinite tilewidth tileheight firstgid source "     \
    "margin spacing objectalignment tilerendersize tileid duration mode"

static xmlNode *add_element(Arena *arena, xmlNode *parent, const char *name, const cJSON *object) {
    xmlNode *element = add_child(arena, parent, name);
    const bool type_is_class = text_in_list(name, "object tile");
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        const bool plain = text_in_list(item->string, ATTRIBUTES) ||
                           (type_is_class && strcmp(item->string, "type") == 0);
        if (!plain)
            add_member(arena, element, object, item);
        else if (!xml_attribute(element, item->string))
            set(arena, element, item->string, item);
    }
    return element;
}

static void free_element(void *element) {
    xmlFreeNode(element);
}

const xmlNode *tiled_from_json(Arena *arena, const cJSON *json) {
    xmlInitParser();
    xmlNode *holder = xmlNewNode(NULL, (const xmlChar *)"json");
    if (!holder)
        arena_exhausted(arena);
    arena_defer(arena, free_element, holder);
    if (json_member(json, "layers"))
        return add_element(arena, holder, "map", json);
    return add_element(arena, holder, json_member(json, "object") ? "template" : "tileset", json);
}
