// kiln info: what a console file holds and what it costs.
#include "cli/console.h"
#include "cli/facts_text.h"
#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/base/tool.h"

typedef struct {
    const char *path;
    cJSON *facts;
} Subject;

static bool describe(Job *job, void *context) {
    const Subject *subject = context;
    Source source;
    const Format *format;
    if (!source_open(job, subject->path, &source) || !format_identify(job, &source, &format))
        return false;
    cJSON_AddStringToObject(subject->facts, "file", subject->path);
    cJSON_AddStringToObject(subject->facts, "format", format->name);
    cJSON_AddNumberToObject(subject->facts, "bytes", (double)source.size);
    return format->describe(job, &source, subject->facts);
}

static bool run(Job *job, const Request *request, const void *settings) {
    (void)settings;
    cJSON *files = cJSON_AddArrayToObject(json_new_object(job->arena), "files");
    bool all_described = true;
    for (size_t i = 0; i < request->inputs.count; i++) {
        Subject subject = {request->inputs.items[i], json_append_object(files)};
        if (!job_run_apart(job, subject.path, describe, &subject)) {
            all_described = false;
            cJSON_Delete(cJSON_DetachItemViaPointer(files, subject.facts));
        }
    }
    const bool printed = request->json ? console_print_json(job, files)
                                       : console_print(job, facts_text(job->arena, files));
    return printed && all_described;
}

const Tool info_tool = {
    .name = "info",
    .operands = "FILE...",
    .summary = "Says what console files and disc images hold, and what they cost in memory.",
    .traits = TOOL_MANY_INPUTS | TOOL_PRINTS,
    .run = run,
};
