#include "converters/read/sheet/tiled_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/read/image/colour.h"

bool tiled_open(Job *job, const char *path, const xmlNode **root) {
    if (!path_has_extension(path, "json tmj tsj tj"))
        return xml_read(job, path, root);
    const cJSON *json;
    if (!json_read(job, path, &json))
        return false;
    *root = tiled_from_json(job->arena, json);
    return true;
}

bool tiled_open_named(Job *job, const char **path, const xmlNode *element, const char *attribute,
                      const char *root_name, const xmlNode **root) {
    const char *written = xml_attribute(element, attribute), *from = *path;
    *path = input_find(job, path_directory(job->arena, from), written);
    if (!*path)
        return job_fail_at(job, from, xml_line(element),
                           "names the %s \"%s\", which is not there%s", root_name, written,
                           input_accent_hint(written));
    return tiled_open(job, *path, root) &&
           (xml_is(*root, root_name) || job_fail(job, *path, "is not a Tiled %s", root_name));
}

const xmlNode *tiled_child(const xmlNode *parent, const char *name) {
    const xmlNode *at = parent ? xml_first(parent) : NULL;
    while (at && !xml_is(at, name))
        at = xml_next(at);
    return at;
}

const char *tiled_attribute(const xmlNode *element, const char *name) {
    return element ? xml_attribute(element, name) : NULL;
}

const char *tiled_class(const xmlNode *element) {
    const char *name = tiled_attribute(element, "class");
    name = name && *name ? name : tiled_attribute(element, "type");
    return name && *name ? name : NULL;
}

char *tiled_text(Arena *arena, const xmlNode *element) {
    KilnWriter text = arena_writer(arena);
    for (const xmlNode *at = element ? element->children : NULL; at; at = at->next)
        if (at->type == XML_TEXT_NODE || at->type == XML_CDATA_SECTION_NODE)
            kiln_write_text(&text, (const char *)at->content);
    return written_text(&text);
}

bool tiled_fraction(Job *job, const char *path, const xmlNode *element, const char *name,
                    double *value) {
    const char *text = tiled_attribute(element, name);
    char *end = NULL;
    if (text)
        *value = strtod(text, &end);
    return !text || (end != text && !*end && isfinite(*value)) ||
           job_fail_at(job, path, xml_line(element), "%s must be a number, not \"%s\"", name, text);
}

bool tiled_colour(Job *job, const char *path, const xmlNode *element, const char *name,
                  Rgba *colour) {
    const char *text = tiled_attribute(element, name);
    if (!text || !*text)
        return true;
    const char *digits = text + (*text == '#');
    const bool has_alpha = strlen(digits) == strlen("AARRGGBB");
    if (!colour_from_hex(has_alpha ? digits + strlen("AA") : digits, colour))
        return job_fail_at(job, path, xml_line(element),
                           "%s must be a colour as #RRGGBB, not \"%s\"", name, text);
    if (has_alpha)
        colour->a = (uint8_t)(strtoul(digits, NULL, 16) >> 24);
    return true;
}
