// The memory of one job, released in one go. An allocation never fails: when memory runs out,
// control leaves through `escape`, which job_run() turns into an error message.
#ifndef KILN_BASE_ARENA_H
#define KILN_BASE_ARENA_H

#include <setjmp.h>

#include "formats/writer.h"

typedef struct ArenaBlock ArenaBlock;

// Starts as all zeros. Only one thread may use an arena at a time.
typedef struct {
    ArenaBlock *newest;
    jmp_buf *escape;
} Arena;

// `count` zeroed items, aligned to 16 bytes.
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
void *arena_alloc(Arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));

// As realloc: `memory` may be NULL, and new bytes are not cleared.
void *arena_resize(Arena *arena, void *memory, size_t count, size_t item_size)
    __attribute__((returns_nonnull));

void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));

// Gives back one allocation early, to lower the peak. NULL is allowed.
void arena_release(Arena *arena, const void *memory);

// Has arena_free() call `cleanup(object)`, newest first. For libraries' handles.
void arena_defer(Arena *arena, void (*cleanup)(void *object), void *object);

void arena_free(Arena *arena);

// Leaves through `escape`. For when a library reports that it has no memory.
_Noreturn void arena_exhausted(const Arena *arena);

// A writer that grows inside the arena.
KilnWriter arena_writer(Arena *arena);

// A growing array: `typedef LIST(Face) Faces; Faces faces = {0}; LIST_PUSH(arena, &faces, face);`
// A push may move the items. `list` is evaluated more than once.
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        if ((list)->count == (list)->capacity) {                                                   \
            (list)->capacity = 2 * (list)->capacity + 8;                                           \
            (list)->items = arena_resize(arena, (list)->items, (list)->capacity,                   \
                                         sizeof(__typeof__((list)->items[0])[1]));                 \
        }                                                                                          \
        (list)->items[(list)->count] = (__VA_ARGS__);                                              \
        (list)->count++;                                                                           \
    } while (0)

// As qsort(), but equal items keep their order.
#define LIST_SORT(list, compare)                                                                   \
    sort_items((list)->items, (list)->count, sizeof(__typeof__((list)->items[0])[1]), compare)
void sort_items(void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));

// -1, 0 or 1, for comparison functions.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
