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
    if (error == EXDEV)
        return "a link leads it out of the folder; remove the link";
    if (error == ESPIPE)
        return "standard output takes one file; name a folder after -o";
    return strerror(error);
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
    if (!job->host->write || job->holds_outputs)
        return true;
    output->size = 0;
    return append(job, output, kiln_written(&output->kept), true);
}

bool output_directory(Job *job, const char *path) {
    if (!job->host->make_directory || job->holds_outputs)
        return true;
    const int error = job->host->make_directory(job, path);
    return !error || job_fail(job, path, "cannot be made: %s", reason(error));
}
