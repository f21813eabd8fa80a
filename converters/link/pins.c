// Checks what the manifest asks of assets' places.
#include <string.h>

#include "converters/link/link.h"

static bool clash(const PinnedArea *a, const PinnedArea *b) {
    const bool same = a->asset == b->asset && strcmp(a->key, b->key) == 0;
    return !same && !(a->turn && a->turn == b->turn) && vram_overlap(a->rect, b->rect);
}

// One error for each pin that lies on earlier ones.
static void report_overlaps(Job *job, const PinnedAreas *areas, const AssetSet *scene, Map *said) {
    enum { NAMED = 4 };
    for (const PinnedArea *pin = areas->items; pin < areas->items + areas->count; pin++) {
        const char *others = "";
        size_t count = 0;
        for (const PinnedArea *other = areas->items; other < pin; other++)
            if (clash(pin, other) && count++ < NAMED)
                others = text_format(job->arena, "%s%sthe \"%s\" of %s", others,
                                     *others ? ", " : "", other->key, other->asset->source);
        if (count > NAMED)
            others = text_format(job->arena, "%s and %zu more", others, count - NAMED);
        const char *fault =
            count ? text_format(job->arena, "%s %s %s", pin->asset->name, pin->key, others) : "";
        if (count && map_add(job->arena, said, text_bytes(fault), 0))
            job_say(job, KILN_ERROR, pin->asset->source, 0,
                    "its \"%s\" puts it on top of %s, in the scene \"%s\"; move it, or give them "
                    "the same \"turns\"",
                    pin->key, others, scene->name);
    }
}

static void check_memory(Job *job, const Link *link, const AssetSet *rest,
                         const TargetMemory *memory) {
    const Packing packing = {.machine = &link->machine, .assets = link->assets.items};
    bool *refused = ARENA_NEW(job->arena, bool, link->assets.count);
    Map said = {0};
    for (size_t i = 0; i <= link->scenes.count; i++) {
        const AssetSet *scene = i < link->scenes.count ? &link->scenes.items[i] : rest;
        PinnedAreas areas = {0};
        for (size_t j = 0; j < scene->assets.count; j++) {
            const unsigned asset = scene->assets.items[j];
            refused[asset] = refused[asset] || !memory->add_pins(job, &packing, asset, &areas);
        }
        report_overlaps(job, &areas, scene, &said);
    }
}

static bool same_layout(const AssetShape *a, const AssetShape *b) {
    return a->width == b->width && a->height == b->height && a->psm == b->psm &&
           a->palette_psm == b->palette_psm && a->levels == b->levels;
}

static void check_turns(Job *job, const Link *link, Memory memory) {
    for (unsigned i = 0; i < link->assets.count; i++) {
        const Asset *asset = &link->assets.items[i];
        if (!asset->turn || !asset_cost(link, asset, i, memory))
            continue;
        const Asset *first = &link->assets.items[asset->turn - 1];
        if (!same_layout(&asset->shape, &first->shape))
            job_say(job, KILN_ERROR, asset->source, 0,
                    "takes turns with %s, so in %s it needs the same size and format",
                    first->source, memory_name(link, memory));
    }
}

bool link_check_pins(Job *job, const Link *link, const AssetSet *rest) {
    const size_t earlier_messages = job->messages.count;
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
        const TargetMemory *rules = &link->machine.target->memories[memory];
        if (rules->add_pins)
            check_memory(job, link, rest, rules);
        if (rules->turns_need_one_shape)
            check_turns(job, link, memory);
    }
    return job->messages.count == earlier_messages;
}
