// After any history of edits, links, kills and rebuilds, the output folder is what a clean build of
// a copy of the art gives, and every file that is not Kiln's is intact.
#include <stdlib.h>
#include <string.h>

#include "converters/base/path.h"
#include "tests/build/rig.h"

typedef struct {
    const char *path, *text;
} ForeignFile;

typedef struct {
    Arena *arena;
    Random random;
    LIST(ForeignFile) foreign;
    KilnWriter story; // for a failure's message
} History;

// Few names and few contents, so that changes are often undone.
static const char *pick(History *history, const char *words) {
    const Texts all = text_words(history->arena, words);
    const char *word = all.items[random_below(&history->random, (uint32_t)all.count)];
    write_format(&history->story, "%s ", word);
    return word;
}

static unsigned pick_number(History *history, const char *words) {
    return (unsigned)strtoul(pick(history, words), NULL, 10);
}

static ForeignFile *foreign_at(const History *history, const char *path) {
    for (size_t i = 0; i < history->foreign.count; i++)
        if (strcmp(history->foreign.items[i].path, path) == 0)
            return &history->foreign.items[i];
    return NULL;
}

static void put_foreign(History *history, const char *path) {
    const ForeignFile file = {path, text_format(history->arena, "mine %zu", history->story.size)};
    put_text(path, file.text);
    if (foreign_at(history, path))
        *foreign_at(history, path) = file;
    else
        LIST_PUSH(history->arena, &history->foreign, file);
}

// --- Events

static void paint(History *history) {
    const char *path = pick(history, "art/a.png art/b.png art/d/c.png art/d/e/f.png common/g.png");
    const unsigned side = pick_number(history, "8 16 72");
    put_picture(path, side, pick_number(history, "1 2"));
}

static void model(History *history) {
    const char *path = pick(history, "art/m.obj art/d/n.obj common/o.obj");
    put_square(path, pick(history, "wood.png ../wood.png"));
}

static void write_data(History *history) {
    const char *path = pick(history, "art/x.dat art/d/y.dat common/z.dat");
    put_text(path, pick(history, "one two"));
}

static void delete (History *history) {
    disk_remove(pick(history, "art/a.png art/b.png art/d/c.png art/d/e art/m.obj art/x.dat "
                              "art/d/y.dat art/one art/d/two art/link.png art/own common/g.png"));
}

static void make_link(History *history) {
    static const char *const links[][2] = {
        {"art/one", "common"},
        {"art/d/two", "common"},
        {"art/link.png", "art/wood.png"},
        {"art/own", "out/own"}, // a source that is its own output
    };
    const char *const *link = links[pick_number(history, "0 1 2 3")];
    disk_remove(link[0]);
    disk_link(link[0], link[1]);
}

static void edit_manifest(History *history) {
    const char *disc = pick(history, "true false");
    const char *screen = pick(history, "320x240 640x240");
    const char *scenes = pick(history, "{} {\"s\":\"d/**\"}");
    put_text("art/kiln.json", text_format(history->arena,
                                          "{\"disc\": %s, \"screen\": \"%s\", \"scenes\": %s,"
                                          " \"rules\": [{\"match\": \"**/*.dat\", \"copy\": %s}]}",
                                          disc, screen, scenes, pick(history, "true true false")));
}

static void intrude(History *history) {
    put_foreign(history, pick(history, "out/a.tim out/d/c.tim out/x.dat out/s.kar out/d/mine.txt"));
}

static void kill_a_build(History *history) {
    disk_kill_after(random_below(&history->random, 70));
    build_into("art", "out");
    disk_kill_after(DISK_NO_KILL);
}

static void fail_a_build(History *history) {
    (void)history;
    put_text("art/broken.png", "no picture");
    assert_false(build_into("art", "out").succeeded);
    disk_remove("art/broken.png");
}

// --- Checking

static void check(const History *history, bool holds, const char *problem, const char *name) {
    if (!holds)
        fail_msg("%s %s after: %.*s", name, problem, (int)history->story.size, history->story.data);
}

// Each refusal must name a foreign file, which is then deleted, as a user would.
static void build_to_the_end(History *history) {
    for (Outcome outcome = build_into("art", "out"); !outcome.succeeded;
         outcome = build_into("art", "out")) {
        size_t index = 0;
        while (index < history->foreign.count &&
               !strstr(outcome.messages, history->foreign.items[index].path))
            index++;
        check(history, index < history->foreign.count, "is the error", outcome.messages);
        ForeignFile *file = &history->foreign.items[index];
        check(history, strcmp(text_at(file->path), file->text) == 0, "is lost", file->path);
        disk_remove(file->path);
        *file = history->foreign.items[--history->foreign.count];
    }
}

static void build_a_copy(const History *history) {
    disk_remove("copy");
    disk_remove("clean");
    const Texts art = disk_tree("art");
    for (size_t i = 0; i < art.count; i++) {
        const KilnBytes bytes = disk_read(path_join(history->arena, "art", art.items[i]));
        if (bytes.data)
            disk_write(path_join(history->arena, "copy", art.items[i]), bytes);
    }
    check(history, build_into("copy", "clean").succeeded, "fails", "the clean build");
}

static bool leads_to_foreign_file(const History *history, const char *path) {
    for (size_t i = 0; i < history->foreign.count; i++)
        if (text_starts_with(history->foreign.items[i].path, path))
            return true;
    return false;
}

static void rebuild_and_compare(History *history) {
    Arena *arena = history->arena;
    build_to_the_end(history);
    build_a_copy(history);
    for (const ForeignFile *file = history->foreign.items;
         file < history->foreign.items + history->foreign.count; file++)
        check(history, strcmp(text_at(file->path), file->text) == 0, "is lost", file->path);
    const Texts wanted = disk_tree("clean"), found = disk_tree("out");
    for (size_t i = 0; i < wanted.count; i++) {
        const char *clean = path_join(arena, "clean", wanted.items[i]);
        check(history,
              disk_kind(clean) == FILE_DIRECTORY ||
                  same_bytes(clean, path_join(arena, "out", wanted.items[i])),
              "differs", wanted.items[i]);
    }
    for (size_t i = 0; i < found.count; i++) {
        const char *path = path_join(arena, "out", found.items[i]);
        check(history,
              disk_kind(path_join(arena, "clean", found.items[i])) != FILE_ABSENT ||
                  leads_to_foreign_file(history, path) || disk_kind(path) == FILE_DIRECTORY,
              "is left over", path);
    }
    const Outcome again = build();
    check(history, !*again.converted && !*again.written, "is done again", again.converted);
}

static void delete_cache(History *history) {
    rebuild_and_compare(history);
    disk_remove("out/.kiln");
}

static void any_history_ends_as_a_clean_build(void **state) {
    (void)state;
    enum { EVENTS = 40 };
    static void (*const events[])(History *) = {
        paint,         paint,   model,        write_data,   delete,       make_link,
        edit_manifest, intrude, kill_a_build, kill_a_build, fail_a_build, rebuild_and_compare,
        delete_cache};
    const char *given = getenv("HISTORIES");
    for (uint64_t seed = 0; seed < (given ? strtoul(given, NULL, 10) : 16); seed++) {
        Job *job = memory_job_new();
        const bool keeps_signatures = seed % 2;
        rig_start(job, keeps_signatures);
        History history = {
            .arena = job->arena, .random = {seed}, .story = arena_writer(job->arena)};
        const Texts textures = text_words(job->arena, "wood.png art/wood.png art/d/wood.png "
                                                      "common/wood.png");
        for (size_t i = 0; i < textures.count; i++)
            put_picture(textures.items[i], 16, (unsigned)i);
        put_foreign(&history, "out/own/level.dat");
        edit_manifest(&history);
        for (int i = 0; i < EVENTS; i++) {
            // With neither a ledger nor signatures, stale copies and discs are left, to be safe.
            const uint32_t event =
                random_below(&history.random, KILN_COUNT(events) - !keeps_signatures);
            write_format(&history.story, "; event %u ", event);
            events[event](&history);
        }
        rebuild_and_compare(&history);
        memory_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_history_ends_as_a_clean_build)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
