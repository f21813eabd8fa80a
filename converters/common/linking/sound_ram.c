// Places samples in sound RAM: each at the lowest address that is free in all of its scenes.
#include <string.h>

#include "converters/common/linking/target.h"

typedef struct {
    Asset *asset;
    SceneSet scenes;
} SoundBlock;

static int least_freedom_first(const void *left, const void *right) {
    const SoundBlock *a = left, *b = right;
    int order = ORDER(b->asset->pins.address, a->asset->pins.address);
    order = order ? order : scenes_order(a->scenes, b->scenes);
    order = order ? order : ORDER(b->asset->shape.sound_bytes, a->asset->shape.sound_bytes);
    return order ? order : ORDER(a->asset, b->asset);
}

typedef struct {
    uint32_t start, end;
} Span;

typedef LIST(Span) Spans; // sorted, and never touching

// The lowest address from `from` on where `size` bytes are free.
static uint32_t next_gap(const Spans *taken, uint32_t from, uint32_t size) {
    for (size_t i = 0; i < taken->count && taken->items[i].start < from + size; i++)
        from = KILN_MAX(from, taken->items[i].end);
    return from;
}

static void take(Arena *arena, Spans *taken, Span span) {
    size_t at = 0;
    while (at < taken->count && taken->items[at].end < span.start)
        at++;
    if (at < taken->count && taken->items[at].end == span.start) {
        taken->items[at].end = span.end;
        return;
    }
    LIST_PUSH(arena, taken, span);
    memmove(&taken->items[at + 1], &taken->items[at], (taken->count - 1 - at) * sizeof span);
    taken->items[at] = span;
}

static const Asset *if_sampled(const Packing *packing, const Asset *asset) {
    (void)packing;
    return asset->shape.sound_bytes ? asset : NULL;
}

void sound_ram_pack(const Packing *packing) {
    const Machine *machine = packing->machine;
    const AssetUses uses = packing_gather(packing, if_sampled);
    SoundBlock *blocks = ARENA_NEW(packing->arena, SoundBlock, uses.count);
    for (size_t i = 0; i < uses.count; i++)
        blocks[i] = (SoundBlock){&packing->assets[uses.items[i].asset], use_scenes(&uses.items[i])};
    sort_items(blocks, uses.count, sizeof *blocks, least_freedom_first);

    Spans *taken = ARENA_NEW(packing->arena, Spans, packing->scene_count);
    for (const SoundBlock *block = blocks; block < blocks + uses.count; block++) {
        const uint32_t size = block->asset->shape.sound_bytes;
        const bool pinned = block->asset->pins.address != NOT_PINNED;
        uint32_t address =
            pinned ? (uint32_t)block->asset->pins.address : machine->target->sound_start;
        for (uint32_t before = 0; !pinned && before != address;) {
            before = address;
            for (size_t i = 0; i < block->scenes.count; i++)
                address = next_gap(&taken[block->scenes.items[i]], address, size);
        }
        block->asset->place.address = address;
        if (address + size > machine->sound_end)
            packing_leave_out(packing, block->scenes, MEMORY_SOUND,
                              KILN_MIN(size, address + size - machine->sound_end));
        for (size_t i = 0; i < block->scenes.count; i++)
            take(packing->arena, &taken[block->scenes.items[i]], (Span){address, address + size});
    }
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
    LIST_PUSH(job->arena, areas, (PinnedArea){asset, "address", {(int)address, 0, (int)size, 1}});
    return true;
}
