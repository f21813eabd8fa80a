#include "cli/arguments.h"

#include <string.h>

#include "cli/os.h"

const Choice effort_choices[] = {
    {"fast", EFFORT_FAST}, {"normal", EFFORT_NORMAL}, {"best", EFFORT_BEST}, {0}};

static const Option effort_option = {
    "effort", OPTION_CHOICE, offsetof(Request, effort), .choices = effort_choices,
    .help = "how long to search for a better result (default: normal)"};

static const struct {
    unsigned trait; // that a tool needs in order to take it
    const Option *option;
} common_options[] = {
    {TOOL_WRITES, &(const Option){"output", OPTION_FILE, offsetof(Request, output), "OUT",
                                  .help = "where to write; - is standard output", .letter = 'o'}},
    {TOOL_EFFORT, &effort_option},
    {TOOL_THREADS, &(const Option){"jobs", OPTION_INTEGER, offsetof(Request, threads), "N",
                                   "threads to use (default: one a core)", 1, 1024, .letter = 'j'}},
    {TOOL_WRITES, &(const Option){"depfile", OPTION_FILE, offsetof(Request, depfile), "FILE",
                                  .help = "list the files read, as a rule for make"}},
    {0, &(const Option){"json", OPTION_FLAG, offsetof(Request, json),
                        .help = "print the result as JSON"}},
    {0, &(const Option){"quiet", OPTION_FLAG, offsetof(Request, quiet),
                        .help = "print only warnings and errors", .letter = 'q'}},
    {0, &(const Option){"help", OPTION_FLAG, offsetof(Arguments, help), .help = "print this help",
                        .letter = 'h'}},
    {0, &(const Option){"version", OPTION_FLAG, offsetof(Arguments, version),
                        .help = "print Kiln's version"}},
    {0,
     &(const Option){"completions", OPTION_FLAG, offsetof(Arguments, completions), .help = NULL}},
};

typedef struct {
    LIST(const Option *) all;
    size_t own_count; // the tool's own come first
} OptionSet;

static OptionSet options_of(Arena *arena, const Tool *tool) {
    OptionSet set = {0};
    for (const Option *option = tool->options; option && option->name; option++)
        LIST_PUSH(arena, &set.all, option);
    set.own_count = set.all.count;
    for (size_t i = 0; i < KILN_COUNT(common_options); i++)
        if ((tool->traits & common_options[i].trait) == common_options[i].trait)
            LIST_PUSH(arena, &set.all, common_options[i].option);
    return set;
}

// Finds the option that `word` names, and any value joined to it: "--bpp=4" or "-j2".
static bool find_option(Job *job, const OptionSet *set, const char *word, size_t *index,
                        const char **value) {
    const bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    const size_t length = is_long ? strcspn(name, "=") : 1;
    *value = NULL;
    for (*index = 0; *index < set->own_count; ++*index) {
        const char *aliases = set->all.items[*index]->aliases;
        if (aliases && text_in_list(word, aliases))
            return true;
    }
    Texts names = {0};
    for (*index = 0; *index < set->all.count; ++*index) {
        const Option *option = set->all.items[*index];
        *value = name[length] ? name + length + is_long : NULL;
        if (is_long ? strlen(option->name) == length && strncmp(option->name, name, length) == 0
                    : option->letter == *name && !(*value && option->kind == OPTION_FLAG))
            return true;
        LIST_PUSH(job->arena, &names, option->name);
    }
    const char *bare = text_format(job->arena, "%.*s", (int)strcspn(name, "="), name);
    return job_misuse(job, "there is no option %s; did you mean --%s?", word,
                      text_nearest(bare, names.items, names.count));
}

static bool check_operands(Job *job, const Tool *tool, const Request *request) {
    const char *problem = NULL;
    if (!request->inputs.count && !(tool->traits & TOOL_NO_INPUT))
        problem = "no input is named";
    else if (request->inputs.count > 1 && !(tool->traits & TOOL_MANY_INPUTS))
        problem = "more than one input is named";
    else if (request->inputs.count && !request->output &&
             (tool->traits & (TOOL_WRITES | TOOL_NAMES_OUTPUT)) == TOOL_WRITES)
        problem = "-o is missing";
    else if (request->json && request->output && strcmp(request->output, "-") == 0)
        problem = "--json and -o - both need standard output";
    return !problem ||
           job_misuse(job, "%s; usage: kiln %s %s", problem, tool->name, tool->operands);
}

bool arguments_parse(Job *job, const Tool *tool, char *const *words, Arguments *arguments,
                     void *settings) {
    const OptionSet set = options_of(job->arena, tool);
    for (bool options_ended = false; *words; words++) {
        if (options_ended || (*words)[0] != '-' || !(*words)[1]) {
            if (!**words)
                return job_misuse(job, "an input's name is empty; is a variable not set?");
            LIST_PUSH(job->arena, &arguments->request.inputs, os_path_argument(job->arena, *words));
            continue;
        }
        options_ended = strcmp(*words, "--") == 0;
        if (options_ended)
            continue;
        size_t index;
        const char *value;
        if (!find_option(job, &set, *words, &index, &value))
            return false;
        const Option *option = set.all.items[index];
        if (!value)
            value = option->kind == OPTION_FLAG ? "true" : *++words;
        if (!value)
            return job_misuse(job, "--%s needs a value: %s", option->name,
                              option_value_name(job->arena, option));
        if (option->kind == OPTION_FILE || option->kind == OPTION_FILES)
            value = os_path_argument(job->arena, value);
        const char *expected =
            option_set(job->arena, option, value, index < set.own_count ? settings : arguments);
        if (expected)
            return job_misuse(job, "--%s takes %s, not \"%s\"", option->name, expected, value);
    }
    return arguments->help || arguments->version || arguments->completions ||
           check_operands(job, tool, &arguments->request);
}

const char *arguments_help(Arena *arena, const Tool *tool) {
    enum { FLAG_COLUMNS = 28 };
    const OptionSet set = options_of(arena, tool);
    KilnWriter help = arena_writer(arena);
    write_format(&help, "usage: kiln %s [options] %s\n\n%s\n\n", tool->name, tool->operands,
                 tool->summary);
    for (size_t i = 0; i < set.all.count; i++) {
        const Option *option = set.all.items[i];
        if (!option->help)
            continue;
        const char *flag = text_format(
            arena, "  %s--%s %s", option->letter ? text_format(arena, "-%c, ", option->letter) : "",
            option->name, option_value_name(arena, option));
        if (strlen(flag) >= FLAG_COLUMNS) {
            write_format(&help, "%s\n", flag);
            flag = "";
        }
        write_format(&help, "%-*s %s\n%s", FLAG_COLUMNS, flag, option->help,
                     i + 1 == set.own_count ? "\n" : "");
    }
    write_format(&help, "\nThe manual: man kiln-%s\n", tool->name);
    return written_text(&help);
}

const char *arguments_completions(Arena *arena, const Tool *tool) {
    const OptionSet set = options_of(arena, tool);
    KilnWriter lines = arena_writer(arena);
    for (size_t i = 0; i < set.all.count; i++) {
        const Option *option = set.all.items[i];
        if (option->help)
            write_format(&lines, "--%s\t%s\t%s\n", option->name, option_value_name(arena, option),
                         option->help);
    }
    return written_text(&lines);
}
