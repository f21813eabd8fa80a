// What a memory's packer is given: the assets, and the scenes that need them.
#ifndef KILN_COMMON_LINKING_PACKING_H
#define KILN_COMMON_LINKING_PACKING_H

#include "converters/common/linking/machine.h"

typedef struct {
    Arena *arena;
    const Machine *machine;
    Asset *assets;
    AssetSet *scenes;
    size_t scene_count;
    unsigned tries; // from VRAM_QUICK_TRIES to VRAM_ALL_TRIES
} Packing;

// Something to place, and the scenes that need it.
typedef struct {
    unsigned asset;
    Numbers scenes;
} AssetUse;

typedef LIST(AssetUse) AssetUses;

// `owner` gives the asset that holds the place which `asset` needs, or NULL if it needs none.
AssetUses packing_gather(const Packing *packing,
                         const Asset *(*owner)(const Packing *packing, const Asset *asset));

static inline SceneSet use_scenes(const AssetUse *use) {
    return (SceneSet){use->scenes.items, use->scenes.count};
}

// Notes that something of so many bytes found no room.
void packing_leave_out(const Packing *packing, SceneSet scenes, Memory memory, uint64_t bytes);

// The space that a pin takes. A memory of one dimension is a single row.
typedef struct {
    const Asset *asset;
    const char *key; // of the rule that pinned it
    VramRect rect;
} PinnedArea;

typedef LIST(PinnedArea) PinnedAreas;

// --- sound_ram.c: the SPU's and the SPU2's memory

void sound_ram_pack(const Packing *packing);
bool sound_ram_add_pins(Job *job, const Packing *packing, unsigned index, PinnedAreas *areas);

#define SOUND_RAM                                                                                  \
    { .name = "sound RAM", .pack = sound_ram_pack, .add_pins = sound_ram_add_pins }

#endif
