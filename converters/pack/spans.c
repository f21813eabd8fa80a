#include "converters/pack/spans.h"

#include <string.h>

static int least_freedom_first(const void *left, const void *right) {
    const SpanBlock *a = *(SpanBlock *const *)left, *b = *(SpanBlock *const *)right;
    int order = ORDER(b->pinned, a->pinned);
    order = order ? order : scenes_order(a->scenes, b->scenes);
    order = order ? order : ORDER(b->size, a->size);
    return order ? order : ORDER(a->rank, b->rank);
}

typedef struct {
    uint32_t start, end;
} Span;

typedef LIST(Span) Spans; // sorted by their starts

// The lowest address from `from` on where `size` bytes are free.
static uint32_t next_gap(const Spans *taken, uint32_t from, uint32_t size) {
    for (size_t i = 0; i < taken->count && taken->items[i].start < from + size; i++)
        from = KILN_MAX(from, taken->items[i].end);
    return from;
}

static void take(Arena *arena, Spans *taken, Span span) {
    size_t at = 0;
    while (at < taken->count && taken->items[at].start < span.start)
        at++;
    if (at && taken->items[at - 1].end == span.start) {
        taken->items[at - 1].end = span.end;
        return;
    }
    LIST_PUSH(arena, taken, span);
    memmove(&taken->items[at + 1], &taken->items[at], (taken->count - 1 - at) * sizeof span);
    taken->items[at] = span;
}

void spans_pack(Arena *arena, uint32_t start, SpanBlock *blocks, size_t count, size_t scene_count) {
    LIST(SpanBlock *) in_order = {0};
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(arena, &in_order, &blocks[i]);
    LIST_SORT(&in_order, least_freedom_first);

    Spans *taken = ARENA_NEW(arena, Spans, scene_count);
    for (size_t next = 0; next < count; next++) {
        SpanBlock *block = in_order.items[next];
        uint32_t address = block->pinned ? block->address : start;
        for (uint32_t before = 0; !block->pinned && before != address;) {
            before = address;
            for (size_t i = 0; i < block->scenes.count; i++)
                address = next_gap(&taken[block->scenes.items[i]], address, block->size);
        }
        block->address = address;
        for (size_t i = 0; i < block->scenes.count; i++)
            take(arena, &taken[block->scenes.items[i]], (Span){address, address + block->size});
    }
}
