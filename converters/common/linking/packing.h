// What a memory's packer is given: the assets, and the scenes that need them.
#ifndef KILN_COMMON_LINKING_PACKING_H
#define KILN_COMMON_LINKING_PACKING_H

#include "converters/common/linking/machine.h"
#include "converters/pack/spans.h"

// How many arrangements a packer may try.
enum { PACK_QUICKLY = VRAM_QUICK_TRIES, PACK_THOROUGHLY = VRAM_ALL_TRIES };

typedef struct {
    Arena *arena;
    const Machine *machine;
    Asset *assets;
    AssetSet *scenes;
    size_t scene_count;
    unsigned tries; // one of the two above
} Packing;

// One place to find: the assets that are to have it, and the scenes that need any of them.
typedef struct {
    Numbers assets;
    Numbers scenes;
} AssetUse;

typedef LIST(AssetUse) AssetUses;

// `place_of` gives a number that is the same for assets that share a place, or 0 if one needs none.
AssetUses packing_gather(const Packing *packing,
                         uint64_t (*place_of)(const Asset *asset, unsigned index));

// Such a number, for the asset `index` or, if it is not 0, for all that have that turn.
static inline uint64_t place_number(unsigned index, unsigned turn) {
    return turn ? (uint64_t)turn << 32 : (uint64_t)index + 1;
}

static inline SceneSet use_scenes(const AssetUse *use) {
    return (SceneSet){use->scenes.items, use->scenes.count};
}

// Notes that something of so many bytes found no room.
void packing_leave_out(const Packing *packing, SceneSet scenes, Memory memory, uint64_t bytes);

// Packs a memory of one dimension that begins at `start`, and leaves out what passes its capacity.
void packing_pack_spans(const Packing *packing, Memory memory, uint32_t start, SpanBlock *blocks,
                        size_t count);

// The space that a pin takes. A memory of one dimension is a single row.
typedef struct {
    const Asset *asset;
    const char *key; // of the rule that pinned it
    unsigned turn;
    VramRect rect;
} PinnedArea;

typedef LIST(PinnedArea) PinnedAreas;

// --- sound_ram.c: the SPU's and the SPU2's memory

void sound_ram_pack(const Packing *packing);
bool sound_ram_add_pins(Job *job, const Packing *packing, unsigned index, PinnedAreas *areas);

#define SOUND_RAM                                                                                  \
    { .name = "sound RAM", .pack = sound_ram_pack, .add_pins = sound_ram_add_pins }

#endif
