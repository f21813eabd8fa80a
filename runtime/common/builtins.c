// The C library functions that GCC calls by itself, for the runtimes that have no C library.
#include <stdbool.h>
#include <stdint.h>

#include "runtime/common/include/string.h"

typedef uint32_t __attribute__((may_alias)) Word;

static bool is_word_aligned(const void *address) {
    return (uintptr_t)address % sizeof(Word) == 0;
}

void *memset(void *to, int value, size_t size) {
    uint8_t *at = to;
    const uint8_t *const end = at + size;
    if (is_word_aligned(at))
        for (; end - at >= 4; at += 4)
            *(Word *)at = (uint8_t)value * 0x01010101U;
    while (at != end)
        *at++ = (uint8_t)value;
    return to;
}

// Copies upwards, which memmove() relies on.
void *memcpy(void *to, const void *from, size_t size) {
    uint8_t *at = to;
    const uint8_t *source = from, *const end = at + size;
    if (is_word_aligned(at) && is_word_aligned(source))
        for (; end - at >= 4; at += 4, source += 4)
            *(Word *)at = *(const Word *)source;
    while (at != end)
        *at++ = *source++;
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    while (size--)
        ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}
