// Tiled's files. Its JSON forms are turned into the elements of its XML ones, so that one reader
// serves both.
#ifndef KILN_READ_SHEET_TILED_FILE_H
#define KILN_READ_SHEET_TILED_FILE_H

#include <cjson/cJSON.h>

#include "converters/base/xml.h"
#include "converters/read/image/image.h"

// The <map>, <tileset> or <template> of a file in either form.
bool tiled_open(Job *job, const char *path, const xmlNode **root);
const xmlNode *tiled_from_json(Arena *arena, const cJSON *json);

// The same for the file that `element`, in the file at `*path`, names in `attribute`. `*path`
// becomes that file's.
bool tiled_open_named(Job *job, const char **path, const xmlNode *element, const char *attribute,
                      const char *root_name, const xmlNode **root);

// Each takes NULL for an element that is not there.
const xmlNode *tiled_child(const xmlNode *parent, const char *name);
const char *tiled_attribute(const xmlNode *element, const char *name);

// "class", which objects and tiles call "type" in all but one version of Tiled; or NULL.
const char *tiled_class(const xmlNode *element);

// The text between an element's tags.
char *tiled_text(Arena *arena, const xmlNode *element);

// An absent attribute leaves `*value`. A colour is "#RRGGBB" or "#AARRGGBB".
bool tiled_fraction(Job *job, const char *path, const xmlNode *element, const char *name,
                    double *value);
bool tiled_colour(Job *job, const char *path, const xmlNode *element, const char *name,
                  Rgba *colour);

static inline uint32_t argb_word(Rgba colour) {
    return rgba_word((Rgba){colour.b, colour.g, colour.r, colour.a});
}

#endif
