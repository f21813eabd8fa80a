#include "converters/ps1/actor/selection.h"

#include <string.h>

#include "converters/base/wildcard.h"

bool fail_unknown_name(Job *job, const char *path, const char *what, const char *name,
                       const Texts *names) {
    if (!names->count)
        return job_fail(job, path, "has no %s \"%s\", nor any other", what, name);
    return job_fail(job, path, "has no %s \"%s\"; did you mean \"%s\"?", what, name,
                    text_nearest(name, names->items, names->count));
}

bool select_names(Job *job, const char *path, const char *what, const char *patterns,
                  const Texts *names, bool **chosen) {
    char *rest = patterns ? text_trimmed(job->arena, patterns) : NULL;
    *chosen = ARENA_NEW(job->arena, bool, names->count);
    memset(*chosen, !rest || *rest == '!', names->count);
    for (const char *piece; (piece = text_cut(&rest, ","));) {
        const char *pattern = text_trimmed(job->arena, piece);
        const bool wanted = *pattern != '!';
        pattern += !wanted;
        bool matched = !*pattern || !strcmp(pattern, "*");
        for (size_t i = 0; *pattern && i < names->count; i++) {
            // A name may itself hold brackets.
            if (strcmp(pattern, names->items[i]) != 0 &&
                !wildcard_matches(text_bytes(pattern), text_bytes(names->items[i])))
                continue;
            (*chosen)[i] = wanted;
            matched = true;
        }
        if (!matched)
            return fail_unknown_name(job, path, what, pattern, names);
    }
    return true;
}

const char *unique_among(Arena *arena, Map *taken, const char *name) {
    const char *unique = name;
    while (!map_add(arena, taken, text_bytes(unique), 1))
        unique = text_format(arena, "%s.%zu", name, ++*map_find(taken, text_bytes(name)));
    return unique;
}
