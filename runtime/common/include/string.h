// <string.h> for the consoles, without the calls that need a locale or a heap. A game may define
// any of these itself.
#ifndef KILN_COMMON_STRING_H
#define KILN_COMMON_STRING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *memchr(const void *bytes, int wanted, size_t size);
int memcmp(const void *first, const void *second, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);

char *strcat(char *to, const char *from);
char *strchr(const char *text, int wanted);
int strcmp(const char *first, const char *second);
char *strcpy(char *to, const char *from);
size_t strcspn(const char *text, const char *set);
size_t strlen(const char *text);
char *strncat(char *to, const char *from, size_t most);
int strncmp(const char *first, const char *second, size_t most);
char *strncpy(char *to, const char *from, size_t size);
char *strpbrk(const char *text, const char *set);
char *strrchr(const char *text, int wanted);
size_t strspn(const char *text, const char *set);
char *strstr(const char *text, const char *wanted);

#ifdef __cplusplus
}
#endif

#endif
