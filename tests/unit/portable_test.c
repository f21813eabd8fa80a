// The routines that C11 lacks, against the C library's own.
#include <fnmatch.h>
#include <string.h>
#include <time.h>

#include "converters/base/base64.h"
#include "converters/base/calendar.h"
#include "converters/base/encoding.h"
#include "converters/base/maths.h"
#include "converters/base/wildcard.h"
#include "tests/support/unit.h"

static void assert_close(double actual, double expected, double scale) {
    if (!(fabs(actual - expected) <= 4e-15 * scale))
        fail_msg("%.17g should be %.17g", actual, expected);
}

static void the_exact_functions_agree_with_libm(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const double x = random_below(&random, 1 << 30) / (double)(1 << 29) - 1;
        const double y = random_below(&random, 1 << 30) / (double)(1 << 29) - 1;
        const double positive = exp2(40 * x);
        assert_close(exact_sin(1e5 * x), sin(1e5 * x), 1);
        assert_close(exact_cos(7 * x), cos(7 * x), 1);
        assert_close(exact_atan2(y, x), atan2(y, x), 1);
        assert_close(exact_exp2(40 * x), positive, positive);
        assert_close(exact_log10(positive), log10(positive), 2);
        assert_close(exact_pow(x + 1, 2.4), pow(x + 1, 2.4), 4);
    }
    assert_true(exact_exp2(-20) == 0x1p-20 && exact_log2(4096) == 12 && exact_pow(10, 3) == 1000);
    assert_true(exact_log2(0) == -INFINITY && exact_pow(0, 0.5) == 0 &&
                exact_exp2(1e9) == INFINITY);
}

static void the_calendar_agrees_with_gmtime(void **state) {
    (void)state;
    for (time_t seconds = -2208988800; seconds < 5869583999; seconds += 86400 * 3 + 3661) {
        struct tm parts;
        gmtime_r(&seconds, &parts);
        const CalendarTime expected = {(unsigned)parts.tm_year + 1900, (unsigned)parts.tm_mon + 1,
                                       (unsigned)parts.tm_mday,        (unsigned)parts.tm_hour,
                                       (unsigned)parts.tm_min,         (unsigned)parts.tm_sec};
        const CalendarTime time = calendar_time(seconds);
        assert_memory_equal(&time, &expected, sizeof time);
        assert_int_equal(calendar_seconds(&time), seconds);
    }
}

static void wildcards_agree_with_fnmatch(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    static const char *const pieces[] = {"a", "B", "*", "?", "[a-b]", "[!A]", "[]c]", "\\*", "c"};
    Random random = {2};
    for (int i = 0; i < 20000; i++) {
        KilnWriter pattern = arena_writer(arena), name = arena_writer(arena);
        for (uint32_t left = random_below(&random, 5); left; left--)
            kiln_write_text(&pattern, pieces[random_below(&random, KILN_COUNT(pieces))]);
        for (uint32_t left = random_below(&random, 5); left; left--)
            kiln_write_u8(&name, (uint8_t) "Abc*]"[random_below(&random, 5)]);
        const bool expected =
            fnmatch(written_text(&pattern), written_text(&name), FNM_CASEFOLD) == 0;
        assert_int_equal(wildcard_matches(kiln_written(&pattern), kiln_written(&name)), expected);
    }
    assert_true(wildcard_matches(text_bytes("caf?.png"), text_bytes("caf\xC3\xA9.png")));
    assert_true(wildcard_matches(text_bytes("a[1"), text_bytes("a[1")));
}

static void base64_and_encodings_give_the_known_bytes(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    KilnWriter text = arena_writer(arena);
    write_base64(&text, text_bytes("foob"));
    write_base64(&text, text_bytes("fooba"));
    assert_string_equal(written_text(&text), "Zm9vYg==Zm9vYmE=");
    assert_string_equal(encoding_convert(arena, "UTF-8", "CP1252", text_bytes("\x80")).data,
                        "\xE2\x82\xAC");
    assert_null(encoding_convert(arena, "CP932", "UTF-8", text_bytes("\xC3\xA9")).data);
}

static int by_high_half(const void *a, const void *b) {
    return ORDER(*(const uint32_t *)a >> 16, *(const uint32_t *)b >> 16);
}

static void sorting_keeps_equal_items_in_their_order(void **state) {
    (void)state;
    Random random = {3};
    uint32_t items[700];
    for (size_t count = 0; count <= KILN_COUNT(items); count += 7) {
        for (uint32_t i = 0; i < count; i++)
            items[i] = random_below(&random, 10) << 16 | i;
        sort_items(items, count, sizeof *items, by_high_half);
        for (size_t i = 1; i < count; i++)
            assert_true(items[i - 1] < items[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(the_exact_functions_agree_with_libm),
        JOB_TEST(the_calendar_agrees_with_gmtime),
        JOB_TEST(sorting_keeps_equal_items_in_their_order),
        JOB_TEST(wildcards_agree_with_fnmatch),
        JOB_TEST(base64_and_encodings_give_the_known_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
