#include "tests/support/memory_job.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/base/path.h"

typedef struct {
    const char *path;
    FileKind kind;
    KilnBytes bytes;
} MemoryFile;

typedef struct {
    Job job;
    Arena arena;
    LIST(MemoryFile) files;
    Map by_path;
} MemoryJob;

static FileInfo examine(Job *job, const char *path) {
    const MemoryJob *memory = job->host_state;
    const size_t *index = map_find(&memory->by_path, text_bytes(path_normalise(job->arena, path)));
    if (!index)
        return (FileInfo){0};
    const MemoryFile *file = &memory->files.items[*index];
    return (FileInfo){.kind = file->kind, .size = file->bytes.size, .inode = *index};
}

static int list(Job *job, const char *directory, Texts *names) {
    const MemoryJob *memory = job->host_state;
    const char *wanted = path_normalise(job->arena, directory);
    for (size_t i = 0; i < memory->files.count; i++) {
        const char *path = memory->files.items[i].path;
        if (*path_name(path) && strcmp(path_directory(job->arena, path), wanted) == 0)
            LIST_PUSH(job->arena, names, path_name(path));
    }
    return examine(job, directory).kind == FILE_DIRECTORY ? 0 : ENOENT;
}

static int open_file(Job *job, const char *path, int *handle, FileInfo *info) {
    *info = examine(job, path);
    *handle = (int)info->inode;
    return info->kind == FILE_ABSENT ? ENOENT : 0;
}

static int read_file(Job *job, int handle, uint64_t offset, void *buffer, size_t size,
                     size_t *count) {
    const MemoryJob *memory = job->host_state;
    const KilnBytes part = kiln_slice(memory->files.items[handle].bytes, offset, size);
    memcpy(buffer, part.data, part.size);
    *count = part.size;
    return 0;
}

static void close_file(int handle) {
    (void)handle;
}

Job *memory_job_new(void) {
    static const Host host = {.examine = examine,
                              .list = list,
                              .open = open_file,
                              .read = read_file,
                              .close = close_file};
    MemoryJob *memory = calloc(1, sizeof *memory);
    if (!memory)
        abort();
    memory->job = (Job){.arena = &memory->arena, .host = &host, .host_state = memory};
    return &memory->job;
}

void memory_job_free(Job *job) {
    arena_free(job->arena);
    free(job->host_state);
}

static void add_entry(MemoryJob *memory, MemoryFile file) {
    if (map_add(&memory->arena, &memory->by_path, text_bytes(file.path), memory->files.count)) {
        LIST_PUSH(&memory->arena, &memory->files, file);
        add_entry(memory, (MemoryFile){path_directory(&memory->arena, file.path), FILE_DIRECTORY});
    } else {
        memory->files.items[*map_find(&memory->by_path, text_bytes(file.path))] = file;
    }
}

void memory_job_add(Job *job, const char *path, KilnBytes bytes) {
    bytes.data = arena_copy(job->arena, bytes.data, bytes.size);
    add_entry(job->host_state, (MemoryFile){path_normalise(job->arena, path), FILE_REGULAR, bytes});
}

KilnBytes memory_job_output(const Job *job, const char *path) {
    for (size_t i = job->outputs.count; i-- > 0;)
        if (strcmp(job->outputs.items[i]->path, path) == 0)
            return kiln_written(&job->outputs.items[i]->kept);
    return (KilnBytes){0};
}

bool memory_job_said(const Job *job, const char *part) {
    for (size_t i = 0; i < job->messages.count; i++)
        if (strstr(job->messages.items[i].text, part))
            return true;
    return false;
}

static Source exact_source(Job *job, const Format *format, KilnBytes bytes) {
    const char *extension = text_words(job->arena, format->extensions).items[0];
    bytes.data = arena_copy(job->arena, bytes.data, bytes.size);
    return source_in_memory(path_with_extension(job->arena, "in", extension), bytes);
}

size_t count_findings(const Format *format, KilnBytes bytes, const char *code) {
    Job *job = memory_job_new();
    const Source source = exact_source(job, format, bytes);
    Findings findings = findings_new(job->arena);
    const bool checked = format_check(job, format, &source, &findings);
    size_t count = code ? 0 : findings.totals[KILN_ERROR] + !checked;
    for (size_t i = 0; code && i < findings.tallies.count; i++)
        if (strcmp(findings.tallies.items[i].code, code) == 0)
            count += findings.tallies.items[i].count;
    memory_job_free(job);
    return count;
}

void exercise_format(const Format *format, KilnBytes bytes) {
    count_findings(format, bytes, NULL);
    Job *job = memory_job_new();
    const Source source = exact_source(job, format, bytes);
    if (format->recognise)
        format->recognise((KilnBytes){source.memory, KILN_MIN(bytes.size, FORMAT_HEAD_BYTES)},
                          bytes.size);
    format->describe(job, &source, json_new_object(job->arena));
    const Texts extensions =
        text_words(job->arena, format->export_extensions ? format->export_extensions : "");
    for (size_t i = 0; format->export && i < extensions.count; i++) {
        const char *output = path_with_extension(job->arena, "out", extensions.items[i]);
        format->export(job, &source, &(ExportSettings){.output = output});
    }
    memory_job_free(job);
}
