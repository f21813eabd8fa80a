// The last stage: the archives, the streams and the game become a CD or a 64DD disk. An image is
// too large for the cache, so it is written into Kiln's own folder and moved into place from there.
#include <stdlib.h>
#include <string.h>

#include "cli/disk_host.h"
#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"
#include "converters/n64dd/disk/build.h"

typedef struct {
    const Build *build;
    DiscSettings settings;
    LIST(DiscFile) files;
    const char *names[2]; // the image, then its cue sheet or its C header
    size_t written;       // how many of those the image's step writes
} Disc;

static bool plan_disk(Job *job, const Disc *disc, DdPlan *plan) {
    const Manifest *manifest = &disc->build->manifest;
    const char *layout = manifest->disc.layout;
    *plan = (DdPlan){layout ? layout : manifest->path, DD_ANY, .boot_room = DD_USUAL_BOOT_ROOM};
    if (layout && !dd_read_layout(job, layout, NULL, plan))
        return false;
    plan->type = manifest->disc.type != DD_ANY ? manifest->disc.type : plan->type;
    plan->boot = disc->settings.executable ? disc->settings.executable : plan->boot;
    for (size_t i = 0; i < disc->files.count; i++)
        dd_add_file(job->arena, &plan->items, disc->files.items[i].path,
                    disc->files.items[i].source);
    return true;
}

static bool give_bytes(Job *job, const void *context, KilnBytes *bytes) {
    (void)job;
    *bytes = *(const KilnBytes *)context;
    return true;
}

// Apart from the image, which may hold a program that includes it.
static bool deliver_disk_header(const Disc *disc) {
    Job *job = disc->build->job;
    DdPlan plan;
    KilnBytes text;
    LIST_PUSH(job->arena, &job->targets,
              path_join(job->arena, disc->build->folder->path, disc->names[1]));
    return plan_disk(job, disc, &plan) && dd_plan_header(job, &plan, disc->names[1], &text) &&
           folder_deliver(disc->build->folder,
                          &(Delivery){disc->names[1], hash_bytes(text, 0), give_bytes, &text}, 1);
}

static bool write_image(Job *job, void *context) {
    const Disc *disc = context;
    const Manifest *manifest = &disc->build->manifest;
    const char *image = folder_private_path(job->arena, disc->build->folder, disc->names[0]);
    DdPlan plan;
    if (manifest->machine.target == TARGET_N64DD)
        return plan_disk(job, disc, &plan) && dd_build_image(job, &plan, image);
    if (manifest->disc.project)
        return disc_build_project(job, manifest->disc.project, &disc->settings, image);
    return disc_build_files(job, manifest->path, disc->files.items, disc->files.count,
                            &disc->settings, image);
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
    const DiscKeys *keys = &disc->build->manifest.disc;
    const char *const texts[] = {
        keys->project,        keys->layout,           disc->settings.executable,
        disc->settings.label, disc->settings.license, getenv("SOURCE_DATE_EPOCH")};
    uint64_t key = HASH_VALUE(disc->build->runner.cache->program, keys->type);
    for (size_t i = 0; i < KILN_COUNT(texts); i++)
        key = hash_text(key, texts[i] ? texts[i] : "");
    for (size_t i = 0; i < disc->settings.audio.count; i++)
        key = hash_text(key, disc->settings.audio.items[i]);
    for (size_t i = 0; i < disc->files.count; i++)
        key = hash_text(hash_text(key, disc->files.items[i].path), disc->files.items[i].source);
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
        LIST_PUSH(arena, &disc->files,
                  (DiscFile){on_disc[i], path_join(arena, build->folder->path, name)});
    }
}

static bool name_image(const Build *build, Disc *disc) {
    Arena *arena = build->job->arena;
    const bool is_cd = build->settings->target == TARGET_PS1;
    const char *name = build->manifest.disc.image ? build->manifest.disc.image : "game";
    // One manifest may serve both consoles, so another's extension gives way.
    if (!path_has_extension(name, "bin cue iso img ndd d64 mame"))
        name = text_format(arena, "%s.bin", name);
    disc->names[0] = !is_cd && path_has_extension(name, "d64 mame")
                         ? name
                         : path_with_extension(arena, name, is_cd ? "bin" : "ndd");
    disc->names[1] = is_cd ? path_with_extension(arena, name, "cue") : "disk.h";
    disc->written = is_cd ? 2 : 1;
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
    Disc disc = {build, build->manifest.disc.settings};
    if (settings->executable)
        disc.settings.executable = settings->executable;
    if (settings->target != TARGET_PS1 && settings->target != TARGET_N64DD)
        return !settings->executable ||
               job_misuse(job, "--executable needs a target with a disc: ps1 or n64dd");
    if (settings->target == TARGET_PS1 && !settings->no_disc && !settings->executable &&
        !build->manifest.disc.wanted)
        return true;
    if (settings->target == TARGET_PS1 && build->manifest.disc.project && disc.settings.executable)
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
    if (settings->target == TARGET_N64DD && !outdated && !deliver_disk_header(&disc))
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
