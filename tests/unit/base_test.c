// The common ground: paths, text, the map, reading files, and the manifest's patterns.
#include <string.h>

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/build/sources.h"
#include "tests/support/unit.h"

static Arena *arena_of(void **state) {
    return ((Job *)*state)->arena;
}

static void paths_are_normalised(void **state) {
    static const char *const cases[][2] = {
        {"a\\b\\.\\c.png", "a/b/c.png"},
        {"a//b/", "a/b"},
        {"a/../../b", "../b"},
        {"/a/../b", "/b"},
        {"./", ""},
        {"../../a", "../../a"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++)
        assert_string_equal(path_normalise(arena_of(state), cases[i][0]), cases[i][1]);
    assert_string_equal(path_with_extension(arena_of(state), "v1.2/a", "tim"), "v1.2/a.tim");
    assert_true(path_has_extension("a.b/C.PNG", "bmp png"));
    assert_false(path_has_extension("a.png/c", "bmp png"));
}

static void identifiers_are_valid_and_never_alike(void **state) {
    enum { COUNT = 500, LENGTH = 4 };
    static const char letters[] = "aA_2-. \xE9";
    Arena *arena = arena_of(state);
    Random random = {1};
    const char *names[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        char *name = ARENA_NEW(arena, char, LENGTH + 1);
        for (size_t j = 1 + random_below(&random, LENGTH); j-- > 0;)
            name[j] = letters[random_below(&random, sizeof letters - 1)];
        names[i] = name;
    }
    const char **identifiers = text_identifiers(arena, names, COUNT);
    Map seen = {0};
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(strspn(identifiers[i], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"),
                         strlen(identifiers[i]));
        assert_true(map_add(arena, &seen, text_bytes(identifiers[i]), i));
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(*map_find(&seen, text_bytes(identifiers[i])), i);
}

static void quoted_text_stays_text(void **state) {
    KilnWriter c = arena_writer(arena_of(state)), xml = c;
    write_c_string(&c, "\"*/\\\n?\?/");
    const char *literal = written_text(&c);
    assert_null(strstr(literal, "*/"));
    assert_null(strstr(literal, "?\?"));
    assert_null(strchr(literal, '\n'));
    write_xml_text(&xml, "<a b='\"'>&");
    assert_null(strpbrk(written_text(&xml), "<>\"'"));
    assert_string_equal(text_printable(arena_of(state), "\033[2J\xFF\xC3\xA9"), "?[2J?\xC3\xA9");
}

static void text_reads_alike_however_it_is_saved(void **state) {
    const KilnBytes saved[] = {
        {(const uint8_t *)"a\xC3\xA9", 3},
        {(const uint8_t *)"\xEF\xBB\xBF\x61\xC3\xA9", 6},
        {(const uint8_t *)"\xFF\xFE\x61\0\xE9\0", 6},
        {(const uint8_t *)"\xFE\xFF\0\x61\0\xE9", 6},
    };
    for (size_t i = 0; i < KILN_COUNT(saved); i++) {
        const Source source = source_in_memory("a.txt", saved[i]);
        char *text;
        assert_true(source_text(*state, &source, &text));
        assert_string_equal(text, "a\xC3\xA9");
    }
}

static void a_file_named_as_on_windows_is_found(void **state) {
    memory_job_add(*state, "art/Textures/Wood 1.png", text_bytes("x"));
    assert_string_equal(input_find(*state, "art", ".\\textures\\WOOD 1.PNG"),
                        "art/Textures/Wood 1.png");
    assert_null(input_find(*state, "art", "textures/wood.png"));
}

static void a_json_mistake_gives_its_line_and_column(void **state) {
    const Job *job = *state;
    const cJSON *root;
    memory_job_add(*state, "a.json", text_bytes("{\r\n  \"a\": 1,\r\n  \"b\": tru }"));
    assert_false(json_read(*state, "a.json", &root));
    assert_int_equal(job->messages.items[0].line, 3);
    assert_true(memory_job_said(job, "column 8"));
}

static bool allocate_too_much(Job *job, void *context) {
    (void)context;
    arena_alloc(job->arena, SIZE_MAX / 2, 4);
    return true;
}

static void running_out_of_memory_is_an_error(void **state) {
    assert_false(job_run(*state, "a.png", allocate_too_much, NULL));
    assert_true(memory_job_said(*state, "memory"));
}

static void patterns_match_as_the_manual_says(void **state) {
    (void)state;
    static const struct {
        const char *pattern, *name;
        bool matches;
    } cases[] = {
        {"*.png", "A.PNG", true},       {"*.png", "ui/a.png", false},
        {"ui/*", "ui/x/a.png", false},  {"ui", "ui/x/a.png", true},
        {"ui", "ui2/a.png", false},     {"**/*.png", "a.png", true},
        {"a/**/z", "a/z/b/z", true},    {"**/b/*", "b/b/c/d", false},
        {"[a-c]?.wav", "b1.wav", true}, {"a[1].png", "a[1].png", true},
        {"cave/**", "cave/a/b", true},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++)
        assert_int_equal(pattern_matches(cases[i].pattern, cases[i].name), cases[i].matches);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(paths_are_normalised),
        JOB_TEST(identifiers_are_valid_and_never_alike),
        JOB_TEST(quoted_text_stays_text),
        JOB_TEST(text_reads_alike_however_it_is_saved),
        JOB_TEST(a_file_named_as_on_windows_is_found),
        JOB_TEST(a_json_mistake_gives_its_line_and_column),
        JOB_TEST(running_out_of_memory_is_an_error),
        JOB_TEST(patterns_match_as_the_manual_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
