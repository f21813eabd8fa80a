#include "converters/common/linking/packing.h"

static void add_once(Arena *arena, Numbers *numbers, unsigned number) {
    if (!numbers->count || numbers->items[numbers->count - 1] != number)
        LIST_PUSH(arena, numbers, number);
}

AssetUses packing_gather(const Packing *packing,
                         uint64_t (*place_of)(const Asset *asset, unsigned index)) {
    size_t most = 1;
    for (size_t scene = 0; scene < packing->scene_count; scene++)
        most += packing->scenes[scene].assets.count;
    uint64_t *places = ARENA_NEW(packing->arena, uint64_t, most); // the map's keys
    AssetUses uses = {0};
    Map known = {0};
    for (unsigned scene = 0; scene < packing->scene_count; scene++) {
        const Numbers *members = &packing->scenes[scene].assets;
        for (size_t i = 0; i < members->count; i++) {
            uint64_t *place = &places[uses.count];
            *place = place_of(&packing->assets[members->items[i]], members->items[i]);
            if (!*place)
                continue;
            if (map_add(packing->arena, &known, BYTES_OF(*place), uses.count))
                LIST_PUSH(packing->arena, &uses, (AssetUse){0});
            AssetUse *use = &uses.items[*map_find(&known, BYTES_OF(*place))];
            add_once(packing->arena, &use->assets, members->items[i]);
            add_once(packing->arena, &use->scenes, scene);
        }
    }
    return uses;
}

void packing_leave_out(const Packing *packing, SceneSet scenes, Memory memory, uint64_t bytes) {
    for (size_t i = 0; i < scenes.count; i++)
        packing->scenes[scenes.items[i]].shortfall[memory] += bytes;
}

void packing_pack_spans(const Packing *packing, Memory memory, uint32_t start, SpanBlock *blocks,
                        size_t count) {
    spans_pack(packing->arena, start, blocks, count, packing->scene_count);
    for (const SpanBlock *block = blocks; block < blocks + count; block++) {
        const uint64_t end = (uint64_t)block->address + block->size - start;
        const uint64_t capacity = packing->machine->capacity[memory];
        if (end > capacity)
            packing_leave_out(packing, block->scenes, memory,
                              KILN_MIN(block->size, end - capacity));
    }
}
