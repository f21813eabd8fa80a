// The entry point of every kiln-NAME program: the Makefile compiles it once for each TOOL.
#include "cli/run.h"

#ifndef TOOL
#define TOOL info_tool // for the linters, which compile this file once
#endif

extern const Tool TOOL;

int main(int argc, char **argv) {
    return tool_main(&TOOL, argc, argv);
}
