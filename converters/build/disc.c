// The last stage: the archives, the streams and the game become a CD or a 64DD disk. An image is
// too large for the cache, so it is written into Kiln's own folder and moved into place from there.
#include <stdlib.h>
#include <string.h>

#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

typedef struct {
    const Build *build;
    const Medium *medium;
    MediumContents contents;
    const char *names[2]; // the image, then its cue sheet or its C header, or NULL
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
    LIST_PUSH(job->arena, &job->own_files,
              path_join(job->arena, disc->build->folder->path, disc->names[1]));
    return disc->medium->header(job, &disc->contents, &text) &&
           folder_deliver(disc->build->folder,
                          &(Delivery){.name = disc->names[1],
                                      .key = hash_bytes(text, 0),
                                      .make = give_bytes,
                                      .context = &text,
                                      .unlisted = true},
                          1);
}

// --- Writing

// A host whose outputs go to private files.
typedef struct {
    Host host; // first, so that a job's pointer to it leads here
    const Folder *folder;
} PrivateHost;

typedef struct {
    const Folder *folder;
    int handle;
} PrivateFile;

static const char *private_path(Arena *arena, const Folder *folder, const char *path) {
    return folder_private_path(arena, folder, text_format(arena, "%s.tmp", path_name(path)));
}

static void close_private(void *object) {
    const PrivateFile *file = object;
    if (file->handle >= 0)
        file->folder->host->close(file->handle);
}

static int write_private(Job *job, Output *output, KilnBytes bytes, bool last) {
    const Folder *folder = ((const PrivateHost *)job->host)->folder;
    PrivateFile *file = output->host_state;
    int error = 0;
    if (!file) {
        output->host_state = file = ARENA_NEW(job->arena, PrivateFile, 1);
        *file = (PrivateFile){.folder = folder, .handle = -1};
        arena_defer(job->arena, close_private, file);
        error =
            folder->host->open(private_path(job->arena, folder, output->path), true, &file->handle);
    }
    // Of a run of zeros, all but the last can be a hole.
    const KilnBytes written =
        bytes.data || !bytes.size ? bytes : (KilnBytes){(const uint8_t *)"", 1};
    if (!error)
        error =
            folder->host->write(file->handle, output->size + bytes.size - written.size, written);
    if (!error && last) {
        error = folder->host->close(file->handle);
        file->handle = -1;
    }
    return error;
}

static bool make_disc(Job *job, const void *context, KilnWriter *note) {
    (void)note;
    const Disc *disc = context;
    const Folder *folder = disc->build->folder;
    PrivateHost *host = ARENA_NEW(job->arena, PrivateHost, 1);
    *host = (PrivateHost){.host = *job->host, .folder = folder};
    host->host.write = write_private;
    host->host.make_directory = NULL;
    Job writing = job_child(job, job->arena, job->threads);
    writing.host = &host->host;
    writing.holds_outputs = false;
    bool made = disc->medium->write(&writing, &disc->contents,
                                    path_join(job->arena, folder->path, disc->names[0]));
    for (size_t i = 0; i < writing.outputs.count && made; i++)
        made = output_close(&writing, writing.outputs.items[i]);
    job_absorb(job, &writing);
    return made;
}

// --- Keeping it up to date

// Stands for the bytes of all that went into an image. The cache is saved later than the ledger, so
// after a kill its record may be that of an older image than the one in the folder.
static uint64_t image_key(const Record *record) {
    uint64_t key = record ? record->key : NO_FINGERPRINT;
    for (size_t i = 0; record && i < record->inputs.count; i++)
        key = HASH_VALUE(key, record->inputs.items[i].hash);
    return key;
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
                               ? scene_file_name(arena, link, &link->scenes.items[i])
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
        if (strcmp(asset->name, disc->names[0]) == 0 ||
            (disc->names[1] && strcmp(asset->name, disc->names[1]) == 0))
            return job_fail(build->job, asset->source,
                            "would become %s, which belongs to the disc; rename it", asset->name);
    return true;
}

static bool update_image(Build *build, const Disc *disc, bool outdated) {
    Arena *arena = build->job->arena;
    Folder *folder = build->folder;
    Step step = {.name = "/disc",
                 .subject = path_join(arena, folder->path, disc->names[0]),
                 .key = key_of(disc),
                 .work = make_disc,
                 .context = disc};
    const uint64_t old_key = image_key(cache_find(build->runner.cache, step.name));
    for (size_t i = 0; i < disc->written; i++) {
        LIST_PUSH(arena, &build->job->own_files, path_join(arena, folder->path, disc->names[i]));
        if (outdated || !folder_holds(folder, disc->names[i], old_key))
            step.forced = "is missing or out of date";
    }
    if (!step_run(&build->runner, &step))
        return !step.record;
    const bool played = !step.was_cached && disc->medium->keeps_saves_of &&
                        disc->medium->keeps_saves_of(build->job, step.subject);
    Delivery deliveries[KILN_COUNT(disc->names)];
    for (size_t i = 0; i < disc->written; i++)
        deliveries[i] = (Delivery){.name = disc->names[i],
                                   .key = image_key(step.record),
                                   .made = private_path(arena, folder, disc->names[i]),
                                   .keeps_changes = played,
                                   .unlisted = true};
    return step.was_cached || folder_deliver(folder, deliveries, disc->written);
}

bool build_disc(Build *build) {
    Job *job = build->job;
    const BuildSettings *settings = build->settings;
    const Medium *medium = build->link.machine.medium;
    Disc disc = {.build = build,
                 .medium = medium,
                 .contents = {.subject = build->manifest.path, .keys = build->manifest.disc}};
    MediumKeys *keys = &disc.contents.keys;
    if (settings->executable)
        keys->executable = settings->executable;
    if (!medium)
        return !settings->executable || build->link.machine.target->free_ram ||
               job_misuse(job, "--executable is not for the target %s",
                          build->link.machine.target->name);
    const bool implied = !medium->only_by_manifest && (settings->no_disc || settings->executable);
    if (!medium->always && !implied && !keys->wanted)
        return true;
    if (medium->has_project && keys->project && keys->executable)
        return job_fail(job, build->manifest.path,
                        "\"project\" names the disc's program itself; leave out %s",
                        settings->executable ? "--executable" : "\"executable\"");
    if (!name_image(build, &disc))
        return false;
    for (size_t i = 0; i < KILN_COUNT(disc.names) && disc.names[i]; i++)
        folder_keep(build->folder, disc.names[i]);
    list_files(build, &disc);
    // The header is made from the sizes of files that a dry run has not written.
    const bool outdated = settings->dry_run && build->folder->written.count;
    if (medium->header && !outdated && !deliver_disk_header(&disc))
        return false;
    return settings->no_disc || update_image(build, &disc, outdated);
}
