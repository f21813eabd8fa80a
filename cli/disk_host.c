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
    Signer *signer;          // NULL for the output that -o names
} Staged;

typedef struct {
    OutputNames names;
    const OsTemporary *temporaries;
} DiskState;

// The file that -o names is never taken for a side file, so its bytes need not be hashed.
enum { SIGNATURE_OF_NAMED_OUTPUT = 1 };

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

static void remember_temporary(Job *job, const char *path) {
    DiskState *state = job->host_state;
    OsTemporary *temporary = ARENA_NEW(job->arena, OsTemporary, 1);
    *temporary = (OsTemporary){.path = path, .older = state->temporaries};
    state->temporaries = temporary;
    os_remove_if_killed(temporary);
}

static void forget_temporaries(Job *job) {
    ((DiskState *)job->host_state)->temporaries = NULL;
    os_remove_if_killed(NULL);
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
        remember_temporary(job, text_copy(job->arena, path));
    // Under make -j, another tool may have made it first.
    if (error == EEXIST)
        return os_examine(path).kind == FILE_DIRECTORY ? 0 : ENOTDIR;
    return error;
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

    if (!is_named_output(job, &((const DiskState *)job->host_state)->names, output->path))
        staged->signer = signer_new(job->arena);

    const char *directory = path_directory(job->arena, staged->destination);
    int error = make_directory(job, directory);
    if (!error)
        error = os_create_temporary(job->arena, directory, &staged->temporary, &staged->handle);
    if (!error)
        remember_temporary(job, staged->temporary);
    return error;
}

static int write_zeros(const Staged *staged, size_t count) {
    static const uint8_t zeros[4096];
    if (staged->temporary && count >= sizeof zeros)
        return os_extend(staged->handle, count);
    int error = 0;
    for (size_t done = 0; done < count && !error; done += sizeof zeros)
        error = os_write(staged->handle, (KilnBytes){zeros, KILN_MIN(count - done, sizeof zeros)});
    return error;
}

static FileInfo examine_program(void) {
    Arena arena = {0};
    const FileInfo info = os_examine(os_program_path(&arena));
    arena_free(&arena);
    return info;
}

static int write_output(Job *job, Output *output, KilnBytes bytes, bool last) {
    int error = output->host_state ? 0 : stage(job, output);
    Staged *staged = output->host_state;
    if (!error)
        error = bytes.data ? os_write(staged->handle, bytes) : write_zeros(staged, bytes.size);
    if (!error && staged->signer)
        signer_add(staged->signer, bytes);
    if (!error && last) {
        error = os_close(staged->handle);
        staged->handle = -1;
    }
    return error;
}

static const FolderHost folders = {
    .real_path = os_real_path,
    .open = os_open_store,
    .write = os_write_at,
    .lock = os_lock,
    .close = os_close,
    .make_directory = os_make_directory,
    .rename = os_rename,
    .remove = os_remove,
    .sign = os_sign,
    .signature = os_signature,
    .now_ns = os_now_ns,
    .examine_program = examine_program,
};

static const Host host = {
    .examine = examine,
    .list = list,
    .stored_name = os_stored_name,
    .open = open_input,
    .read = read_input,
    .close = close_input,
    .write = write_output,
    .make_directory = make_directory,
    .parallel = os_parallel,
    .programs = &os_programs,
    .folders = &folders,
};

void disk_host_attach(Job *job) {
    job->host = &host;
    job->host_state = ARENA_NEW(job->arena, DiskState, 1);
}

void disk_host_name_outputs(Job *job, OutputNames names) {
    ((DiskState *)job->host_state)->names = names;
}

static uint64_t signature_of(const Staged *staged) {
    return staged->signer ? signer_finish(staged->signer) : SIGNATURE_OF_NAMED_OUTPUT;
}

// Refuses to lose a file: an input, somebody else's, or the first of two outputs with one name.
static bool check_destinations(Job *job) {
    Map inputs = {0};
    for (size_t i = 0; i < job->dependencies.count && !job->may_replace_inputs; i++)
        if (job->dependencies.items[i].info.kind == FILE_REGULAR)
            map_add(job->arena, &inputs, file_identity(&job->dependencies.items[i].info), i);
    Map destinations = {0};
    for (size_t i = 0; i < job->outputs.count; i++) {
        const Output *output = job->outputs.items[i];
        const Staged *staged = output->host_state;
        if (!staged->temporary)
            continue;
        const FileInfo existing = os_examine(staged->destination);
        if (map_find(&inputs, file_identity(&existing)))
            return job_fail(job, output->path,
                            "is an input, and would be lost; name another output");
        const char *name = path_normalise(job->arena, staged->destination);
        if (!map_add(job->arena, &destinations, text_bytes(name), i))
            return job_fail(job, output->path,
                            "would be written twice; give each output its own name");
        if (!overwrite_check(job, &((const DiskState *)job->host_state)->names, i,
                             staged->temporary, signature_of(staged)))
            return false;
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
        if (!staged->temporary)
            continue;
        os_sign(staged->temporary, signature_of(staged));
        const int error = os_rename(staged->temporary, staged->destination);
        if (error)
            return job_fail(job, job->outputs.items[i]->path, "cannot be written: %s",
                            strerror(error));
    }
    forget_temporaries(job);
    return true;
}

void disk_host_discard(Job *job) {
    for (size_t i = 0; i < job->outputs.count; i++) {
        Staged *staged = job->outputs.items[i]->host_state;
        if (staged && staged->handle >= 0)
            os_close(staged->handle);
        job->outputs.items[i]->host_state = NULL;
    }
    const DiskState *state = job->host_state;
    for (const OsTemporary *temporary = state->temporaries; temporary; temporary = temporary->older)
        os_remove(temporary->path);
    forget_temporaries(job);
}
