// Runs a tool from the command line.
#ifndef KILN_CLI_RUN_H
#define KILN_CLI_RUN_H

#include "converters/base/tool.h"

// The whole life of a kiln-NAME process. Gives its exit status.
int tool_main(const Tool *tool, int argc, char **argv);

// The same within another program. `words` follow the tool's own name, which stands before them.
int tool_run(const Tool *tool, const char *program, char *const *words);

#endif
