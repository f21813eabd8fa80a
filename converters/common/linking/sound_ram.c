// Sound RAM as one of a target's memories.
#include "converters/common/linking/target.h"

static uint64_t sample_place(const Asset *asset, unsigned index) {
    const bool pinned = asset->pins.address != NOT_PINNED;
    return asset->shape.sound_bytes ? place_number(index, pinned ? 0 : asset->turn) : 0;
}

void sound_ram_pack(const Packing *packing) {
    const AssetUses uses = packing_gather(packing, sample_place);
    SpanBlock *blocks = ARENA_NEW(packing->arena, SpanBlock, uses.count);
    for (size_t i = 0; i < uses.count; i++) {
        const Numbers *assets = &uses.items[i].assets;
        const int pin = packing->assets[assets->items[0]].pins.address;
        blocks[i] = (SpanBlock){.address = (uint32_t)pin,
                                .pinned = pin != NOT_PINNED,
                                .rank = assets->items[0],
                                .scenes = use_scenes(&uses.items[i])};
        for (size_t j = 0; j < assets->count; j++)
            blocks[i].size =
                KILN_MAX(blocks[i].size, packing->assets[assets->items[j]].shape.sound_bytes);
    }
    const Machine *machine = packing->machine;
    packing_pack_spans(packing, MEMORY_SOUND, machine->target->sound_start, blocks, uses.count);
    for (size_t i = 0; i < uses.count; i++)
        for (size_t j = 0; j < uses.items[i].assets.count; j++)
            packing->assets[uses.items[i].assets.items[j]].place.address = blocks[i].address;
}

bool sound_ram_add_pins(Job *job, const Packing *packing, unsigned index, PinnedAreas *areas) {
    const Asset *asset = &packing->assets[index];
    const uint32_t address = (uint32_t)asset->pins.address, size = asset->shape.sound_bytes;
    const uint32_t start = packing->machine->target->sound_start, end = packing->machine->sound_end;
    if (asset->pins.address == NOT_PINNED || !size)
        return true;
    if (address % 16 || address < start || address + size > end)
        return job_fail(job, asset->source,
                        "cannot have \"address\" %#x: its %u bytes must start on a multiple of 16, "
                        "and lie between %#x and %#x",
                        address, size, start, end);
    LIST_PUSH(job->arena, areas,
              (PinnedArea){asset, "address", asset->turn, {(int)address, 0, (int)size, 1}});
    return true;
}
