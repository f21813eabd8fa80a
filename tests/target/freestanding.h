// Assertions for test programs that run under qemu-user with no libc.
#ifndef KILN_TESTS_FREESTANDING_H
#define KILN_TESTS_FREESTANDING_H

#include <stdbool.h>
#include <stddef.h>

// Each platform's rig supplies these.
void test_output(const void *data, size_t size);
_Noreturn void test_exit(int status);

void test_ordinary_c(void);

static inline void test_check(bool holds, const char *text, size_t size) {
    if (!holds) {
        test_output(text, size);
        test_exit(1);
    }
}

#define CHECK_TEXT(holds, text) test_check(holds, text, sizeof(text) - 1)
#define CHECK(condition) CHECK_TEXT(condition, __FILE__ ": failed: " #condition "\n")

#endif
