#include "cli/build_summary.h"

#include <stdio.h>

#include "cli/console.h"
#include "cli/os.h"
#include "converters/base/json.h"
#include "converters/base/path.h"

void print_progress(size_t done, size_t count) {
    enum { BAR_COLUMNS = 30 };
    static const char full[BAR_COLUMNS + 1] = "==============================";
    char line[100] = "\r\033[K";
    if (done < count)
        snprintf(line, sizeof line, "\r[%-*.*s] %zu of %zu\033[K", BAR_COLUMNS,
                 (int)(BAR_COLUMNS * done / count), full, done, count);
    os_write(OS_STANDARD_ERROR, text_bytes(line));
}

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

static const char *summary(const Build *build, bool succeeded) {
    Arena *arena = build->job->arena;
    const Link *link = &build->link;
    const size_t converted = build->runner.causes.count;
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

bool print_build(const Build *build, const Request *request, bool succeeded) {
    const BuildSettings *settings = build->settings;
    bool printed = !request->json || print_json(build, succeeded);
    const bool speaks = !request->json && !request->quiet;
    if (speaks && build->folder && (settings->dry_run || settings->verbose))
        printed = print_causes(build);
    console_flush_messages(build->job, "build", speaks);
    if (speaks && build->folder && printed)
        printed = console_print(build->job, summary(build, succeeded));
    return printed;
}
