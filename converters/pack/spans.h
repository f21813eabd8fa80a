// Packs blocks into a memory of one dimension, such as sound RAM.
#ifndef KILN_PACK_SPANS_H
#define KILN_PACK_SPANS_H

#include "converters/pack/scenes.h"

typedef struct {
    uint32_t address; // found, unless it is pinned
    uint32_t size;
    bool pinned;
    unsigned rank; // settles the order of blocks that are otherwise alike
    SceneSet scenes;
} SpanBlock;

// Gives each block the lowest address from `start` on that is free in all of its scenes. There is
// no end: the caller sees which blocks pass it.
void spans_pack(Arena *arena, uint32_t start, SpanBlock *blocks, size_t count, size_t scene_count);

#endif
