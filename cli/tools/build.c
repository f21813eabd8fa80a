// kiln build: a whole art directory, converted and placed.
#include "cli/build_summary.h"
#include "cli/console.h"
#include "cli/os.h"
#include "converters/build/fingerprint.h"

static const Option options[] = {
    {"target", OPTION_CHOICE, offsetof(BuildSettings, target), .choices = target_choices,
     .help = "the console (default: ps1)"},
    {"report", OPTION_FLAG, offsetof(BuildSettings, report),
     .help = "also write OUTDIR/report.html"},
    {"executable", OPTION_FILE, offsetof(BuildSettings, executable), "FILE",
     .help = "go on to a disc image that boots this program"},
    {"embed", OPTION_FLAG, offsetof(BuildSettings, embed),
     .help = "the program holds the scenes, so make a PS-EXE of it and no disc"},
    {"no-disc", OPTION_FLAG, offsetof(BuildSettings, no_disc),
     .help = "stop before the disc image, as when the game is not yet compiled"},
    {"dry-run", OPTION_FLAG, offsetof(BuildSettings, dry_run), .letter = 'n',
     .help = "say what would be done and why, and change nothing"},
    {"verbose", OPTION_FLAG, offsetof(BuildSettings, verbose), .letter = 'v',
     .help = "say what was done and why, with each tool's notes"},
    {"watch", OPTION_FLAG, offsetof(BuildSettings, watch),
     .help = "build again whenever a source changes"},
    {"schema", OPTION_FLAG, offsetof(BuildSettings, schema),
     .help = "print the JSON Schema of " MANIFEST_NAME},
    {0},
};

typedef struct {
    const Request *request;
    const BuildSettings *settings;
} Round;

static bool build_and_print(Job *job, const Request *request, BuildSettings settings) {
    if (!request->quiet && os_is_terminal(OS_STANDARD_ERROR))
        settings.progress = print_progress;
    Build build;
    const bool succeeded = build_run(job, request, &settings, &build);
    return print_build(&build, request, succeeded) && succeeded;
}

static bool build_then_wait(Job *job, void *context) {
    enum { POLL_MILLISECONDS = 200 };
    const Round *round = context;
    const Texts *folders = &round->request->inputs;
    for (size_t i = 0; i < folders->count; i++)
        job_depend(job, folders->items[i], os_examine(folders->items[i]));
    build_and_print(job, round->request, *round->settings);
    // Polling sees what inotify misses: network drives, and folders shared into a virtual machine.
    for (bool changed = job->misused; !changed;) {
        os_sleep(POLL_MILLISECONDS);
        for (size_t i = 0; i < job->dependencies.count && !changed; i++) {
            const Dependency *watched = &job->dependencies.items[i];
            changed = file_stamp(os_examine(watched->path)) != file_stamp(watched->info);
        }
    }
    return !job->misused;
}

static bool watch(Job *job, const Request *request, const BuildSettings *settings) {
    for (bool again = true; again;) {
        Arena arena = {0};
        Job each = job_child(job, &arena, job->threads);
        again = job_run(&each, NULL, build_then_wait, &(Round){request, settings});
        job->misused = each.misused;
        console_flush_messages(&each, "build", false);
        arena_free(&arena);
    }
    return false;
}

static bool run(Job *job, const Request *request, const void *given) {
    const BuildSettings *settings = given;
    if (settings->schema)
        return console_print_json(job, manifest_schema(job->arena));
    if (!request->inputs.count)
        return job_misuse(job, "no input is named; usage: kiln build DIR -o OUTDIR");
    if (request->depfile && (settings->watch || settings->dry_run))
        return job_misuse(job, "--depfile does not go with --watch or --dry-run");
    if (request->depfile)
        LIST_PUSH(job->arena, &job->own_files, request->depfile);
    return settings->watch ? watch(job, request, settings)
                           : build_and_print(job, request, *settings);
}

const Tool build_tool = {
    .name = "build",
    .operands = "DIR... -o OUTDIR",
    .summary = "Converts art directories, places them in the console's memories, and writes "
               "assets.h and the scenes' archives.",
    .traits =
        TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS | TOOL_PRINTS | TOOL_NO_INPUT | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(BuildSettings),
    .run = run,
};
