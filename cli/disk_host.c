#include "cli/disk_host.h"

#include <errno.h>
#include <string.h>

#include "cli/os.h"
#include "converters/base/output.h"
#include "converters/base/path.h"

typedef struct {
    int handle;
    const char *destination; // with symbolic links followed
    const char *temporary;   // NULL for a device or a pipe, which is written directly
} Staged;

static FileInfo examine(Job *job, const char *path) {
    (void)job;
    return os_examine(path);
}

static int list(Job *job, const char *directory, Texts *names) {
    return os_list(job->arena, directory, names);
}

static int open_input(Job *job, const char *path, int *handle, FileInfo *info) {
    (void)job;
    return os_open(path, handle, info);
}

static int read_input(Job *job, int handle, uint64_t offset, void *buffer, size_t size,
                      size_t *count) {
    (void)job;
    return os_read(handle, offset, buffer, size, count);
}

static void close_input(int handle) {
    os_close(handle);
}

static void remember_litter(Job *job, const char *path) {
    OsLitter *litter = ARENA_NEW(job->arena, OsLitter, 1);
    *litter = (OsLitter){path, job->host_state};
    job->host_state = litter;
    os_remove_if_killed(litter);
}

static bool is_past_fence(const Job *job, const char *existing) {
    if (!job->fence)
        return false;
    const char *real = path_join(job->arena, os_real_path(job->arena, existing), "");
    const char *fence = path_join(job->arena, job->fence, "");
    return !text_starts_with(real, fence);
}

static int make_directory(Job *job, const char *path) {
    if (strcmp(path, "-") == 0)
        return ESPIPE;
    if (!*path || os_examine(path).kind == FILE_DIRECTORY)
        return *path && is_past_fence(job, path) ? EXDEV : 0;
    int error = make_directory(job, path_directory(job->arena, path));
    if (!error)
        error = os_make_directory(path);
    if (!error)
        remember_litter(job, text_copy(job->arena, path));
    // Under make -j, another tool may have made it first.
    return error != EEXIST ? error : os_examine(path).kind == FILE_DIRECTORY ? 0 : ENOTDIR;
}

static int stage(Job *job, Output *output) {
    Staged *staged = ARENA_NEW(job->arena, Staged, 1);
    *staged = (Staged){.handle = -1, .destination = output->path};
    output->host_state = staged;
    const FileKind existing =
        strcmp(output->path, "-") == 0 ? FILE_SPECIAL : os_examine(output->path).kind;
    if (existing != FILE_ABSENT && is_past_fence(job, output->path))
        return EXDEV;
    if (existing == FILE_SPECIAL)
        return os_open_device(output->path, &staged->handle);
    if (existing == FILE_DIRECTORY || !*path_name(output->path))
        return EISDIR;
    if (existing == FILE_REGULAR)
        staged->destination = os_real_path(job->arena, output->path);

    const char *directory = path_directory(job->arena, staged->destination);
    int error = make_directory(job, directory);
    if (!error)
        error = os_create_temporary(job->arena, directory, &staged->temporary, &staged->handle);
    if (!error)
        remember_litter(job, staged->temporary);
    return error;
}

static int write_output(Job *job, Output *output, KilnBytes bytes, bool last) {
    int error = output->host_state ? 0 : stage(job, output);
    Staged *staged = output->host_state;
    if (!error)
        error = bytes.data ? os_write(staged->handle, bytes)
                           : os_write_zeros(staged->handle, bytes.size, staged->temporary);
    if (!error && last) {
        error = os_close(staged->handle);
        staged->handle = -1;
    }
    return error;
}

const Host reading_host = {examine,
                           list,
                           open_input,
                           read_input,
                           close_input,
                           .parallel = os_parallel,
                           .isolate = os_isolate,
                           .programs = &os_programs};

static const Host writing_host = {examine,     list,         open_input,     read_input,
                                  close_input, write_output, make_directory, os_parallel,
                                  os_isolate,  &os_programs};

void disk_host_attach(Job *job) {
    job->host = &writing_host;
    job->host_state = NULL;
}

// Refuses to lose a file: an output on top of an input, or two outputs with one name.
static bool check_destinations(Job *job) {
    Map inputs = {0};
    for (size_t i = 0; i < job->dependencies.count && !job->may_replace_inputs; i++)
        if (job->dependencies.items[i].info.kind == FILE_REGULAR)
            map_add(job->arena, &inputs, file_identity(&job->dependencies.items[i].info), i);
    Map destinations = {0};
    for (size_t i = 0; i < job->outputs.count; i++) {
        const Output *output = job->outputs.items[i];
        const Staged *staged = output->host_state;
        const FileInfo existing = os_examine(staged->destination);
        if (staged->temporary && map_find(&inputs, file_identity(&existing)))
            return job_fail(job, output->path,
                            "is an input, and would be lost; name another output");
        const char *name = path_normalise(job->arena, staged->destination);
        if (staged->temporary && !map_add(job->arena, &destinations, text_bytes(name), i))
            return job_fail(job, output->path,
                            "would be written twice; give each output its own name");
    }
    return true;
}

bool disk_host_commit(Job *job) {
    for (size_t i = 0; i < job->outputs.count; i++)
        if (!output_close(job, job->outputs.items[i]))
            return false;
    if (!check_destinations(job))
        return false;
    // Last first: the main output comes first, and make takes it as proof that the others exist.
    for (size_t i = job->outputs.count; i-- > 0;) {
        const Staged *staged = job->outputs.items[i]->host_state;
        const int error = staged->temporary ? os_rename(staged->temporary, staged->destination) : 0;
        if (error)
            return job_fail(job, job->outputs.items[i]->path, "cannot be written: %s",
                            strerror(error));
    }
    job->host_state = NULL;
    os_remove_if_killed(NULL);
    return true;
}

void disk_host_discard(Job *job) {
    for (size_t i = 0; i < job->outputs.count; i++) {
        Staged *staged = job->outputs.items[i]->host_state;
        if (staged && staged->handle >= 0)
            os_close(staged->handle);
        job->outputs.items[i]->host_state = NULL;
    }
    for (const OsLitter *litter = job->host_state; litter; litter = litter->older)
        os_remove(litter->path);
    job->host_state = NULL;
    os_remove_if_killed(NULL);
}
