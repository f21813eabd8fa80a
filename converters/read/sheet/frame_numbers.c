#include "converters/read/sheet/frame_numbers.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/text.h"

enum { NO_NUMBER = -1 };

// Aseprite's usual name is "{title} ({layer}) #{tag} {frame}.{extension}", with only the parts that
// differ between the sheet's frames.
typedef struct {
    const char *series; // all that stands before the number
    long number;
} FrameName;

// Neighbouring frames of one series.
typedef struct {
    const char *series;
    size_t first, count;
} Run;

typedef LIST(Run) Runs;
typedef LIST(KilnSpriteTag) Tags;

static FrameName parse_name(Arena *arena, const char *name) {
    char *series = text_copy(arena, name);
    char *end = strrchr(series, '.');
    if (!end || is_digit(end[1]) || strpbrk(end, " )"))
        end = series + strlen(series);
    char *digits = end;
    while (digits > series && is_digit(digits[-1]) && end - digits < 6)
        digits--;
    *end = '\0';
    const long number = digits < end ? strtol(digits, NULL, 10) : NO_NUMBER;
    *digits = '\0';
    return (FrameName){.series = text_trimmed(arena, series), .number = number};
}

static Runs find_runs(Arena *arena, const FrameName *names, size_t count) {
    Runs runs = {0};
    for (size_t i = 0; i < count; i++) {
        if (!i || strcmp(names[i].series, names[i - 1].series) != 0)
            LIST_PUSH(arena, &runs, (Run){.series = names[i].series, .first = i});
        runs.items[runs.count - 1].count++;
    }
    return runs;
}

static bool rises(const FrameName *names, Run run) {
    for (size_t i = run.first; i < run.first + run.count; i++)
        if (names[i].number == NO_NUMBER ||
            (i > run.first && names[i].number <= names[i - 1].number))
            return false;
    return true;
}

// The first of a run's frames whose number is at least `number`, or its end.
static size_t first_from(const FrameName *names, Run run, long number) {
    size_t low = run.first, high = run.first + run.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (names[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_tag(Arena *arena, Tags *tags, KilnSpriteTag tag, size_t first, size_t end) {
    tag.first = (uint16_t)first;
    tag.last = (uint16_t)(end - 1);
    if (first < end)
        LIST_PUSH(arena, tags, tag);
}

// The tag that a series is named for: what follows '#', or all of it but a last separator.
static const size_t *tag_named(Arena *arena, const Map *by_name, const char *series) {
    const char *mark = strchr(series, '#');
    char *name = text_copy(arena, mark ? mark + 1 : series);
    const size_t *tag = map_find(by_name, text_bytes(name));
    if (tag || !*name)
        return tag;
    name[strlen(name) - 1] = '\0';
    return map_find(by_name, text_bytes(name));
}

// What stands in the brackets, or NULL.
static const char *layer_named(Arena *arena, const char *series) {
    const char *open = strchr(series, '('), *close = strrchr(series, ')');
    if (!open || !close || close < open)
        return NULL;
    return text_from_bytes(arena,
                           (KilnBytes){(const uint8_t *)open + 1, (size_t)(close - open - 1)});
}

// In a sheet that is split by layers, the first layer's tags keep their names and each other's are
// "layer/tag".
static KilnSpriteTag tag_of_run(Arena *arena, KilnSpriteTag tag, const Runs *runs, size_t run) {
    const char *layer = layer_named(arena, runs->items[run].series);
    const char *first = layer_named(arena, runs->items[0].series);
    if (layer && first && strcmp(layer, first) != 0)
        tag.name = text_format(arena, "%s/%s", layer, tag.name);
    return tag;
}

// False unless every run is named for a tag.
static bool follow_tag_names(const SpriteTable *table, const Runs *runs, Tags *tags) {
    Arena *arena = table->atlas->job->arena;
    Map by_name = {0};
    for (size_t i = 0; i < table->tags.count; i++)
        map_add(arena, &by_name, text_bytes(table->tags.items[i].name), i);
    size_t named = 0;
    for (size_t i = 0; i < runs->count; i++) {
        const Run run = runs->items[i];
        const size_t *index = tag_named(arena, &by_name, run.series);
        if (index)
            add_tag(arena, tags, tag_of_run(arena, table->tags.items[*index], runs, i), run.first,
                    run.first + run.count);
        named += index != NULL;
    }
    const char *series = runs->items[0].series;
    return named && (strchr(series, '#') || (runs->count > 1 && named == runs->count) ||
                     strchr(runs->items[runs->count - 1].series, '#'));
}

// False unless the runs are a sprite or its layers, each with rising numbers.
static bool follow_numbers(SpriteTable *table, const FrameName *names, const Runs *runs,
                           Tags *tags) {
    Arena *arena = table->atlas->job->arena;
    if (runs->count * table->tags.count > UINT16_MAX)
        return false;
    for (size_t i = 0; i < runs->count; i++)
        if (!rises(names, runs->items[i]) ||
            (runs->count > 1 && !layer_named(arena, runs->items[i].series)))
            return false;
    for (size_t i = 0; i < runs->count; i++) {
        for (size_t j = 0; j < table->tags.count; j++) {
            const KilnSpriteTag tag = table->tags.items[j];
            add_tag(arena, tags, tag_of_run(arena, tag, runs, i),
                    first_from(names, runs->items[i], tag.first),
                    first_from(names, runs->items[i], tag.last + 1L));
        }
    }
    for (size_t i = 0; i < table->slices.count; i++) {
        KilnSpriteSlice *slice = &table->slices.items[i];
        slice->frame = (uint16_t)first_from(names, runs->items[0], slice->frame);
    }
    return true;
}

// "{frame1}" and "{frame001}" count from 1. That looks like a sprite whose first frame was empty,
// but then some tag or other would reach the last frame's number, and Aseprite's own name has no
// other separator than a space and no zeros in front.
static bool counts_whole_sheet(const SpriteTable *table, const FrameName *names,
                               const char *first_name) {
    const size_t count = table->frames.count;
    for (size_t i = 0; i < table->tags.count; i++)
        if (table->tags.items[i].last >= count)
            return false;
    const bool unbroken = names[count - 1].number - names[0].number == (long)count - 1;
    return unbroken && (names[0].number == 1 || !strstr(first_name, ".ase"));
}

bool follow_frame_names(SpriteTable *table, const char *const *written) {
    const Atlas *atlas = table->atlas;
    Arena *arena = atlas->job->arena;
    const size_t count = table->frames.count;
    FrameName *names = ARENA_NEW(arena, FrameName, count);
    for (size_t i = 0; i < count; i++)
        names[i] = parse_name(arena, written[i]);
    const Runs runs = find_runs(arena, names, count);

    Tags tags = {0};
    bool followed = follow_tag_names(table, &runs, &tags);
    if (!followed && !counts_whole_sheet(table, names, written[0])) {
        tags.count = 0;
        followed = follow_numbers(table, names, &runs, &tags);
    }
    if (followed) {
        table->tags.items = tags.items;
        table->tags.count = table->tags.capacity = tags.count;
    }
    for (size_t i = 0; i < table->tags.count; i++)
        if (table->tags.items[i].last >= count)
            return job_fail(atlas->job, atlas->path,
                            "has %zu frames, but its tag \"%s\" runs to frame %u, and the frames' "
                            "names do not tell which were left out; export it with {frame} in "
                            "\"Item Filename\", or convert the .aseprite file itself",
                            count, table->tags.items[i].name, table->tags.items[i].last);
    return true;
}
