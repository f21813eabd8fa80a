// The last stage: the archives, the streams and the game become a CD or a 64DD disk. An image is
// too large for the cache, so it is written into Kiln's own folder and moved into place from there.
#include <stdlib.h>
#include <string.h>

#include "cli/disk_host.h"
#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

typedef struct {
    const Build *build;
    const Medium *medium;
    MediumContents contents;
    const char *names[2]; // the image, then its cue sheet or its C header
    size_t written;       // how many of those the image's step writes
} Disc;

static bool give_bytes(Job *job, const void *context, KilnBytes *bytes) {
    (void)job;
    *bytes = *(const KilnBytes *)context;
    return true;
}

// Apart from the image, which may hold a program that includes it.
static bool deliver_disk_header(const Disc *disc) {
    Job *job = disc->build->job;
    KilnBytes text;
    LIST_PUSH(job->arena, &job->targets,
              path_join(job->arena, disc->build->folder->path, disc->names[1]));
    return disc->medium->header(job, &disc->contents, &text) &&
           folder_deliver(disc->build->folder,
                          &(Delivery){disc->names[1], hash_bytes(text, 0), give_bytes, &text}, 1);
}

static bool write_image(Job *job, void *context) {
    const Disc *disc = context;
    const char *image = folder_private_path(job->arena, disc->build->folder, disc->names[0]);
    return disc->medium->write(job, &disc->contents, image);
}

static bool make_disc(Job *job, const void *context, KilnWriter *note) {
    (void)note;
    Disc disc = *(const Disc *)context;
    Job writing = {job->arena, .threads = job->threads};
    disk_host_attach(&writing);
    const bool made = job_run(&writing, NULL, write_image, &disc) && disk_host_commit(&writing);
    disk_host_discard(&writing);
    job_absorb(job, &writing);
    return made;
}

static uint64_t key_of(const Disc *disc) {
    const MediumKeys *keys = &disc->contents.keys;
    const char *const texts[] = {keys->project, keys->layout,  keys->executable,
                                 keys->label,   keys->license, getenv("SOURCE_DATE_EPOCH")};
    uint64_t key = HASH_VALUE(disc->build->runner.cache->program, keys->type);
    for (size_t i = 0; i < KILN_COUNT(texts); i++)
        key = hash_text(key, texts[i] ? texts[i] : "");
    for (size_t i = 0; i < keys->audio.count; i++)
        key = hash_text(key, keys->audio.items[i]);
    for (size_t i = 0; i < disc->contents.files.count; i++)
        key = hash_text(hash_text(key, disc->contents.files.items[i].name),
                        disc->contents.files.items[i].source);
    return key;
}

static void list_files(const Build *build, Disc *disc) {
    Arena *arena = build->job->arena;
    const Link *link = &build->link;
    const char **on_disc = link_disc_names(arena, link);
    for (size_t i = 0; i < link->scenes.count + link->assets.count; i++) {
        if (!on_disc[i])
            continue;
        const char *name = i < link->scenes.count
                               ? scene_archive_name(arena, &link->scenes.items[i])
                               : link->assets.items[i - link->scenes.count].name;
        LIST_PUSH(arena, &disc->contents.files,
                  (MediumFile){on_disc[i], path_join(arena, build->folder->path, name)});
    }
}

static bool name_image(const Build *build, Disc *disc) {
    Arena *arena = build->job->arena;
    const Medium *medium = disc->medium;
    const char *name = build->manifest.disc.image ? build->manifest.disc.image : "game";
    // One manifest may serve several consoles, so another's extension gives way.
    if (!path_has_extension(name, "bin cue iso img ndd d64 mame"))
        name = text_format(arena, "%s.bin", name);
    const Texts extensions = text_words(arena, medium->extensions);
    const bool may_choose = extensions.count > 1 && path_has_extension(name, medium->extensions);
    disc->names[0] = may_choose ? name : path_with_extension(arena, name, extensions.items[0]);
    disc->names[1] =
        medium->sheet ? path_with_extension(arena, name, medium->sheet) : medium->header_name;
    disc->written = medium->sheet ? 2 : 1;
    for (const Asset *asset = build->link.assets.items;
         asset < build->link.assets.items + build->link.assets.count; asset++)
        if (strcmp(asset->name, disc->names[0]) == 0 || strcmp(asset->name, disc->names[1]) == 0)
            return job_fail(build->job, asset->source,
                            "would become %s, which belongs to the disc; rename it", asset->name);
    return true;
}

bool build_disc(Build *build) {
    Job *job = build->job;
    const BuildSettings *settings = build->settings;
    const Medium *medium = build->link.machine.target->medium;
    Disc disc = {.build = build,
                 .medium = medium,
                 .contents = {.subject = build->manifest.path, .keys = build->manifest.disc}};
    MediumKeys *keys = &disc.contents.keys;
    if (settings->executable)
        keys->executable = settings->executable;
    if (!medium)
        return !settings->executable ||
               job_misuse(job, "--executable needs a target with a disc: ps1 or n64dd");
    if (!medium->always && !settings->no_disc && !settings->executable && !keys->wanted)
        return true;
    if (medium->has_project && keys->project && keys->executable)
        return job_fail(job, build->manifest.path,
                        "\"project\" names the disc's program itself; leave out %s",
                        settings->executable ? "--executable" : "\"executable\"");
    if (!name_image(build, &disc))
        return false;
    for (size_t i = 0; i < KILN_COUNT(disc.names); i++)
        folder_keep(build->folder, disc.names[i]);
    list_files(build, &disc);
    // The header is made from the sizes of files that a dry run has not written.
    const bool outdated = settings->dry_run && build->folder->written.count;
    if (medium->header && !outdated && !deliver_disk_header(&disc))
        return false;
    if (settings->no_disc)
        return true;

    Step step = {"/disc", path_join(job->arena, build->folder->path, disc.names[0]), key_of(&disc),
                 make_disc, &disc};
    if (!folder_holds(build->folder, disc.names[0], step.key) ||
        !folder_holds(build->folder, disc.names[disc.written - 1], step.key) || outdated)
        step.forced = "is missing or out of date";
    const size_t conversions = build->runner.causes.count;
    if (!step_run(&build->runner, &step))
        return !step.record;
    for (size_t i = 0; i < disc.written; i++) {
        LIST_PUSH(job->arena, &job->targets,
                  path_join(job->arena, build->folder->path, disc.names[i]));
        if (build->runner.causes.count > conversions &&
            !folder_adopt(build->folder, disc.names[i], step.key,
                          folder_private_path(job->arena, build->folder, disc.names[i]))) {
            step.record->key = 0; // so that the next build tries again
            return false;
        }
    }
    return true;
}
