// The main RAM that a game's program takes.
#ifndef KILN_COMMON_LINKING_PROGRAM_EXTENT_H
#define KILN_COMMON_LINKING_PROGRAM_EXTENT_H

#include "converters/base/job.h"

typedef struct {
    uint64_t stored, zeroed; // bytes
    uint64_t end;            // of both, as a physical address; 0 if the file does not say
} ProgramExtent;

// An ELF or a PS-EXE. Any other file is taken to be loaded whole.
bool program_measure(Job *job, const char *path, ProgramExtent *extent);

#endif
