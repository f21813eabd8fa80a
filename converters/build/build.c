#include "converters/build/build.h"

#include <string.h>

#include "cli/console.h"
#include "cli/os.h"
#include "converters/base/json.h"
#include "converters/base/path.h"

static bool find_folders(Build *build, const Request *request) {
    Job *job = build->job;
    const char *art = request->inputs.items[0];
    const FileKind kind = os_examine(art).kind;
    if (kind != FILE_DIRECTORY)
        return job_fail(job, art,
                        kind == FILE_ABSENT ? "does not exist"
                                            : "is not a folder; for one file, see kiln --help");
    if (strcmp(request->output, "-") == 0)
        return job_misuse(job, "a build cannot go to standard output; name a folder after -o");
    build->art = *path_normalise(job->arena, art) ? path_join(job->arena, art, "") : "";
    const char *real_art = path_join(job->arena, os_real_path(job->arena, art), "");
    const char *real_output = path_join(job->arena, os_real_path(job->arena, request->output), "");
    if (text_starts_with(real_art, real_output))
        build->art_in_output = real_art + strlen(real_output);
    return !build->art_in_output || *build->art_in_output ||
           job_fail(job, request->output,
                    "is the art folder itself; name another, which may be inside it");
}

// A dry run goes no further than the first conversion that it puts off.
static bool must_stop(const Build *build) {
    return build->settings->dry_run && build->runner.causes.count;
}

static bool has_errors(const Job *job) {
    for (size_t i = 0; i < job->messages.count; i++)
        if (job->messages.items[i].severity == KILN_ERROR)
            return true;
    return false;
}

static bool link_and_deliver(Build *build) {
    if (!build_convert(build) || build->runner.cache->store_error)
        return false;
    // A file that could not even be recognised has no step to fail.
    build->runner.failures += has_errors(build->job);
    if (must_stop(build))
        return true;
    return build_place(build) && build_deliver(build) && !build->runner.failures &&
           build_disc(build) && (!build->settings->report || build_report(build));
}

static bool attempt(Build *build, const Request *request, bool afresh) {
    Job *job = build->job;
    const BuildSettings *settings = build->settings;
    build->runner = (Runner){job, .started_ns = os_now_ns(), .keep_notes = settings->verbose,
                             .show_progress = !request->quiet && os_is_terminal(OS_STANDARD_ERROR)};
    if (!find_folders(build, request) ||
        !sources_walk(job, build->art, request->output, &build->sources) ||
        !manifest_read(job, build->art, target_at(settings->target), request->effort,
                       &build->sources, &build->manifest) ||
        !(build->folder = folder_open(job, request->output, settings->dry_run)) ||
        !(build->runner.cache = cache_open(build->folder, build->art, afresh)))
        return false;
    const bool complete = link_and_deliver(build) && !has_errors(job);
    // A build that stops before the disc must not forget it, or the next would write it again.
    const bool saved = cache_save(build->runner.cache, complete && !settings->no_disc);
    const bool finished = folder_finish(build->folder, complete && !must_stop(build));
    folder_close(build->folder);
    return complete && saved && finished;
}

// --- What to say

static bool print_causes(const Build *build) {
    Job *job = build->job;
    const bool dry_run = build->settings->dry_run;
    KilnWriter lines = arena_writer(job->arena);
    for (size_t i = 0; i < build->runner.causes.count; i++) {
        const Cause *cause = &build->runner.causes.items[i];
        write_format(&lines, "%s\n",
                     text_printable(job->arena, text_format(job->arena, "%s %s: %s",
                                                            dry_run ? "would convert" : "converted",
                                                            cause->subject, cause->reason)));
    }
    const Texts *lists[] = {&build->folder->written, &build->folder->removed};
    const char *verbs[][2] = {{"wrote", "would write"}, {"removed", "would remove"}};
    for (size_t list = 0; list < KILN_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            write_format(&lines, "%s %s\n", verbs[list][dry_run],
                         text_printable(job->arena, path_join(job->arena, build->folder->path,
                                                              lists[list]->items[i])));
    return console_print(job, written_text(&lines));
}

static size_t count_converted(const Build *build) {
    Map subjects = {0};
    for (size_t i = 0; i < build->runner.causes.count; i++)
        map_add(build->job->arena, &subjects, text_bytes(build->runner.causes.items[i].subject), 0);
    return subjects.count;
}

static const char *summary(const Build *build, bool succeeded) {
    Arena *arena = build->job->arena;
    const Link *link = &build->link;
    const size_t converted = count_converted(build);
    const char *folder = text_printable(arena, build->folder->path);
    if (build->settings->dry_run)
        return text_format(arena, "%s: %zu to convert; nothing was changed\n", folder, converted);
    if (!succeeded)
        return text_format(arena, "%s: the build failed; %zu file%s written\n", folder,
                           build->folder->written.count, text_plural(build->folder->written.count));
    KilnWriter line = arena_writer(arena);
    write_format(&line, "%s: %zu asset%s in %zu scene%s; %zu converted, %zu written, %zu removed",
                 folder, link->assets.count, text_plural(link->assets.count), link->scenes.count,
                 text_plural(link->scenes.count), converted, build->folder->written.count,
                 build->folder->removed.count);
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++) {
        uint64_t most = 0;
        for (size_t i = 0; i < link->scenes.count; i++)
            most = KILN_MAX(most, scene_cost(link, &link->scenes.items[i], memory));
        if (most && link->machine.capacity[memory])
            write_format(&line, "; %s %.0f%% full", memory_name(link, memory),
                         100.0 * (double)most / (double)link->machine.capacity[memory]);
    }
    kiln_write_u8(&line, '\n');
    return written_text(&line);
}

static void add_names(cJSON *root, const char *key, const Texts *names) {
    cJSON *array = cJSON_AddArrayToObject(root, key);
    for (size_t i = 0; i < names->count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(names->items[i]));
}

static void add_scenes(cJSON *root, const Link *link) {
    static const char *const keys[MEMORY_COUNT] = {"video_bytes", "sound_bytes", "bytes"};
    cJSON *scenes = cJSON_AddArrayToObject(root, "scenes");
    for (const AssetSet *scene = link->scenes.items;
         scene < link->scenes.items + link->scenes.count; scene++) {
        cJSON *entry = json_append_object(scenes);
        cJSON_AddStringToObject(entry, "name", scene->name);
        for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
            cJSON_AddNumberToObject(entry, keys[memory], (double)scene_cost(link, scene, memory));
        cJSON *assets = cJSON_AddArrayToObject(entry, "assets");
        for (size_t i = 0; i < scene->assets.count; i++)
            cJSON_AddItemToArray(
                assets, cJSON_CreateString(link->assets.items[scene->assets.items[i]].name));
    }
}

static bool print_json(const Build *build, bool succeeded) {
    Job *job = build->job;
    cJSON *root = json_new_object(job->arena);
    cJSON_AddBoolToObject(root, "succeeded", succeeded);
    cJSON *converted = cJSON_AddArrayToObject(root, "converted");
    for (size_t i = 0; i < build->runner.causes.count; i++) {
        cJSON *entry = json_append_object(converted);
        cJSON_AddStringToObject(entry, "file", build->runner.causes.items[i].subject);
        cJSON_AddStringToObject(entry, "reason", build->runner.causes.items[i].reason);
    }
    add_names(root, "written", build->folder ? &build->folder->written : &(Texts){0});
    add_names(root, "removed", build->folder ? &build->folder->removed : &(Texts){0});
    add_scenes(root, &build->link);
    console_add_messages(job, root);
    return console_print_json(job, root);
}

bool build_run(Job *job, const Request *request, const BuildSettings *settings) {
    const size_t earlier_targets = job->targets.count;
    Build build = {job, settings};
    bool succeeded = attempt(&build, request, false);
    if (build.runner.cache && build.runner.cache->damaged) {
        job->messages.count = 0;
        job->targets.count = earlier_targets;
        build = (Build){job, settings};
        succeeded = attempt(&build, request, true);
    }
    bool printed = !request->json || print_json(&build, succeeded);
    const bool speaks = !request->json && !request->quiet;
    if (speaks && build.folder && (settings->dry_run || settings->verbose))
        printed = print_causes(&build);
    console_flush_messages(job, "build", speaks);
    if (speaks && build.folder && printed)
        printed = console_print(job, summary(&build, succeeded));
    return succeeded && printed;
}
