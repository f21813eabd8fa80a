// Another program that works for a job. It is started with no shell, so its words stay words.
#ifndef KILN_BASE_PROGRAM_H
#define KILN_BASE_PROGRAM_H

#include "converters/base/job.h"

// Gives 0 or an errno value, which is ENOENT if there is no such program, and says nothing in the
// job. A program that is still running when the job's memory goes is killed.
int program_start(Job *job, const ProgramCall *call, Program **program);

// From its standard output. Stops short only at the end of that.
size_t program_read(Job *job, Program *program, void *buffer, size_t size);

// Waits for it to end. Read to the end of its output first, or it may fail for that reason.
ProgramEnd program_finish(Job *job, Program *program);

// All three steps, with all of its output.
int program_run(Job *job, const ProgramCall *call, KilnBytes *output, ProgramEnd *end);

#endif
