// A tool: its options and the function that does its work. NAME_tool.c defines NAME_tool,
// which becomes the program kiln-NAME. `kiln build` runs the same function on its own threads.
#ifndef KILN_BASE_TOOL_H
#define KILN_BASE_TOOL_H

#include "converters/base/options.h"

// What every tool is asked, besides its own settings.
typedef struct {
    Texts inputs;
    const char *output;
    const char *const *outputs; // from `kiln build` alone: one name for each input
    Effort effort;
    bool measure; // someone will read the outputs' facts, so work out PSNR and the like
    bool json;
    bool quiet;
    const char *depfile;
    int threads;
} Request;

// Which of the common options apply, and how the tool is called.
enum {
    TOOL_WRITES = 1,        // needs -o, and takes --depfile
    TOOL_EFFORT = 2,        // takes --effort
    TOOL_THREADS = 4,       // takes -j
    TOOL_MANY_INPUTS = 8,   // one or more, not exactly one
    TOOL_PRINTS = 16,       // prints its own results, --json included
    TOOL_NO_INPUT = 32,     // may be called with none
    TOOL_NAMES_OUTPUT = 64, // its input may name the output, so -o can be left out
    TOOL_EXPORTS = 128,     // people go on to edit what it writes
};

typedef struct Stages Stages; // see ps1/model/stages.h

typedef struct Tool {
    const char *name;
    const char *operands; // "IN -o OUT.tim"
    const char *summary;  // one sentence, for --help
    unsigned traits;
    const Option *options;
    size_t settings_size;
    const void *defaults; // NULL for all zeros
    bool (*run)(Job *job, const Request *request, const void *settings);
    // May name another tool, with the same options, whose program is to take over this command.
    const char *(*successor)(const Request *request);
    // Tools that its program runs in its place for a command that came from one of their name. NULL
    // ends them.
    const struct Tool *const *stand_ins;
    const Stages *stages; // if what it makes shows textures, which `kiln build` is to place
} Tool;

extern const Choice effort_choices[];

// A copy of the tool's defaults.
void *tool_settings(Arena *arena, const Tool *tool);

// For a tool that makes a file from each of several inputs: with one input this is -o itself, and
// with more it is the input's name, with `extension`, in the folder -o.
const char *request_output(Arena *arena, const Request *request, size_t input,
                           const char *extension);

#endif
