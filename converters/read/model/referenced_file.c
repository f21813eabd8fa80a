#include "converters/read/model/referenced_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"

static const char *find_regular(Job *job, const char *directory, const char *written) {
    const char *found = input_find(job, directory, written);
    return found && input_examine(job, found).kind == FILE_REGULAR ? found : NULL;
}

// As written; then with ever fewer of its folders, which finds C:\Users\me\art\skin.png when it has
// moved with the model; then where model sites put textures; then in any folder beside the model.
static const char *find_nearby(Job *job, const char *directory, const char *written) {
    const char *path = path_normalise(job->arena, written);
    const char *found = NULL;
    for (const char *rest = path; !found && rest;
         rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL)
        found = find_regular(job, directory, rest);
    static const char *const folders[] = {"textures", "../textures"};
    for (size_t i = 0; !found && i < KILN_COUNT(folders); i++)
        found = find_regular(job, directory, path_join(job->arena, folders[i], path_name(path)));
    return found ? found : input_find_below(job, directory, path_name(path));
}

// glTF and COLLADA hold URIs.
static char *without_escapes(Arena *arena, const char *uri) {
    char *const path = text_copy(arena, uri);
    char *to = path;
    for (; *uri; uri++) {
        if (uri[0] == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2])) {
            *to++ = (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 2;
        } else {
            *to++ = *uri;
        }
    }
    *to = '\0';
    return path;
}

const char *find_referenced_file(Job *job, const char *named_in, const char *written) {
    const char *directory = path_directory(job->arena, named_in);
    const char *found = find_nearby(job, directory, written);
    return found || !strchr(written, '%')
               ? found
               : find_nearby(job, directory, without_escapes(job->arena, written));
}
