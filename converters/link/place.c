// Has each of the target's memories packed, and explains what does not fit.
#include <string.h>

#include "converters/link/link.h"

bool link_pack(Arena *arena, Link *link, AssetSet *scenes, size_t count, unsigned tries) {
    const TargetMemory *memories = link->machine.target->memories;
    // Sums come first: they are quick, and they blame the scene that is really too large.
    bool all_fit = true;
    for (AssetSet *scene = scenes; scene < scenes + count; scene++) {
        for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
            const uint64_t cost = scene_cost(link, scene, memory);
            const uint64_t capacity = link->machine.capacity[memory];
            const bool put_off = memory == MEMORY_MAIN && scene->ram_checked_later;
            const bool may_fit = put_off || cost <= capacity * (1 + memories[memory].most_sharers);
            scene->shortfall[memory] = may_fit ? 0 : cost - capacity;
        }
        all_fit &= scene_fits(scene);
    }
    if (!all_fit)
        return false;
    Arena scratch = {.escape = arena->escape};
    const Packing packing = {.arena = &scratch,
                             .machine = &link->machine,
                             .assets = link->assets.items,
                             .scenes = scenes,
                             .scene_count = count,
                             .tries = tries};
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
        if (memories[memory].pack)
            memories[memory].pack(&packing);
    arena_free(&scratch);
    for (size_t i = 0; i < count; i++)
        all_fit &= scene_fits(&scenes[i]);
    return all_fit;
}

// --- Explaining

typedef struct {
    const char *name;
    uint64_t cost;
} User;

static int largest_first(const void *left, const void *right) {
    const User *a = left, *b = right;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : strcmp(a->name, b->name);
}

static const char *largest_users(Arena *arena, const Link *link, const AssetSet *scene,
                                 Memory memory) {
    enum { LISTED = 5 };
    const Memory peak = scene_peak(link, scene, memory);
    LIST(User) users = {0};
    for (size_t i = 0; i < scene->assets.count; i++) {
        const Asset *asset = &link->assets.items[scene->assets.items[i]];
        LIST_PUSH(arena, &users,
                  (User){asset->name, asset_cost(link, asset, scene->assets.items[i], peak)});
    }
    LIST_SORT(&users, largest_first);
    KilnWriter list = arena_writer(arena);
    for (size_t i = 0; i < users.count && i < LISTED && users.items[i].cost; i++)
        write_format(&list, "%s%s (%s)", i ? ", " : "", users.items[i].name,
                     text_size(arena, users.items[i].cost));
    return written_text(&list);
}

static const char *remedy(Arena *arena, const Link *link, Memory memory) {
    if (memory != MEMORY_MAIN)
        return "set \"fit\": true";
    if (!link->ram_account)
        return "set \"fit\": true, or raise \"ram\"";
    return text_format(
        arena, "set \"ram\": %llu with \"fit\": true (%s; if it leaves more, say so in \"ram\")",
        (unsigned long long)link->machine.capacity[MEMORY_MAIN], link->ram_account);
}

void link_explain_shortfall(Job *job, const char *path, const Link *link, const AssetSet *scene) {
    Arena *arena = job->arena;
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
        if (!scene->shortfall[memory])
            continue;
        const uint64_t cost = scene_cost(link, scene, memory);
        const uint64_t capacity = link->machine.capacity[memory];
        const uint64_t shortfall = cost > capacity ? cost - capacity : scene->shortfall[memory];
        job_say(job, KILN_ERROR, path, 0,
                "the scene \"%s\" does not fit %s: it needs %s of the %s free, %s %s%s; the "
                "largest are %s; "
                "shrink or move some, or %s",
                scene->name, memory_name(link, memory), text_size(arena, cost),
                text_size(arena, capacity), cost > capacity ? "which is" : "but the gaps leave",
                text_size(arena, shortfall), cost > capacity ? " too much" : " with no place",
                largest_users(arena, link, scene, memory), remedy(arena, link, memory));
    }
}
