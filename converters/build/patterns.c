#include "converters/build/sources.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/base/wildcard.h"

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

size_t sources_first_from(const SourceFiles *sources, const char *name, size_t length) {
    size_t low = 0;
    for (size_t high = sources->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (text_order_any_case(sources->items[middle].name, name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void sources_match(Arena *arena, const SourceFiles *sources, const char *pattern,
                   Numbers *matches) {
    // Only the run of names that start as the pattern does can match.
    const size_t fixed = strcspn(pattern, "*?[");
    size_t low = sources_first_from(sources, pattern, fixed);
    // Looking for the text after the last wildcard is far quicker than matching.
    const char *tail = path_name(pattern);
    while (strpbrk(tail, "*?]"))
        tail = strpbrk(tail, "*?]") + 1;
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
