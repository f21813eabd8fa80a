// A tool's command line and its --help, both from the option tables.
#ifndef KILN_CLI_ARGUMENTS_H
#define KILN_CLI_ARGUMENTS_H

#include "converters/base/tool.h"

typedef struct {
    Request request; // first, so that its options serve both
    bool help;
    bool version;
    bool completions;
} Arguments;

// Options and operands come in any order; "--" ends the options.
bool arguments_parse(Job *job, const Tool *tool, char *const *words, Arguments *arguments,
                     void *settings);

const char *arguments_help(Arena *arena, const Tool *tool);

// For shell completion, a line an option: its flag, its value's name or choices, and its help,
// with tabs between.
const char *arguments_completions(Arena *arena, const Tool *tool);

#endif
