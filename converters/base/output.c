#include "converters/base/output.h"

#include <errno.h>
#include <string.h>

#include "converters/base/json.h"

Output *output_open(Job *job, const char *path) {
    Output *output = ARENA_NEW(job->arena, Output, 1);
    output->path = text_copy(job->arena, path);
    output->facts = json_new_object(job->arena);
    output->kept = arena_writer(job->arena);
    LIST_PUSH(job->arena, &job->outputs, output);
    return output;
}

static const char *reason(int error) {
    return error == EXDEV    ? "a link leads it out of the folder; remove the link"
           : error == ESPIPE ? "standard output takes one file; name a folder after -o"
                             : strerror(error);
}

static bool append(Job *job, Output *output, KilnBytes bytes, bool last) {
    int error = 0;
    if (job->host->write && !job->holds_outputs)
        error = job->host->write(job, output, bytes, last);
    else if (bytes.data)
        kiln_write_bytes(&output->kept, bytes.data, bytes.size);
    else
        kiln_write_fill(&output->kept, 0, bytes.size);
    output->size += bytes.size;
    output->closed = last;
    return !error || job_fail(job, output->path, "cannot be written: %s", reason(error));
}

Output *output_bytes(Job *job, const char *path, KilnBytes bytes) {
    Output *output = output_open(job, path);
    return append(job, output, bytes, true) ? output : NULL;
}

Output *output_asset(Job *job, const char *path, KilnAssetKind kind, KilnBytes bytes) {
    Output *output = output_bytes(job, path, bytes);
    if (output)
        output->shape.kind = kind;
    return output;
}

bool output_write(Job *job, Output *output, KilnBytes bytes) {
    return append(job, output, bytes, false);
}

bool output_zeros(Job *job, Output *output, size_t count) {
    return append(job, output, (KilnBytes){NULL, count}, false);
}

bool output_close(Job *job, Output *output) {
    return output->closed || append(job, output, (KilnBytes){0}, true);
}

bool output_release(Job *job, Output *output) {
    output->size = job->host->write ? 0 : output->size;
    return !job->host->write || append(job, output, kiln_written(&output->kept), true);
}

bool output_directory(Job *job, const char *path) {
    const int error = job->host->make_directory ? job->host->make_directory(job, path) : 0;
    return !error || job_fail(job, path, "cannot be made: %s", reason(error));
}
