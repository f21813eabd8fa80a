#include "converters/read/model/welder.h"

void welder_reserve(Arena *arena, Welder *welder, size_t count, size_t size) {
    if (count <= welder->capacity)
        return;
    if (count > WELDER_NUMBER_MASK / 2)
        arena_exhausted(arena);
    uint32_t capacity = 16;
    while (capacity < count)
        capacity *= 2;
    welder->records = arena_resize(arena, welder->records, capacity, size);
    arena_release(arena, welder->slots);
    // Cleared here, since a fresh page that is read before it is written faults twice.
    welder->slots = arena_resize(arena, NULL, capacity, 2 * sizeof(uint32_t));
    memset(welder->slots, 0, (size_t)capacity * 2 * sizeof(uint32_t));
    welder->capacity = capacity;
    for (uint32_t i = 0; i < welder->count; i++) {
        const void *record = (const char *)welder->records + i * size;
        const uint32_t hash = welder_hash(record, size);
        *welder_slot(welder, record, size, hash) = (i + 1) | (hash & ~WELDER_NUMBER_MASK);
    }
}

void welder_release(Arena *arena, Welder *welder) {
    arena_release(arena, welder->records);
    arena_release(arena, welder->slots);
    *welder = (Welder){0};
}
