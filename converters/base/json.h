// cJSON trees that an arena owns.
#ifndef KILN_BASE_JSON_H
#define KILN_BASE_JSON_H

#include <cjson/cJSON.h>

#include "converters/base/job.h"

// NULL if there is none, or `object` is NULL or no object.
static inline cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

cJSON *json_new_object(Arena *arena);

// Appends an empty object to an array, and gives it.
cJSON *json_append_object(cJSON *array);

// Reads a file that holds one JSON value. A syntax error gives its line and column.
bool json_read(Job *job, const char *path, const cJSON **root);

// The same for text that has been read. `path` is for messages.
bool json_parse(Job *job, const char *path, const char *text, const cJSON **root);

// For telling one kind of JSON file from another. Gives NULL, with no error, if it is not JSON.
const cJSON *json_peek(Job *job, const char *path);

// Fails, with the nearest valid spelling, if `object` has a key twice or one that is not among
// the space-separated `keys`. `what` names the object in the message: "instrument 3".
bool json_only_keys(Job *job, const char *path, const cJSON *object, const char *what,
                    const char *keys);

// The tree as indented text. Its strings are first made printable, in place.
char *json_print(Arena *arena, cJSON *root);

#endif
