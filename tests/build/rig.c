#include "tests/build/rig.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"

static Arena *arena;

void rig_start(Job *job, bool keeps_signatures) {
    arena = job->arena;
    disk_format(arena, keeps_signatures);
}

static const char *joined(const Texts *texts) {
    KilnWriter all = arena_writer(arena);
    for (size_t i = 0; i < texts->count; i++)
        write_format(&all, "%s ", texts->items[i]);
    return written_text(&all);
}

Outcome build_into(const char *art_folders, const char *output) {
    Arena own = {0};
    Job job = {.arena = &own, .host = &memory_disk_host};
    const Request request = {
        .inputs = text_words(arena, art_folders), .output = output, .effort = EFFORT_FAST};
    Build run;
    Outcome outcome = {.succeeded = build_run(&job, &request, &(BuildSettings){0}, &run)};
    Texts converted = {0}, messages = {0};
    for (size_t i = 0; i < run.runner.causes.count; i++)
        LIST_PUSH(&own, &converted, run.runner.causes.items[i].subject);
    for (const Message *at = job.messages.items; at < job.messages.items + job.messages.count; at++)
        if (at->severity != KILN_NOTE)
            LIST_PUSH(&own, &messages,
                      text_format(&own, "%s: %s", at->file ? at->file : "", at->text));
    outcome.converted = joined(&converted);
    outcome.messages = joined(&messages);
    outcome.written = run.folder ? joined(&run.folder->written) : "";
    outcome.removed = run.folder ? joined(&run.folder->removed) : "";
    arena_free(&own);
    return outcome;
}

Outcome build(void) {
    const Outcome outcome = build_into("art", "out");
    if (!outcome.succeeded)
        fail_msg("%s", outcome.messages);
    return outcome;
}

void build_refuses(const char *part) {
    const Outcome outcome = build_into("art", "out");
    if (outcome.succeeded || !strstr(outcome.messages, part))
        fail_msg("expected a failure with \"%s\", and got \"%s\"", part, outcome.messages);
}

void put_text(const char *path, const char *text) {
    disk_write(path, text_bytes(text));
}

void put_picture(const char *path, unsigned side, unsigned seed) {
    const Image image = image_new(arena, side, side);
    for (unsigned i = 0; i < image_area(&image); i++)
        image.pixels[i] = (Rgba){(uint8_t)(i % 4 * 64), (uint8_t)(seed * 40), 200, 255};
    KilnWriter png = arena_writer(arena);
    image_write_png(arena, &image, &png);
    disk_write(path, kiln_written(&png));
}

void put_square(const char *path, const char *texture) {
    const char *materials = path_with_extension(arena, path, "mtl");
    put_text(materials, text_format(arena, "newmtl face\nmap_Kd %s\n", texture));
    put_text(path, text_format(arena,
                               "mtllib %s\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl face\nf 1/1 2/2 3/3 4/4\n",
                               path_name(materials)));
}

const char *text_at(const char *path) {
    const KilnBytes bytes = disk_read(path);
    return bytes.data ? text_from_bytes(arena, bytes) : "(none)";
}

bool same_bytes(const char *path, const char *other) {
    const KilnBytes a = disk_read(path), b = disk_read(other);
    return a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

const char *listing(const char *folder) {
    const Texts tree = disk_tree(folder);
    return joined(&tree);
}

size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}
