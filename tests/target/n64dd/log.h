// Prints to the emulator's log, through the IS-Viewer that it imitates.
#ifndef KILN_TESTS_N64DD_LOG_H
#define KILN_TESTS_N64DD_LOG_H

#include "formats/bytes.h"

#define LOG_LENGTH (*(volatile uint32_t *)0xB3FF0014)
#define LOG_TEXT ((volatile uint32_t *)0xB3FF0020)

// The log takes one line at a time, in whole words.
static inline void print(const char *text) {
    static uint8_t line[512];
    static uint32_t size;
    for (; *text; text++) {
        line[size++] = (uint8_t)*text;
        if (*text != '\n')
            continue;
        for (uint32_t at = 0; at < size; at += 4)
            LOG_TEXT[at / 4] = kiln_be32(line + at);
        LOG_LENGTH = size;
        size = 0;
    }
}

static inline void print_number(uint32_t number) {
    if (number >= 10)
        print_number(number / 10);
    print((const char[]){(char)('0' + number % 10), '\0'});
}

static inline void print_line(const char *text, uint32_t number) {
    print(text);
    print_number(number);
    print("\n");
}

#endif
