// Numbers small records in the order that they are first seen, and keeps one copy of each. Unlike
// a Map it owns its keys, and is inlined for each size: a model looks up millions of them.
#ifndef KILN_READ_MODEL_WELDER_H
#define KILN_READ_MODEL_WELDER_H

#include <string.h>

#include "converters/base/arena.h"

// Starts as all zeros. Records are compared as bytes, so they must have no padding, and their size
// is a multiple of four.
typedef struct {
    void *records;
    uint32_t count, capacity;
    uint32_t *slots; // twice `capacity`: 0, or a record's number plus one under bits of its hash
} Welder;

enum { WELDER_NUMBER_BITS = 26 };
#define WELDER_NUMBER_MASK ((UINT32_C(1) << WELDER_NUMBER_BITS) - 1)
#define NOT_WELDED UINT32_MAX

#define WELD(arena, welder, record) welder_add(arena, welder, record, sizeof *(record))
#define WELDED(welder, record) welder_find(welder, record, sizeof *(record))

// Makes room for `count` records in all.
void welder_reserve(Arena *arena, Welder *welder, size_t count, size_t size);

void welder_release(Arena *arena, Welder *welder);

static inline uint32_t welder_hash(const void *record, size_t size) {
    uint64_t hash = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)record + at, size - at < 8 ? 4 : 8);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * UINT64_C(0xBF58476D1CE4E5B9) >> 32);
}

// The slot that holds the record, or the empty one where it belongs.
__attribute__((always_inline)) static inline uint32_t *
welder_slot(const Welder *welder, const void *record, size_t size, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        uint32_t *slot = &welder->slots[at & (2 * welder->capacity - 1)];
        if (!*slot ||
            ((*slot ^ hash) <= WELDER_NUMBER_MASK &&
             memcmp((const char *)welder->records + ((*slot & WELDER_NUMBER_MASK) - 1) * size,
                    record, size) == 0))
            return slot;
    }
}

// The record's number, or NOT_WELDED.
__attribute__((always_inline)) static inline uint32_t welder_find(const Welder *welder,
                                                                  const void *record, size_t size) {
    if (!welder->slots)
        return NOT_WELDED;
    return (*welder_slot(welder, record, size, welder_hash(record, size)) & WELDER_NUMBER_MASK) - 1;
}

// The record's number, which is the old count if it is new. It may move the records.
__attribute__((always_inline)) static inline uint32_t welder_add(Arena *arena, Welder *welder,
                                                                 const void *record, size_t size) {
    if (welder->count >= welder->capacity)
        welder_reserve(arena, welder, (size_t)welder->count + 1, size);
    const uint32_t hash = welder_hash(record, size);
    uint32_t *slot = welder_slot(welder, record, size, hash);
    if (!*slot) {
        memcpy((char *)welder->records + welder->count * size, record, size);
        *slot = ++welder->count | (hash & ~WELDER_NUMBER_MASK);
    }
    return (*slot & WELDER_NUMBER_MASK) - 1;
}

#endif
