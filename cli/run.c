#include "cli/run.h"

#include <string.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/depfile.h"
#include "cli/disk_host.h"
#include "cli/extensions.h"
#include "cli/os.h"
#include "converters/base/json.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/base/version.h"

enum { EXIT_BAD_INPUT = 1, EXIT_WRONG_USAGE = 2 };

static bool print_outputs_as_json(Job *job) {
    cJSON *root = json_new_object(job->arena);
    cJSON *outputs = cJSON_AddArrayToObject(root, "outputs");
    for (size_t i = 0; i < job->outputs.count; i++) {
        const Output *output = job->outputs.items[i];
        cJSON *entry = json_append_object(outputs);
        cJSON_AddStringToObject(entry, "file", output->path);
        cJSON_AddNumberToObject(entry, "bytes", (double)output->size);
        for (const cJSON *fact = output->facts->child; fact; fact = fact->next)
            cJSON_AddItemToObject(entry, fact->string, cJSON_Duplicate(fact, true));
    }
    console_add_messages(job, root);
    return console_print_json(job, root);
}

typedef struct {
    const Tool *tool;
    const char *program;
    char *const *words;
    Arguments arguments;
} Invocation;

// A program that has taken over a command was started under the first program's name.
static const Tool *tool_called(Arena *arena, const Tool *tool, const char *program) {
    for (const Tool *const *other = tool->stand_ins; other && *other; other++)
        if (text_in_list(path_stem(arena, program),
                         text_format(arena, "%s kiln-%s", (*other)->name, (*other)->name)))
            return *other;
    return tool;
}

static bool invoke(Job *job, void *context) {
    Invocation *invocation = context;
    invocation->tool = tool_called(job->arena, invocation->tool, invocation->program);
    const Tool *tool = invocation->tool;
    Arguments *arguments = &invocation->arguments;
    Request *request = &arguments->request;
    void *settings = tool_settings(job->arena, tool);
    if (!arguments_parse(job, tool, invocation->words, arguments, settings))
        return false;
    if (arguments->help)
        return console_print(job, arguments_help(job->arena, tool));
    if (arguments->completions)
        return console_print(job, arguments_completions(job->arena, tool));
    if (arguments->version)
        return console_print(job, "kiln " KILN_VERSION "\n");

    if (!extension_suits(job, tool, request))
        return false;
    const char *successor = tool->successor ? tool->successor(request) : NULL;
    if (successor)
        return job_fail(job, NULL, "cannot run kiln-%s, which belongs beside kiln-%s: %s",
                        successor, tool->name,
                        strerror(os_become_tool(successor, invocation->words - 1)));

    request->measure = request->json;
    job->threads = request->threads ? (unsigned)request->threads : os_core_count();
    disk_host_name_outputs(job, output_names(job->arena, tool, request, settings));
    return tool->run(job, request, settings) &&
           (!request->depfile || depfile_write(job, request)) && disk_host_commit(job) &&
           (!request->json || tool->traits & TOOL_PRINTS || print_outputs_as_json(job));
}

// A tool that saved what it could of a damaged input has outputs and errors both.
static int exit_status(const Job *job, bool succeeded) {
    if (job->misused)
        return EXIT_WRONG_USAGE;
    for (size_t i = 0; i < job->messages.count; i++)
        succeeded &= job->messages.items[i].severity != KILN_ERROR;
    return succeeded ? 0 : EXIT_BAD_INPUT;
}

int tool_run(const Tool *tool, const char *program, char *const *words) {
    Arena arena = {0};
    Job job = {.arena = &arena};
    Invocation invocation = {.tool = tool, .program = program, .words = words};
    os_start();
    disk_host_attach(&job);
    const bool succeeded = job_run(&job, NULL, invoke, &invocation);
    disk_host_discard(&job);

    const Request *request = &invocation.arguments.request;
    const int status = exit_status(&job, succeeded);
    // Notes say what was chosen for an output, and after a failure there is no output.
    console_flush_messages(&job, invocation.tool->name,
                           succeeded && !request->quiet && !request->json);
    arena_free(&arena);
    return status;
}

int tool_main(const Tool *tool, int argc, char **argv) {
    Arena arena = {0};
    char *const *words = os_arguments(&arena, argv);
    const int status =
        tool_run(tool, argc ? os_path_argument(&arena, words[0]) : "", words + (argc > 0));
    arena_free(&arena);
    return status;
}
