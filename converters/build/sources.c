#include "converters/build/sources.h"

#include <limits.h>
#include <string.h>

#include "cli/os.h"
#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/base/wildcard.h"
#include "converters/build/folder.h"

// --- Walking

typedef struct {
    Job *job;
    const char *art;
    const char *real_art, *real_output; // these end in '/'
    Map entered;
    SourceFiles *sources;
} Walk;

static const char *real_folder(Arena *arena, const char *path) {
    return path_join(arena, os_real_path(arena, *path ? path : "."), "");
}

static bool may_enter(Walk *walk, const char *path) {
    Arena *arena = walk->job->arena;
    const char *real = real_folder(arena, path);
    const char *expected = path_join(arena, path + strlen(walk->art), "");
    const bool is_alias = text_starts_with(real, walk->real_art) &&
                          strcmp(real + strlen(walk->real_art), expected) != 0;
    return !is_alias && !text_starts_with(walk->real_art, real) &&
           strcmp(real, walk->real_output) != 0 &&
           os_examine(path_join(arena, path, PRIVATE_FOLDER)).kind == FILE_ABSENT &&
           map_add(arena, &walk->entered, text_bytes(real), 0);
}

static bool walk_folder(Walk *walk, const char *folder, unsigned depth) {
    Job *job = walk->job;
    Texts names = {0};
    if (depth > FOLDER_DEPTH_LIMIT)
        return job_fail(job, folder, "lies more than %d folders deep", FOLDER_DEPTH_LIMIT);
    if (!input_list(job, folder, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i][0] == '.')
            continue;
        const char *path = path_join(job->arena, folder, names.items[i]);
        const FileInfo info = os_examine(path);
        if (info.kind == FILE_DIRECTORY && may_enter(walk, path) &&
            !walk_folder(walk, path, depth + 1))
            return false;
        // A dangling link counts as a file, so that it is an error if it is named like an asset.
        if (info.kind == FILE_REGULAR || info.kind == FILE_ABSENT)
            LIST_PUSH(job->arena, walk->sources,
                      (SourceFile){path + strlen(walk->art), path, info});
        if (walk->sources->count > SOURCE_LIMIT)
            return job_fail(job, walk->art, "holds more than %d files", SOURCE_LIMIT);
    }
    return true;
}

static int by_name(const void *left, const void *right) {
    const SourceFile *a = left, *b = right;
    const int order = text_order_any_case(a->name, b->name, SIZE_MAX);
    return order ? order : strcmp(a->name, b->name);
}

bool sources_walk(Job *job, const char *art, const char *output, SourceFiles *sources) {
    Walk walk = {job, art, real_folder(job->arena, art), real_folder(job->arena, output),
                 .sources = sources};
    const bool walked = walk_folder(&walk, art, 0);
    LIST_SORT(sources, by_name);
    return walked;
}

// --- Patterns

static const char *next_part(const char *path) {
    const char *end = path + strcspn(path, "/");
    return *end ? end + 1 : end;
}

static bool part_matches(const char *pattern, const char *name) {
    const KilnBytes wanted = {(const uint8_t *)pattern, strcspn(pattern, "/")};
    const KilnBytes part = {(const uint8_t *)name, strcspn(name, "/")};
    return (wanted.size == part.size && memcmp(pattern, name, part.size) == 0) ||
           wildcard_matches(wanted, part);
}

bool pattern_matches(const char *pattern, const char *name) {
    const bool names_folder = !strpbrk(path_name(pattern), "*?");
    const char *after_stars = NULL, *stars_end = NULL;
    while (*name) {
        if (text_starts_with(pattern, "**") && (!pattern[2] || pattern[2] == '/')) {
            pattern = after_stars = next_part(pattern);
            stars_end = name;
            if (!*pattern)
                return true;
        } else if (*pattern && part_matches(pattern, name)) {
            pattern = next_part(pattern);
            name = next_part(name);
            if (!*pattern && names_folder)
                return true;
        } else if (after_stars) {
            pattern = after_stars;
            name = stars_end = next_part(stars_end);
        } else {
            return false;
        }
    }
    return !*pattern;
}

void sources_match(Arena *arena, const SourceFiles *sources, const char *pattern,
                   Numbers *matches) {
    // Only the run of names that start as the pattern does can match.
    const size_t fixed = strcspn(pattern, "*?[");
    size_t low = 0;
    for (size_t high = sources->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (text_order_any_case(sources->items[middle].name, pattern, fixed) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    // Looking for the text after the last wildcard is far quicker than matching.
    const char *tail = path_name(pattern);
    for (const char *wildcard; (wildcard = strpbrk(tail, "*?]"));)
        tail = wildcard + 1;
    for (;
         low < sources->count && text_order_any_case(sources->items[low].name, pattern, fixed) == 0;
         low++)
        if (text_find_any_case(sources->items[low].name, tail) &&
            pattern_matches(pattern, sources->items[low].name))
            LIST_PUSH(arena, matches, (unsigned)low);
}

const char *sources_nearest_pattern(Arena *arena, const SourceFiles *sources, const char *pattern) {
    enum { CANDIDATE_LIMIT = 5000 };
    const bool is_literal = !strpbrk(pattern, "*?");
    Texts candidates = {0};
    Map seen = {0};
    for (size_t i = 0; i < sources->count && candidates.count < CANDIDATE_LIMIT; i++) {
        const char *name = sources->items[i].name;
        const char *folder = path_directory(arena, name);
        const char *any = text_format(arena, "*.%s", path_extension(name));
        const char *forms[] = {name, path_join(arena, folder, any), path_join(arena, "**", any),
                               path_join(arena, folder, "*"), path_join(arena, folder, "**")};
        for (size_t form = !is_literal; form < (is_literal ? 1 : KILN_COUNT(forms)); form++)
            if (map_add(arena, &seen, text_bytes(forms[form]), 0))
                LIST_PUSH(arena, &candidates, forms[form]);
    }
    return text_nearest(pattern, candidates.items, candidates.count);
}
