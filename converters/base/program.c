#include "converters/base/program.h"

#include <errno.h>

int program_start(Job *job, const ProgramCall *call, Program **program) {
    return job->host->programs ? job->host->programs->start(job->arena, call, program) : ENOENT;
}

size_t program_read(Job *job, Program *program, void *buffer, size_t size) {
    return job->host->programs->read(program, buffer, size);
}

ProgramEnd program_finish(Job *job, Program *program) {
    return job->host->programs->finish(job->arena, program);
}

int program_run(Job *job, const ProgramCall *call, KilnBytes *output, ProgramEnd *end) {
    enum { CHUNK = 64 * 1024 };
    Program *program;
    const int error = program_start(job, call, &program);
    if (error)
        return error;
    KilnWriter written = arena_writer(job->arena);
    for (size_t count = CHUNK; count == CHUNK; written.size -= CHUNK - count)
        count = program_read(job, program, kiln_write_space(&written, CHUNK), CHUNK);
    *output = kiln_written(&written);
    *end = program_finish(job, program);
    return 0;
}
