// kiln check: a verdict on console files and disc images, for CI.
#include <string.h>

#include "cli/console.h"
#include "cli/disk_host.h"
#include "cli/verdict.h"
#include "converters/base/format.h"
#include "converters/base/output.h"
#include "converters/base/tool.h"
#include "converters/common/console_files.h"

typedef struct {
    bool strict;
    Texts ignored;
    const char *junit;
} CheckSettings;

static const Option options[] = {
    {"strict", OPTION_FLAG, offsetof(CheckSettings, strict), .help = "fail on warnings too"},
    {"ignore", OPTION_TEXTS, offsetof(CheckSettings, ignored), "CODE",
     .help = "pass over the findings that have this code; may be repeated"},
    {"junit", OPTION_FILE, offsetof(CheckSettings, junit), "FILE",
     .help = "also write the verdicts as JUnit XML"},
    {0},
};

static bool check_file(Job *job, void *context) {
    Verdict *verdict = context;
    Source source;
    const Format *format;
    if (!source_open(job, verdict->path, &source) || !format_identify(job, &source, &format))
        return false;
    verdict->format = format->name;
    return format_check(job, format, &source, &verdict->findings);
}

static Verdict judge(Job *job, const char *path, const CheckSettings *settings) {
    Verdict verdict = {.path = path, .findings = findings_new(job->arena)};
    const size_t earlier_messages = job->messages.count;
    job_run_apart(job, path, check_file, &verdict);
    verdict.findings.owner = NULL;
    verdict.findings.lba = NO_LBA;
    findings_adopt_messages(&verdict.findings, job, earlier_messages, path);
    findings_waive(&verdict.findings, &settings->ignored);
    const size_t *totals = verdict.findings.totals;
    verdict.passed = !totals[KILN_ERROR] && !(settings->strict && totals[KILN_WARNING]);
    return verdict;
}

static bool run(Job *job, const Request *request, const void *given) {
    const CheckSettings *settings = given;
    const bool junit_to_console = settings->junit && strcmp(settings->junit, "-") == 0;
    if (junit_to_console && request->json)
        return job_misuse(job, "--json and --junit - both need standard output");
    Texts files = {0};
    for (size_t i = 0; i < request->inputs.count; i++)
        if (!console_files_add(job, request->inputs.items[i], &files))
            return false;
    const size_t count = files.count;
    Verdict *verdicts = ARENA_NEW(job->arena, Verdict, count);
    bool all_passed = true;
    for (size_t i = 0; i < count; i++) {
        verdicts[i] = judge(job, files.items[i], settings);
        all_passed &= verdicts[i].passed;
        if (request->json)
            continue;
        verdict_print_findings(job->arena, &verdicts[i], !request->quiet);
        if (!request->quiet && !junit_to_console &&
            !console_print(job, verdict_line(job->arena, &verdicts[i])))
            return false;
    }
    if (request->json && !console_print_json(job, verdicts_json(job->arena, verdicts, count)))
        return false;
    if (settings->junit && !output_bytes(job, settings->junit,
                                         text_bytes(verdicts_junit(job->arena, verdicts, count))))
        return false;
    // A failed run's outputs are dropped, but a failed check is when its report is wanted most.
    if (!all_passed)
        disk_host_commit(job);
    return all_passed;
}

const Tool check_tool = {
    .name = "check",
    .operands = "FILE|DIR...",
    .summary = "Validates console files, and disc images with every file on them.",
    .traits = TOOL_MANY_INPUTS | TOOL_PRINTS | TOOL_THREADS,
    .options = options,
    .settings_size = sizeof(CheckSettings),
    .run = run,
};
