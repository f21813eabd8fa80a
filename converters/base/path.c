#include "converters/base/path.h"

#include <string.h>

#include "converters/base/text.h"

static bool is_slash(char character) {
    return character == '/' || character == '\\';
}

size_t path_root_length(const char *path) {
#ifdef _WIN32
    if (text_lower(*path) >= 'a' && text_lower(*path) <= 'z' && path[1] == ':' && is_slash(path[2]))
        return strlen("C:/");
    if (is_slash(path[0]) && is_slash(path[1]))
        return strlen("//");
#endif
    return is_slash(*path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The dot before the extension, or the end. A name's leading dot starts no extension.
static const char *stem_end(const char *path) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

static char *span(Arena *arena, const char *start, const char *end) {
    return text_from_bytes(arena, (KilnBytes){(const uint8_t *)start, (size_t)(end - start)});
}

const char *path_extension(const char *path) {
    const char *end = stem_end(path);
    return *end ? end + 1 : end;
}

char *path_stem(Arena *arena, const char *path) {
    return span(arena, path_name(path), stem_end(path));
}

char *path_directory(Arena *arena, const char *path) {
    const char *name = path_name(path);
    return span(arena, path, name > path + path_root_length(path) ? name - 1 : name);
}

bool path_has_extension(const char *path, const char *extensions) {
    return text_in_list(path_extension(path), extensions);
}

// The first `length` bytes of `head`, then `glue`, then `tail`.
static char *concatenate(Arena *arena, const char *head, size_t length, const char *glue,
                         const char *tail) {
    const size_t glue_length = strlen(glue), tail_size = strlen(tail) + 1;
    char *joined = arena_resize(arena, NULL, length + glue_length + tail_size, 1);
    memcpy(joined, head, length);
    memcpy(joined + length, glue, glue_length + 1);
    memcpy(joined + length + glue_length, tail, tail_size);
    return joined;
}

char *path_with_extension(Arena *arena, const char *path, const char *extension) {
    return concatenate(arena, path, (size_t)(stem_end(path) - path), *extension ? "." : "",
                       extension);
}

char *path_join(Arena *arena, const char *directory, const char *name) {
    const size_t length = path_root_length(name) && *name != '\\' ? 0 : strlen(directory);
    return concatenate(arena, directory, length, length && directory[length - 1] != '/' ? "/" : "",
                       name);
}

char *path_normalise(Arena *arena, const char *path) {
    char *normal = ARENA_NEW(arena, char, strlen(path) + 1);
    const size_t root = path_root_length(path);
    size_t length = root;
    size_t cancellable = 0;
    for (size_t i = 0; i < root; i++, path++)
        normal[i] = is_slash(*path) ? '/' : *path;
    while (*path) {
        const size_t part = strcspn(path, "/\\");
        const bool is_parent = part == 2 && strncmp(path, "..", 2) == 0;
        if (is_parent && cancellable) {
            cancellable--;
            while (length > root && normal[--length] != '/')
                ;
        } else if (part > 1 || (part == 1 && *path != '.')) {
            if (length > root)
                normal[length++] = '/';
            memcpy(normal + length, path, part);
            length += part;
            cancellable += !is_parent;
        }
        path += part + (path[part] != '\0');
    }
    normal[length] = '\0';
    return normal;
}

bool path_stays_inside(const char *path) {
    if (path_root_length(path))
        return false;
    for (;; path++) {
        const size_t part = strcspn(path, "/\\");
        if (part <= 2 && strspn(path, ".") >= part) // "", "." or ".."
            return false;
        path += part;
        if (!*path)
            return true;
    }
}
