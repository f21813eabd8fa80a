// Makes scenes for the assets that the manifest puts in none.
#include <string.h>

#include "converters/base/path.h"
#include "converters/link/link.h"

typedef struct {
    Job *job;
    Link *link;
    const char *whole_name;
    unsigned percent; // of each memory that a scene may fill
    Map names;
} Splitter;

// A folder's own files come before its subfolders, so that both are unbroken runs.
static int by_folder(const void *left, const void *right) {
    const char *a = ((const AssetSet *)left)->name, *b = ((const AssetSet *)right)->name;
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    const int order = ORDER(strchr(a + same, '/') != NULL, strchr(b + same, '/') != NULL);
    return order ? order : strcmp(a + same, b + same);
}

static bool fits(const Splitter *splitter, const AssetSet *bundles, size_t count, unsigned tries) {
    Arena *arena = splitter->job->arena;
    AssetSet scene = scene_join(arena, bundles, count);
    bool within = true;
    for (Memory memory = 0; memory < MEMORY_COUNT && count > 1 && splitter->percent < 100; memory++)
        within &= 100 * scene_cost(splitter->link, &scene, memory) <=
                  splitter->percent * splitter->link->machine.capacity[memory];
    within = within && link_pack(arena, splitter->link, &scene, 1, tries);
    arena_release(arena, scene.assets.items);
    return within;
}

// `folder_length` bytes of the first bundle's name, the last of them '/', are the folder's.
static void add_scene(Splitter *splitter, const AssetSet *bundles, size_t count,
                      size_t folder_length) {
    Arena *arena = splitter->job->arena;
    AssetSet scene = scene_join(arena, bundles, count);
    char *stem = folder_length ? text_format(arena, "%.*s", (int)folder_length - 1, bundles->name)
                               : text_copy(arena, splitter->whole_name);
    for (char *slash = stem; (slash = strchr(slash, '/'));)
        *slash = '-';
    for (scene.name = stem; !map_add(arena, &splitter->names, text_bytes(scene.name), 1);)
        scene.name =
            text_format(arena, "%s-%zu", stem, ++*map_find(&splitter->names, text_bytes(stem)));
    LIST_PUSH(arena, &splitter->link->scenes, scene);
}

// The most bundles that may fit, going by their sums alone.
static size_t longest_run(const Link *link, const AssetSet *bundles, size_t count) {
    uint64_t costs[MEMORY_COUNT] = {0};
    for (size_t run = 0; run < count; run++) {
        for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
            for (size_t i = 0; i < bundles[run].assets.count; i++) {
                const unsigned asset = bundles[run].assets.items[i];
                costs[memory] += asset_cost(link, &link->assets.items[asset], asset, memory);
            }
            if (costs[memory] > link->machine.capacity[memory])
                return KILN_MAX(run, 1);
        }
    }
    return count;
}

static void split_files(Splitter *splitter, const AssetSet *bundles, size_t count,
                        size_t folder_length) {
    for (size_t run; count; bundles += run, count -= run) {
        // Sums count a texture once for each model that uses it, so the true run may be longer.
        run = longest_run(splitter->link, bundles, count);
        while (run < count && fits(splitter, bundles, KILN_MIN(2 * run, count), PACK_QUICKLY))
            run = KILN_MIN(2 * run, count);
        while (run > 1 && !fits(splitter, bundles, run, PACK_QUICKLY))
            run -= KILN_DIVIDE_UP(run, 12);
        add_scene(splitter, bundles, run, folder_length);
    }
}

static void split_folder(Splitter *splitter, const AssetSet *bundles, size_t count,
                         size_t folder_length) {
    if (fits(splitter, bundles, count, folder_length ? PACK_QUICKLY : PACK_THOROUGHLY)) {
        add_scene(splitter, bundles, count, folder_length);
        return;
    }
    size_t end = 0;
    while (end < count && !strchr(bundles[end].name + folder_length, '/'))
        end++;
    split_files(splitter, bundles, end, folder_length);
    for (size_t first = end; first < count; first = end) {
        const char *name = bundles[first].name;
        const size_t length = folder_length + strcspn(name + folder_length, "/") + 1;
        while (end < count && strncmp(bundles[end].name, name, length) == 0)
            end++;
        split_folder(splitter, bundles + first, end - first, length);
    }
}

static const char *why_too_large(Arena *arena, const Link *link, const AssetSet *bundle,
                                 Memory memory) {
    const Asset *first = &link->assets.items[bundle->assets.items[0]];
    const AssetKind *kind = asset_kind(first->shape.kind);
    if (bundle->assets.count == 1 && kind->excess)
        return kind->excess(arena, first);
    return text_format(
        arena, "it needs %s, and %s is free; make it smaller, or give it a rule with %s\"skip\"",
        text_size(arena, scene_cost(link, bundle, memory)),
        text_size(arena, link->machine.capacity[memory]),
        path_has_extension(first->source, "tmx tmj") ? "\"tile\": 16 or " : "");
}

static void turn_away(Job *job, const Link *link, const AssetSet *bundle) {
    Asset *first = &link->assets.items[bundle->assets.items[0]];
    const AssetKind *kind = asset_kind(first->shape.kind);
    if (bundle->assets.count == 1 && kind->set_apart &&
        kind->set_apart(job, &link->machine, first)) {
        first->shape.streamed = true;
        first->place = (AssetPlace){0};
        return;
    }
    for (size_t i = 0; i < bundle->assets.count; i++)
        link->assets.items[bundle->assets.items[i]].rejected = true;
    Memory memory = 0;
    while (memory < MEMORY_MAIN && !bundle->shortfall[memory])
        memory++;
    job_say(job, KILN_ERROR, first->source, 0, "does not fit %s even alone: %s",
            memory_name(link, memory), why_too_large(job->arena, link, bundle, memory));
}

static void keep_those_that_fit(const Splitter *splitter, AssetSets *bundles) {
    Link *link = splitter->link;
    enum { BATCH = 32 }; // those that fit together need not be tried alone
    size_t kept = 0;
    bool batch_fits = false;
    for (size_t i = 0; i < bundles->count; i++) {
        AssetSet *bundle = &bundles->items[i];
        if (i % BATCH == 0)
            batch_fits = fits(splitter, bundle, KILN_MIN(bundles->count - i, BATCH), PACK_QUICKLY);
        if (batch_fits || link_pack(splitter->job->arena, link, bundle, 1, PACK_THOROUGHLY))
            bundles->items[kept++] = *bundle;
        else
            turn_away(splitter->job, link, bundle);
    }
    bundles->count = kept;
    for (size_t i = 0; i < bundles->count; i++)
        for (size_t j = 0; j < bundles->items[i].assets.count; j++)
            link->assets.items[bundles->items[i].assets.items[j]].rejected = false;
}

void link_split_and_pack(Job *job, Link *link, AssetSets *bundles, const char *whole_name) {
    Splitter splitter = {.job = job, .link = link, .whole_name = whole_name, .percent = 100};
    const size_t declared = link->scenes.count;
    if (!link_pack(job->arena, link, link->scenes.items, declared, PACK_THOROUGHLY) ||
        !bundles->count)
        return;
    LIST_SORT(bundles, by_folder);
    keep_those_that_fit(&splitter, bundles);
    // Each scene fits alone, but one texture in several may need a gap that they do not all have.
    bool packed = false;
    for (; !packed && splitter.percent; splitter.percent = splitter.percent * 2 / 3) {
        link->scenes.count = declared;
        splitter.names = (Map){0};
        for (size_t i = 0; i < declared; i++)
            map_add(job->arena, &splitter.names, text_bytes(link->scenes.items[i].name), 1);
        if (bundles->count)
            split_folder(&splitter, bundles->items, bundles->count, 0);
        packed =
            link_pack(job->arena, link, link->scenes.items, link->scenes.count, PACK_THOROUGHLY);
    }
}
