#include "converters/common/linking/packing.h"

AssetUses packing_gather(const Packing *packing,
                         const Asset *(*owner)(const Packing *packing, const Asset *asset)) {
    size_t most = 0;
    for (size_t scene = 0; scene < packing->scene_count; scene++)
        most += packing->scenes[scene].assets.count;
    // Sized at once, since the map's keys point into it.
    AssetUses uses = {.items = ARENA_NEW(packing->arena, AssetUse, most + 1), .capacity = most};
    Map known = {0};
    for (unsigned scene = 0; scene < packing->scene_count; scene++) {
        const Numbers *members = &packing->scenes[scene].assets;
        for (size_t i = 0; i < members->count; i++) {
            const Asset *holder = owner(packing, &packing->assets[members->items[i]]);
            if (!holder)
                continue;
            AssetUse *next = &uses.items[uses.count];
            next->asset = (unsigned)(holder - packing->assets);
            if (map_add(packing->arena, &known, BYTES_OF(next->asset), uses.count))
                uses.count++;
            Numbers *in = &uses.items[*map_find(&known, BYTES_OF(next->asset))].scenes;
            if (!in->count || in->items[in->count - 1] != scene)
                LIST_PUSH(packing->arena, in, scene);
        }
    }
    return uses;
}

void packing_leave_out(const Packing *packing, SceneSet scenes, Memory memory, uint64_t bytes) {
    for (size_t i = 0; i < scenes.count; i++)
        packing->scenes[scenes.items[i]].shortfall[memory] += bytes;
}
