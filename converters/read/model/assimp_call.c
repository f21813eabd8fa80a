#include "converters/read/model/assimp_call.h"

#include <errno.h>
#include <string.h>

#include "converters/base/program.h"

static bool fail_to_start(Job *job, const char *path, const AssimpCall *call, int error) {
    if (error == ENOENT)
        return job_fail(job, path,
                        "is %s, which needs the program kiln-assimp, and this copy of Kiln has "
                        "none; export the model as plain glTF 2.0",
                        call->format);
    return job_fail(job, path, "cannot be read, since kiln-assimp did not start: %s",
                    strerror(error));
}

bool assimp_read(Job *job, AssimpCall *call, SourceModel *model) {
    // Several times what the slowest importer needs.
    enum { LEAST_SECONDS = 10, BYTES_PER_SECOND = 1 << 20 };
    const char *path = model->path;
    uint64_t size = call->model.size;
    for (size_t i = 0; i < call->others.count; i++)
        size += call->others.items[i].bytes.size;
    call->seconds = LEAST_SECONDS + (unsigned)(size / BYTES_PER_SECOND);
    KilnWriter input = arena_writer(job->arena);
    transfer_call(&(Transfer){.writer = &input}, call);

    const ProgramCall program = {.words = (const char *const[]){"kiln-assimp", "-", NULL},
                                 .beside_kiln = true,
                                 .input = kiln_written(&input)};
    KilnBytes output;
    ProgramEnd end;
    const int error = program_run(job, &program, &output, &end);
    arena_release(job->arena, input.data);
    if (error)
        return fail_to_start(job, path, call, error);
    if (end.timed_out)
        return job_fail(job, path, "was not read in %u seconds, so it is probably damaged",
                        call->seconds);
    if (end.status == 1)
        return job_fail(job, path, "cannot be read as %s: %.*s", call->format,
                        (int)strcspn(end.errors, "\r\n"), end.errors);
    Transfer reply = {.arena = job->arena, .reader = kiln_reader(output)};
    transfer_model(&reply, model);
    if (end.status || reply.reader.overrun)
        return job_fail(job, path, "crashed the %s reader, so it is probably damaged",
                        call->format);
    arena_release(job->arena, output.data);
    model->path = path;
    for (size_t i = 0; i < model->materials.count; i++) {
        model->materials.items[i].texture.named_in = path;
        model->materials.items[i].opacity_map.named_in = path;
    }
    return true;
}
