#include "converters/base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

// Each allocation is a malloc of its own. Jobs make few, large arrays, so that costs nothing, and
// it lets an array grow in place and lets a sanitizer see an overrun.
struct ArenaBlock {
    alignas(16) ArenaBlock *older;
    ArenaBlock *newer;
    void (*cleanup)(void *object);
    void *object;
};

_Noreturn void arena_exhausted(const Arena *arena) {
    if (!arena->escape)
        abort();
    longjmp(*arena->escape, 1);
}

static size_t block_size(const Arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX / 2)
        arena_exhausted(arena);
    return sizeof(ArenaBlock) + size;
}

// Points a block's neighbours at it, after it was made or moved.
static void *link_block(Arena *arena, ArenaBlock *block) {
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->newest = block;
    return block + 1;
}

static void *adopt_block(Arena *arena, ArenaBlock *block) {
    if (!block)
        arena_exhausted(arena);
    *block = (ArenaBlock){.older = arena->newest};
    return link_block(arena, block);
}

void *arena_alloc(Arena *arena, size_t count, size_t item_size) {
    return adopt_block(arena, calloc(1, block_size(arena, count, item_size)));
}

void *arena_resize(Arena *arena, void *memory, size_t count, size_t item_size) {
    const size_t size = block_size(arena, count, item_size);
    if (!memory)
        return adopt_block(arena, malloc(size));
    ArenaBlock *block = realloc((ArenaBlock *)memory - 1, size);
    if (!block)
        arena_exhausted(arena);
    return link_block(arena, block);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_resize(arena, NULL, size, 1);
    return size ? memcpy(copy, data, size) : copy;
}

void arena_release(Arena *arena, const void *memory) {
    if (!memory)
        return;
    ArenaBlock *block = (ArenaBlock *)memory - 1;
    if (block->older)
        block->older->newer = block->newer;
    if (block->newer)
        block->newer->older = block->older;
    else
        arena->newest = block->older;
    free(block);
}

void arena_defer(Arena *arena, void (*cleanup)(void *object), void *object) {
    ArenaBlock *block = malloc(sizeof *block);
    if (!block) {
        cleanup(object);
        arena_exhausted(arena);
    }
    adopt_block(arena, block);
    block->cleanup = cleanup;
    block->object = object;
}

void arena_free(Arena *arena) {
    // Every cleanup runs before any memory goes, since a library's handle may point into it.
    for (const ArenaBlock *block = arena->newest; block; block = block->older)
        if (block->cleanup)
            block->cleanup(block->object);
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

static void grow_writer(KilnWriter *writer, size_t extra) {
    if (extra > PTRDIFF_MAX / 2)
        arena_exhausted(writer->owner);
    const size_t capacity = KILN_MAX(writer->size + extra, 2 * writer->capacity) + 64;
    writer->data = arena_resize(writer->owner, writer->data, capacity, 1);
    writer->capacity = capacity;
}

KilnWriter arena_writer(Arena *arena) {
    return (KilnWriter){.grow = grow_writer, .owner = arena};
}

// Runs of `run` items are in order already; merges each two of them into `to`.
static void merge_runs(const char *from, char *to, size_t size, size_t run, size_t item_size,
                       int (*compare)(const void *, const void *)) {
    for (const char *const last = from + size; from < last;) {
        const char *const middle = from + KILN_MIN(run * item_size, (size_t)(last - from));
        const char *const end = middle + KILN_MIN(run * item_size, (size_t)(last - middle));
        const char *left = from, *right = middle;
        for (; left < middle && right < end; to += item_size) {
            const char **first = compare(left, right) <= 0 ? &left : &right;
            memcpy(to, *first, item_size);
            *first += item_size;
        }
        const size_t rest = (size_t)(middle - left + (end - right));
        memcpy(to, left < middle ? left : right, rest);
        to += rest;
        from = end;
    }
}

// Not qsort(), which each C library lets put equal items in an order of its own.
void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *)) {
    if (count < 2)
        return;
    const size_t size = count * item_size;
    alignas(32) char small[1024];
    char *const spare = size <= sizeof small ? small : malloc(size);
    if (!spare) {
        qsort(items, count, item_size, compare);
        return;
    }
    char *from = items, *to = spare;
    for (size_t run = 1; run < count; run *= 2) {
        merge_runs(from, to, size, run, item_size, compare);
        char *const merged = to;
        to = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, size);
    if (spare != small)
        free(spare);
}
