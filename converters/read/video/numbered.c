#include "converters/read/video/numbered.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/image/image.h"

#define DIGITS "0123456789"

// The last number in a file's name, and the length of the path before it.
typedef struct {
    size_t start;
    unsigned long long value;
} Numbering;

static Numbering numbering_of(const char *path) {
    const char *name = path_name(path), *end = name + strlen(name);
    while (end > name && !strchr(DIGITS, end[-1]))
        end--;
    while (end > name && strchr(DIGITS, end[-1]))
        end--;
    return (Numbering){.start = (size_t)(end - path), .value = strtoull(end, NULL, 10)};
}

static int compare_prefixes(const char *a, const char *b) {
    const size_t first = numbering_of(a).start, second = numbering_of(b).start;
    const int order = strncmp(a, b, KILN_MIN(first, second));
    return order ? order : ORDER(first, second);
}

static int compare_paths(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    int order = compare_prefixes(a, b);
    if (!order)
        order = ORDER(numbering_of(a).value, numbering_of(b).value);
    return order ? order : strcmp(a, b);
}

// What follows the "%d" or "%04d" in a name, or NULL.
static const char *after_pattern(const char *name) {
    const char *percent = strrchr(name, '%');
    const char *letter = percent ? percent + 1 + strspn(percent + 1, DIGITS) : "";
    return *letter == 'd' ? letter + 1 : NULL;
}

static bool fits_pattern(const char *name, const char *pattern) {
    const size_t before = (size_t)(strrchr(pattern, '%') - pattern);
    if (strncmp(name, pattern, before) != 0)
        return false;
    const size_t digits = strspn(name + before, DIGITS);
    return digits && text_same_any_case(name + before + digits, after_pattern(pattern));
}

static bool list_pictures(Job *job, const char *folder, const char *pattern, Texts *paths) {
    Texts names = {0};
    if (!input_list(job, *folder ? folder : ".", &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (pattern ? fits_pattern(name, pattern)
                    : *name != '.' && path_has_extension(name, IMAGE_EXTENSIONS))
            LIST_PUSH(job->arena, paths, path_join(job->arena, folder, name));
    }
    return true;
}

static void warn_of_gap(Job *job, const Texts *paths) {
    for (size_t i = 1; i < paths->count; i++) {
        const char *before = paths->items[i - 1], *path = paths->items[i];
        if (!compare_prefixes(before, path) &&
            numbering_of(path).value != numbering_of(before).value + 1) {
            job_warn(job, path, "follows %s; if frames are missing, the sound will be out of step",
                     path_name(before));
            return;
        }
    }
}

bool numbered_pictures(Job *job, const Texts *inputs, Texts *paths) {
    const char *first = inputs->items[0];
    const FileKind kind = strcmp(first, "-") ? input_examine(job, first).kind : FILE_SPECIAL;
    const bool is_pattern = kind == FILE_ABSENT && after_pattern(path_name(first));
    *paths = (Texts){0};
    if (inputs->count == 1 && (kind == FILE_DIRECTORY || is_pattern)) {
        const char *folder = is_pattern ? path_directory(job->arena, first) : first;
        if (!list_pictures(job, folder, is_pattern ? path_name(first) : NULL, paths))
            return false;
        if (!paths->count)
            return job_fail(job, first, is_pattern ? "matches no picture" : "holds no pictures");
    } else if (inputs->count > 1 || path_has_extension(first, IMAGE_EXTENSIONS)) {
        for (size_t i = 0; i < inputs->count; i++)
            LIST_PUSH(job->arena, paths, inputs->items[i]);
    }
    LIST_SORT(paths, compare_paths);
    warn_of_gap(job, paths);
    return true;
}
