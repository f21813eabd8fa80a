#include "converters/read/model/referenced_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"

static const char *find_regular(Job *job, const char *directory, const char *written) {
    const char *found = input_find(job, directory, written);
    return found && input_kind(job, found) == FILE_REGULAR ? found : NULL;
}

static const char *without_first_folder(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

// As written; then with ever fewer of its folders, which finds C:\Users\me\art\skin.png when it has
// moved with the model; then where textures are usually put; then in any folder beside the model.
// Last come folders above the model, where only one that has the written name or a usual one will
// do, since others may hold anything.
static const char *find_nearby(Job *job, const char *directory, const char *written) {
    static const char *const above[] = {"..", "../.."};
    Arena *arena = job->arena;
    const char *path = path_normalise(arena, written), *name = path_name(path);
    const char *found = NULL;
    for (const char *rest = path; !found && rest; rest = without_first_folder(rest))
        found = find_regular(job, directory, rest);
    static const char *const usual[] = {"textures", "../textures"};
    for (size_t i = 0; !found && i < KILN_COUNT(usual); i++)
        found = find_regular(job, directory, path_join(arena, usual[i], name));
    found = found ? found : input_find_below(job, directory, name);
    for (size_t i = 0; i < KILN_COUNT(above); i++)
        for (const char *rest = path; !found && rest && rest != name;
             rest = without_first_folder(rest))
            found = find_regular(job, directory, path_join(arena, above[i], rest + (*rest == '/')));
    static const char *const siblings[] = {"../texture", "../tex",       "../images",
                                           "../maps",    "../materials", "../sourceimages"};
    for (size_t i = 0; !found && i < KILN_COUNT(siblings); i++)
        found = find_regular(job, directory, path_join(arena, siblings[i], name));
    return found;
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
