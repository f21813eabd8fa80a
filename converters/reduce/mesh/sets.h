// Disjoint sets of numbers, each known by its lowest.
#ifndef KILN_REDUCE_MESH_SETS_H
#define KILN_REDUCE_MESH_SETS_H

#include "converters/base/arena.h"

// Each number below `count` starts alone.
static inline uint32_t *sets_new(Arena *arena, size_t count) {
    uint32_t *sets = ARENA_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sets[i] = i;
    return sets;
}

static inline uint32_t sets_find(uint32_t *sets, uint32_t number) {
    for (; sets[number] != number; number = sets[number])
        sets[number] = sets[sets[number]];
    return number;
}

static inline void sets_join(uint32_t *sets, uint32_t a, uint32_t b) {
    a = sets_find(sets, a);
    b = sets_find(sets, b);
    sets[KILN_MAX(a, b)] = KILN_MIN(a, b);
}

#endif
