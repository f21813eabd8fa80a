#include "converters/build/build.h"

#include <string.h>

#include "converters/base/path.h"

static bool add_art_folder(Build *build, const char *path, const char *output) {
    Job *job = build->job;
    const FileKind kind = job->host->examine(job, path).kind;
    if (kind != FILE_DIRECTORY)
        return job_fail(job, path,
                        kind == FILE_ABSENT ? "does not exist"
                                            : "is not a folder; for one file, see kiln --help");
    ArtFolder art = {
        .path = *path_normalise(job->arena, path) ? path_join(job->arena, path, "") : "",
        .real = real_folder(job, path),
    };
    const char *real_output = real_folder(job, output);
    if (strcmp(art.real, real_output) == 0)
        return job_fail(job, output,
                        "is the art folder itself; name another, which may be inside it");
    if (text_starts_with(art.real, real_output))
        art.in_output = art.real + strlen(real_output);
    for (size_t i = 0; i < build->arts.count; i++)
        if (strcmp(build->arts.items[i].real, art.real) == 0)
            return job_misuse(job, "the folder %s is named twice", path);
    LIST_PUSH(job->arena, &build->arts, art);
    return true;
}

static bool open_build(Build *build, const Request *request, bool afresh) {
    Job *job = build->job;
    const BuildSettings *settings = build->settings;
    if (strcmp(request->output, "-") == 0)
        return job_misuse(job, "a build cannot go to standard output; name a folder after -o");
    for (size_t i = 0; i < request->inputs.count; i++)
        if (!add_art_folder(build, request->inputs.items[i], request->output))
            return false;
    const char *first_art = build->arts.items[0].path;
    if (!sources_walk(job, &build->arts, request->output, &build->sources) ||
        !manifest_read(job, first_art, target_at(settings->target), request->effort,
                       &build->sources, &build->manifest))
        return false;
    build->folder = folder_open(job, request->output, &build->sources, settings->dry_run);
    if (build->folder)
        build->runner.cache = cache_open(build->folder, first_art, afresh);
    return build->runner.cache;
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
    if (!build_place(build))
        return false;
    for (size_t i = 0; i < build->units.count; i++)
        if (build->units.items[i]->variant->higher)
            step_pass_on_warnings(&build->runner, &build->units.items[i]->variant->step);
    return build_deliver(build) && !build->runner.failures && build_disc(build);
}

static bool run_stages(Build *build) {
    if (!build_convert(build) || build->runner.cache->store_error)
        return false;
    // A file that could not even be recognised has no step to fail.
    build->runner.failures += has_errors(build->job);
    if (must_stop(build))
        return true;
    const bool delivered = link_and_deliver(build);
    folder_keep(build->folder, REPORT_NAME);
    return (!build->settings->report || build_report(build, delivered)) && delivered;
}

static bool attempt(Job *job, const Request *request, const BuildSettings *settings, bool afresh,
                    Build *build) {
    *build = (Build){.job = job,
                     .settings = settings,
                     .runner = {.job = job,
                                .started_ns = job->host->folders->now_ns(),
                                .keep_notes = settings->verbose,
                                .progress = settings->progress}};
    if (!open_build(build, request, afresh))
        return false;
    const bool complete = run_stages(build) && !has_errors(job);
    // A build that stops before the disc must not forget it, or the next would write it again.
    const bool saved = cache_save(build->runner.cache, complete && !settings->no_disc);
    const bool finished = folder_finish(build->folder, complete && !must_stop(build));
    folder_close(build->folder);
    return complete && saved && finished;
}

void build_drop_repeated_messages(Job *job) {
    Map said = {0};
    size_t count = 0;
    for (size_t i = 0; i < job->messages.count; i++) {
        const Message message = job->messages.items[i];
        const char *whole = text_format(job->arena, "%s:%u:%s", message.file ? message.file : "",
                                        message.line, message.text);
        if (map_add(job->arena, &said, text_bytes(whole), i))
            job->messages.items[count++] = message;
    }
    job->messages.count = count;
}

bool build_run(Job *job, const Request *request, const BuildSettings *settings, Build *build) {
    bool succeeded = attempt(job, request, settings, false, build);
    if (build->runner.cache && build->runner.cache->damaged) {
        job->messages.count = 0;
        succeeded = attempt(job, request, settings, true, build);
    }
    build_drop_repeated_messages(job);
    return succeeded;
}
