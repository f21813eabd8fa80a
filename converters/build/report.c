// Gathers what report.html shows, and delivers it.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

typedef struct {
    const Build *build;
    Report report;
} Reporting;

// The page is the same from wherever the art folders are reached, so paths count from them.
static const char *without_art_paths(const Build *build, const char *text) {
    KilnWriter plain = arena_writer(build->job->arena);
    while (*text) {
        for (size_t i = 0; i < build->arts.count; i++)
            text += text_starts_with(text, build->arts.items[i].path)
                        ? strlen(build->arts.items[i].path)
                        : 0;
        size_t word = strcspn(text, " ");
        word += text[word] == ' ';
        kiln_write_bytes(&plain, text, word);
        text += word;
    }
    return written_text(&plain);
}

// Gives a key that stands for them.
static uint64_t gather_messages(const Build *build, Report *report) {
    Job *job = build->job;
    uint64_t key = 0;
    build_drop_repeated_messages(job);
    for (size_t i = 0; i < job->messages.count; i++) {
        Message message = job->messages.items[i];
        if (message.severity == KILN_NOTE)
            continue;
        message.file = without_art_paths(build, message.file ? message.file : "");
        message.text = without_art_paths(build, message.text);
        key = hash_text(hash_text(key, message.file), message.text);
        LIST_PUSH(job->arena, &report->messages, message);
    }
    return key;
}

static uint64_t *scene_sizes(const Build *build, bool delivered) {
    Job *job = build->job;
    const Link *link = &build->link;
    uint64_t *sizes = ARENA_NEW(job->arena, uint64_t, link->scenes.count);
    for (size_t i = 0; i < link->scenes.count && delivered; i++) {
        const char *name = scene_file_name(job->arena, link, &link->scenes.items[i]);
        sizes[i] = job->host->examine(job, path_join(job->arena, build->folder->path, name)).size;
    }
    return sizes;
}

static bool make_report(Job *job, const void *context, KilnBytes *bytes) {
    const Reporting *reporting = context;
    const Build *build = reporting->build;
    ReportAsset *assets = ARENA_NEW(job->arena, ReportAsset, build->origins.count);
    for (size_t i = 0; i < build->origins.count; i++) {
        assets[i].quality = build->origins.items[i].product->quality;
        assets[i].lowered = build->origins.items[i].unit->variant->higher;
    }
    build_previews(job, build, assets);
    Report report = reporting->report;
    report.assets = assets;
    *bytes = report_page(job->arena, &report);
    return true;
}

bool build_report(Build *build, bool delivered) {
    const Link *link = &build->link;
    Reporting reporting = {.build = build,
                           .report = {.link = link, .scene_sizes = scene_sizes(build, delivered)}};
    const uint64_t rest[] = {gather_messages(build, &reporting.report),
                             link->machine.capacity[MEMORY_MAIN], delivered};
    uint64_t key = HASH_VALUE(build_layout_key(build), rest);
    for (size_t i = 0; i < build->origins.count; i++) {
        const Origin *origin = &build->origins.items[i];
        key = HASH_VALUE(HASH_VALUE(key, origin->product->hash), origin->product->quality);
        key = hash_text(HASH_VALUE(key, link->assets.items[i].turn),
                        origin->unit->variant->step.name);
    }
    const Delivery page = {.name = REPORT_NAME,
                           .key = key,
                           .make = make_report,
                           .context = &reporting,
                           .unlisted = true};
    return folder_deliver(build->folder, &page, 1);
}
