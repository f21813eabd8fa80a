// kiln build, in memory: which files it may replace or remove.
#include "converters/build/ledger.h"
#include "tests/build/rig.h"

#define COPY_ALL "{\"rules\": [{\"match\": \"**\", \"copy\": true}]}"

static void a_foreign_file_stops_the_build_before_any_file_changes(void **state) {
    const Texts names = text_words(((Job *)*state)->arena,
                                   "out/b.tim out/main.kar out/assets.h out/game.bin out/game.cue");
    for (size_t i = 0; i < 2 * names.count; i++) {
        const char *name = names.items[i / 2];
        rig_start(*state, i % 2);
        put_text("art/kiln.json", "{\"disc\": true}");
        put_picture("art/a.png", 8, 1);
        put_picture("art/b.png", 8, 2);
        put_text(name, "mine");
        build_refuses("was not written by Kiln");
        build_refuses(name);
        assert_string_equal(text_at(name), "mine");
        assert_int_equal(count_in(listing("out"), " "), count_in(name, "game") ? 5 : 1);
    }
}

static void an_edited_output_is_neither_replaced_nor_removed(void **state) {
    for (unsigned way = 0; way < 4; way++) {
        rig_start(*state, way & 1);
        put_picture("art/a.png", 8, 1);
        build();
        put_text("out/a.tim", "tuned");
        if (way & 2)
            disk_remove("out/.kiln");
        build_refuses("would be lost");
        disk_remove("art/a.png");
        build();
        assert_string_equal(text_at("out/a.tim"), "tuned");
    }
}

static void a_file_that_had_the_right_bytes_already_does_not_become_kilns(void **state) {
    rig_start(*state, true);
    put_text("art/kiln.json", COPY_ALL);
    put_text("art/level.dat", "the level");
    put_text("out/level.dat", "the level");
    build();
    disk_remove("art/level.dat");
    build();
    assert_string_equal(text_at("out/level.dat"), "the level");
}

static void an_output_that_becomes_its_own_source_is_kilns_no_more(void **state) {
    rig_start(*state, true);
    put_text("art/kiln.json", COPY_ALL);
    put_text("art/data/level.dat", "the only copy");
    build();
    disk_remove("art/data");
    disk_link("art/data", "out/data");
    build();
    disk_remove("art/data");
    build();
    assert_string_equal(text_at("out/data/level.dat"), "the only copy");
}

static void with_the_cache_deleted_old_outputs_are_still_replaced_and_removed(void **state) {
    for (unsigned way = 0; way < 2; way++) {
        rig_start(*state, way);
        put_text("art/kiln.json", "{\"disc\": true}");
        put_picture("art/a \"quoted\" \xC3\xA9.png", 8, 1);
        put_picture("art/ui/b.png", 8, 2);
        build();
        disk_remove("out/.kiln");
        put_picture("art/a \"quoted\" \xC3\xA9.png", 8, 3);
        disk_remove("art/ui");
        const Outcome outcome = build();
        assert_string_equal(outcome.written,
                            "main.kar assets.h a \"quoted\" \xC3\xA9.tim game.bin ");
        assert_string_equal(outcome.removed, "ui/b.tim ");
    }
}

static void an_output_that_was_kept_under_another_name_is_not_removed(void **state) {
    rig_start(*state, true);
    put_text("art/kiln.json", "{\"disc\": true}");
    put_picture("art/a.png", 8, 1);
    build();
    memory_disk_host.folders->rename("out/game.bin", "out/alpha.bin");
    memory_disk_host.folders->rename("out/main.kar", "out/alpha.kar");
    disk_remove("out/.kiln");
    put_text("art/kiln.json", "{}");
    assert_string_equal(build().removed, "game.cue ");
}

static void a_ledger_of_the_first_release_never_costs_a_copied_file(void **state) {
    // As Kiln 0.1.0 wrote it, for these three files.
    static const char ledger[] = "\x06\x00\x00\x00"
                                 "a.tim\0"
                                 "\x8F\xAC\xA0\xFD\xF0\x81\x8A\xFF\x86\x7D\xA4\x4B\x44\xC8\x02\x0C"
                                 "\x88\x2F\x22\xFC\xB2\x5D\x8E\x01\xC2\xE9\xC1\xFE\x60\x80\x7C\xB0"
                                 "\x06\x00\x00\x00"
                                 "b.dat\0"
                                 "\x35\xED\x9E\x1F\x3E\x08\x5C\xE8\xE9\x9A\xEB\x3B\xAE\x2C\x62\x86"
                                 "\x63\x8C\xC5\x05\x80\x74\xE1\x48\x8C\xF9\x17\x98\x10\x3B\xA7\x0D"
                                 "\x0F\x00\x00\x00"
                                 "data/level.dat\0"
                                 "\x00\xBC\x66\x90\xA7\x80\xFD\x79\x35\x11\xF4\xB9\x9D\x7A\x48\xA2"
                                 "\xA1\xC6\xD6\xD3\x82\x1E\x37\x07\xA4\x23\x34\xAE\xBD\x3C\x5A\x70";
    rig_start(*state, true);
    disk_write("out/.kiln/ledger", (KilnBytes){(const uint8_t *)ledger, sizeof ledger - 1});
    put_text("out/a.tim", "old");
    put_text("out/b.dat", "old too");
    put_text("out/data/level.dat", "the only copy");
    put_text("art/kiln.json", COPY_ALL);
    put_text("art/b.dat", "new");
    assert_string_equal(build().removed, "a.tim ");
    assert_string_equal(text_at("out/b.dat"), "new");
    assert_string_equal(text_at("out/data/level.dat"), "the only copy");
}

static void after_a_kill_at_any_moment_an_undone_edit_leaves_no_trace(void **state) {
    for (size_t moment = 0, finished = 0; !finished; moment++) {
        rig_start(*state, moment % 2);
        put_text("art/kiln.json", "{\"disc\": true}");
        put_picture("art/a.png", 8, 1);
        assert_true(build_into("art", "clean").succeeded);
        build();
        put_picture("art/a.png", 8, 2);
        put_picture("art/new/deep/b.png", 8, 2);
        disk_kill_after(moment);
        build_into("art", "out");
        finished = !disk_was_killed();
        disk_kill_after(DISK_NO_KILL);
        put_picture("art/a.png", 8, 1);
        disk_remove("art/new");
        build();
        assert_string_equal(listing("out"), listing("clean"));
        assert_true(same_bytes("out/a.tim", "clean/a.tim"));
        assert_true(same_bytes("out/main.kar", "clean/main.kar"));
        assert_true(same_bytes("out/game.bin", "clean/game.bin"));
    }
}

static void a_ledger_names_nothing_outside_its_folder(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Texts names = text_words(arena, "ui/a.tim ../a.png ui/../../a.png /a.png");
    for (size_t i = 0; i < names.count; i++) {
        KilnWriter file = arena_writer(arena);
        ledger_write_entry(&file, &(LedgerEntry){.name = names.items[i], .claim = CLAIM_WRITTEN});
        assert_int_equal(ledger_read(arena, kiln_written(&file), &(Ledger){0}), i == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_foreign_file_stops_the_build_before_any_file_changes),
        JOB_TEST(an_edited_output_is_neither_replaced_nor_removed),
        JOB_TEST(a_file_that_had_the_right_bytes_already_does_not_become_kilns),
        JOB_TEST(an_output_that_becomes_its_own_source_is_kilns_no_more),
        JOB_TEST(with_the_cache_deleted_old_outputs_are_still_replaced_and_removed),
        JOB_TEST(an_output_that_was_kept_under_another_name_is_not_removed),
        JOB_TEST(a_ledger_of_the_first_release_never_costs_a_copied_file),
        JOB_TEST(after_a_kill_at_any_moment_an_undone_edit_leaves_no_trace),
        JOB_TEST(a_ledger_names_nothing_outside_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
