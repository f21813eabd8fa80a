// The rest of <string.h>. Each is weak, so that a game's own takes its place.
#include "runtime/common/include/string.h"

#include <stdint.h>

#define WEAK __attribute__((weak))

WEAK void *memchr(const void *bytes, int wanted, size_t size) {
    for (const uint8_t *at = bytes; size; at++, size--)
        if (*at == (uint8_t)wanted)
            return (void *)at;
    return NULL;
}

WEAK int memcmp(const void *first, const void *second, size_t size) {
    for (const uint8_t *a = first, *b = second; size; a++, b++, size--)
        if (*a != *b)
            return *a - *b;
    return 0;
}

WEAK size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

WEAK int strncmp(const char *first, const char *second, size_t most) {
    for (; most; first++, second++, most--)
        if (*first != *second || !*first)
            return (uint8_t)*first - (uint8_t)*second;
    return 0;
}

WEAK int strcmp(const char *first, const char *second) {
    return strncmp(first, second, SIZE_MAX);
}

WEAK char *strcpy(char *to, const char *from) {
    return memcpy(to, from, strlen(from) + 1);
}

WEAK char *strncpy(char *to, const char *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] = *from;
        from += *from != '\0';
    }
    return to;
}

WEAK char *strncat(char *to, const char *from, size_t most) {
    char *end = to + strlen(to);
    for (; most && *from; most--)
        *end++ = *from++;
    *end = '\0';
    return to;
}

WEAK char *strcat(char *to, const char *from) {
    return strncat(to, from, SIZE_MAX);
}

WEAK char *strchr(const char *text, int wanted) {
    return memchr(text, wanted, strlen(text) + 1);
}

WEAK char *strrchr(const char *text, int wanted) {
    for (size_t at = strlen(text) + 1; at-- > 0;)
        if (text[at] == (char)wanted)
            return (char *)text + at;
    return NULL;
}

WEAK size_t strspn(const char *text, const char *set) {
    size_t length = 0;
    while (text[length] && strchr(set, text[length]))
        length++;
    return length;
}

WEAK size_t strcspn(const char *text, const char *set) {
    size_t length = 0;
    while (!strchr(set, text[length]))
        length++;
    return length;
}

WEAK char *strpbrk(const char *text, const char *set) {
    text += strcspn(text, set);
    return *text ? (char *)text : NULL;
}

WEAK char *strstr(const char *text, const char *wanted) {
    for (const size_t length = strlen(wanted); strncmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}
