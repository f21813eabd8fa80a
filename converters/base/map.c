#include "converters/base/map.h"

#include <string.h>

// Compiled in from the system's header, which spares every tool one shared library.
#define XXH_INLINE_ALL
#include <xxhash.h>

struct MapSlot {
    uint64_t hash; // 0 marks a free slot
    KilnBytes key;
    size_t value;
};

uint64_t hash_bytes(KilnBytes bytes, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

static uint64_t key_hash(KilnBytes key) {
    return hash_bytes(key, 0) | UINT64_C(1) << 63;
}

// The slot that holds the key, or the free one where it belongs.
static MapSlot *probe(const Map *map, KilnBytes key, uint64_t hash) {
    for (size_t i = hash;; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->hash || (slot->hash == hash && slot->key.size == key.size &&
                            (!key.size || memcmp(slot->key.data, key.data, key.size) == 0)))
            return slot;
    }
}

size_t *map_find(const Map *map, KilnBytes key) {
    MapSlot *slot = map->count ? probe(map, key, key_hash(key)) : NULL;
    return slot && slot->hash ? &slot->value : NULL;
}

static void grow(Arena *arena, Map *map) {
    const Map old = *map;
    const size_t capacity = old.capacity ? 4 * old.capacity : 16;
    map->slots = ARENA_NEW(arena, MapSlot, capacity);
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].hash)
            *probe(map, old.slots[i].key, old.slots[i].hash) = old.slots[i];
    arena_release(arena, old.slots);
}

bool map_add(Arena *arena, Map *map, KilnBytes key, size_t value) {
    if (3 * map->count >= 2 * map->capacity)
        grow(arena, map);
    const uint64_t hash = key_hash(key);
    MapSlot *slot = probe(map, key, hash);
    if (slot->hash)
        return false;
    *slot = (MapSlot){.hash = hash, .key = key, .value = value};
    map->count++;
    return true;
}
