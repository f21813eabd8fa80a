// What a game expects of the C library and of libgcc. Its operands are volatile, so that the
// compiler calls Kiln's routines and does not work the answers out itself.
#include <limits.h>
#include <string.h>

#include "tests/support/random.h"
#include "tests/target/freestanding.h"

static void known_answers(void) {
    const volatile int64_t large = -0x123456789ABCDEF0, small = 0x76543210F;
    const volatile int far = 44, near = 4;
    CHECK(large / small == -0x2762762 && large % small == -0x34216EE32);
    CHECK((uint64_t)large * (uint64_t)small == 0xBE0247098D61FFF0);
    CHECK(large >> far == -0x12346 && (uint64_t)large >> near == 0x0EDCBA9876543211);
    CHECK((uint64_t)small << far == 0x3210F00000000000 && small << near == 0x76543210F0);
    CHECK(__builtin_clzll((uint64_t)small) == 29 && __builtin_ctzll((uint64_t)small << far) == 44);
    CHECK(__builtin_clz((unsigned)far) == 26 && __builtin_ctz((unsigned)far) == 2);
    CHECK(__builtin_popcountll((uint64_t)small) == 16 && LLONG_MAX / small == 0x114EC4EC);
    CHECK(__builtin_bswap64((uint64_t)small) == 0x0F21436507000000);
}

static void division_undoes_multiplication(void) {
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        uint64_t numbers[2];
        random_fill(&random, numbers, sizeof numbers);
        const volatile uint64_t dividend = numbers[0] >> random_below(&random, 64);
        const volatile uint64_t divisor = numbers[1] >> random_below(&random, 64) | 1;
        CHECK(dividend % divisor < divisor);
        CHECK(dividend / divisor * divisor + dividend % divisor == dividend);
    }
}

static void strings(void) {
    const char *volatile text = "a,b;\xE9,b";
    char room[16] = "xxxxxxxxxxxxxxx";
    CHECK(strlen(text) == 7 && memcmp(text, "a,b;z", 5) > 0 && memcmp(text, "a,c", 2) == 0);
    CHECK(strcmp(text, "a,b;") > 0 && strncmp(text, "a,c", 3) < 0 && strcmp(text + 6, "b") == 0);
    CHECK(strchr(text, ',') == text + 1 && strrchr(text, ',') == text + 5 && !strchr(text, 'z'));
    CHECK(strchr(text, 0) == text + 7 && memchr(text, 0xE9, 7) == text + 4 &&
          !memchr(text, 'b', 2));
    CHECK(strspn(text, "ab,") == 3 && strcspn(text, ";") == 3 && strpbrk(text, ";b") == text + 2);
    CHECK(strstr(text, ",b") == text + 1 && !strstr(text, "bb") && strstr(text, "") == text);
    CHECK(memcmp(strncpy(room, text + 5, 4), ",b\0\0x", 5) == 0);
    CHECK(strcmp(strncat(strcat(strcpy(room, text + 6), "cd"), text, 2), "bcda,") == 0);
}

void test_ordinary_c(void) {
    known_answers();
    division_undoes_multiplication();
    strings();
}
