#include "converters/base/input.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "converters/base/encoding.h"
#include "converters/base/path.h"

typedef struct {
    int handle; // first, so that a Source can point at it; -1 once closed
    const Host *host;
} OpenFile;

static void close_file(void *object) {
    OpenFile *file = object;
    if (file->handle >= 0)
        file->host->close(file->handle);
    file->handle = -1;
}

static bool fail_to_read(Job *job, const char *path, int error) {
    return job_fail(job, path, "cannot be read: %s", strerror(error));
}

static bool fail_too_large(Job *job, const char *path, uint64_t limit) {
    return job_fail(job, path, "is larger than %s, the most that Kiln reads for this kind of file",
                    text_size(job->arena, limit));
}

// A pipe has no size and cannot seek, so it is taken into memory.
static bool drain(Job *job, Source *source) {
    enum { CHUNK = 64 * 1024 };
    KilnWriter all = arena_writer(job->arena);
    for (size_t count = CHUNK; count == CHUNK; all.size -= CHUNK - count) {
        if (all.size > INPUT_LIMIT)
            return fail_too_large(job, source->path, INPUT_LIMIT);
        const int error =
            job->host->read(job, *source->handle, 0, kiln_write_space(&all, CHUNK), CHUNK, &count);
        if (error)
            return fail_to_read(job, source->path, error);
    }
    source_close(source);
    *source = source_in_memory(source->path, kiln_written(&all));
    return true;
}

// A clone made without Git LFS has one of these in place of each large file. See docs/spec.md in
// github.com/git-lfs/git-lfs.
static bool check_not_lfs_pointer(Job *job, const Source *source) {
    enum { SHORTEST = 120, LONGEST = 1024 };
    static const char first_line[] = "version https://git-lfs.github.com/spec/";
    char start[sizeof first_line - 1];
    if (source->size < SHORTEST || source->size > LONGEST)
        return true;
    return source_read(job, source, 0, start, sizeof start) &&
           (memcmp(start, first_line, sizeof start) != 0 ||
            job_fail(job, source->path,
                     "is a Git LFS pointer, not the file itself; install Git LFS and run "
                     "git lfs pull"));
}

bool source_open(Job *job, const char *path, Source *source) {
    OpenFile *file = ARENA_NEW(job->arena, OpenFile, 1);
    *file = (OpenFile){-1, job->host};
    arena_defer(job->arena, close_file, file);
    FileInfo info = {0};
    const int error = job->host->open(job, path, &file->handle, &info);
    if (strcmp(path, "-") != 0)
        job_depend(job, path, info);
    if (error)
        return fail_to_read(job, path, error);
    if (info.kind == FILE_DIRECTORY)
        return job_fail(job, path, "is a folder, where a file is needed");
    *source = (Source){.path = path, .size = info.size, .handle = &file->handle};
    return (info.kind == FILE_REGULAR || drain(job, source)) && check_not_lfs_pointer(job, source);
}

Source source_in_memory(const char *path, KilnBytes bytes) {
    return (Source){.path = path,
                    .size = bytes.size,
                    .memory = bytes.data ? bytes.data : (const uint8_t *)"",
                    .handle = NULL};
}

void source_close(const Source *source) {
    if (source->handle)
        close_file(source->handle);
}

bool source_read(Job *job, const Source *source, uint64_t offset, void *buffer, size_t size) {
    size_t count = offset <= source->size && size <= source->size - offset ? size : 0;
    if (count && source->memory) {
        memcpy(buffer, source->memory + offset, size);
    } else if (count && source->fetch) {
        if (!source->fetch(source->container, offset, buffer, size))
            return fail_to_read(job, source->path, EIO);
    } else if (count) {
        const int error = job->host->read(job, *source->handle, offset, buffer, size, &count);
        if (error)
            return fail_to_read(job, source->path, error);
    }
    return count == size ||
           job_fail(job, source->path, "is cut short: %zu bytes are needed at offset %" PRIu64,
                    size, offset);
}

bool source_bytes(Job *job, const Source *source, KilnBytes *bytes) {
    if (source->size > INPUT_LIMIT)
        return fail_too_large(job, source->path, INPUT_LIMIT);
    *bytes = (KilnBytes){source->memory, source->size};
    if (source->memory)
        return true;
    uint8_t *buffer = arena_resize(job->arena, NULL, source->size, 1);
    bytes->data = buffer;
    return source_read(job, source, 0, buffer, source->size);
}

bool input_bytes(Job *job, const char *path, KilnBytes *bytes) {
    Source source = {0};
    const bool read = source_open(job, path, &source) && source_bytes(job, &source, bytes);
    source_close(&source);
    return read;
}

static bool decode_utf16(Job *job, const char *path, KilnBytes *bytes) {
    *bytes = encoding_convert(job->arena, "UTF-8", "UTF-16", *bytes);
    return bytes->data || job_fail(job, path, "is damaged UTF-16; save it as UTF-8");
}

bool source_text(Job *job, const Source *source, char **text) {
    if (source->size > TEXT_LIMIT)
        return fail_too_large(job, source->path, TEXT_LIMIT);
    *text = arena_resize(job->arena, NULL, source->size + 1, 1);
    (*text)[source->size] = '\0';
    KilnBytes bytes = {(const uint8_t *)*text, source->size};
    if (!source_read(job, source, 0, *text, source->size))
        return false;
    if (kiln_has_text(bytes, 0, "\xEF\xBB\xBF"))
        bytes = kiln_slice(bytes, 3, bytes.size - 3);
    else if ((kiln_has_text(bytes, 0, "\xFF\xFE") || kiln_has_text(bytes, 0, "\xFE\xFF")) &&
             !decode_utf16(job, source->path, &bytes))
        return false;
    if (bytes.data != (const uint8_t *)*text)
        *text = text_from_bytes(job->arena, bytes);
    return strlen(*text) == bytes.size ||
           job_fail(job, source->path, "holds zero bytes, so it is not text; save it as UTF-8");
}

bool input_text(Job *job, const char *path, char **text) {
    Source source = {0};
    const bool read = source_open(job, path, &source) && source_text(job, &source, text);
    source_close(&source);
    return read;
}

FileInfo input_examine(Job *job, const char *path) {
    const FileInfo info = job->host->examine(job, path);
    job_depend(job, path, info);
    return info;
}

FileKind input_kind(Job *job, const char *path) {
    const FileInfo info = job->host->examine(job, path);
    job_depend_on_presence(job, path, info);
    return info.kind;
}

static int list_sorted(Job *job, const char *directory, Texts *names) {
    *names = (Texts){0};
    const int error = job->host->list(job, *directory ? directory : ".", names);
    LIST_SORT(names, text_compare);
    return error;
}

bool input_list(Job *job, const char *directory, Texts *names) {
    input_examine(job, *directory ? directory : ".");
    const int error = list_sorted(job, directory, names);
    return !error || fail_to_read(job, directory, error);
}

static KilnBytes lower_case_key(Arena *arena, const char *directory, const char *name) {
    return text_bytes(text_format(arena, "%s/%s", directory, text_lowered(arena, name)));
}

// Once for each folder: a project may name thousands of its files in the wrong case.
static void remember_listing(Job *job, const char *directory) {
    Arena *arena = job->arena;
    if (!map_add(arena, &job->listed_by_lower_case, lower_case_key(arena, directory, ""), 0))
        return;
    Texts names;
    list_sorted(job, directory, &names);
    for (size_t i = 0; i < names.count; i++) {
        map_add(arena, &job->listed_by_lower_case, lower_case_key(arena, directory, names.items[i]),
                job->listed.count);
        LIST_PUSH(arena, &job->listed, names.items[i]);
    }
}

// The entry of `directory` that is `name`, as written or else in another letter case.
static const char *find_entry(Job *job, const char *directory, const char *name) {
    const char *exact = path_join(job->arena, directory, name);
    if (job->host->examine(job, exact).kind != FILE_ABSENT) {
        // Outputs are named after it, and must be named alike where case does not count.
        const bool ask = job->host->stored_name && !text_in_list(name, ". ..");
        return ask ? path_join(job->arena, directory, job->host->stored_name(job->arena, exact))
                   : exact;
    }
    job_depend(job, exact, (FileInfo){0});
    remember_listing(job, directory);
    const size_t *index =
        map_find(&job->listed_by_lower_case, lower_case_key(job->arena, directory, name));
    return index ? path_join(job->arena, directory, job->listed.items[*index]) : NULL;
}

static const char *find_from(Job *job, const char *directory, char *rest) {
    const size_t root = path_root_length(rest);
    const char *found = root ? text_format(job->arena, "%.*s", (int)root, rest) : directory;
    // A server cannot be listed, and where there are drives and servers letter case does not count.
    if (root > 1)
        return input_kind(job, rest) != FILE_ABSENT ? rest : NULL;
    while (found && rest) {
        const char *part = text_cut(&rest, "/");
        found = *part ? find_entry(job, found, part) : found;
    }
    return found && *found && input_kind(job, found) != FILE_ABSENT ? found : NULL;
}

const char *input_find(Job *job, const char *directory, const char *written) {
    char *rest = path_normalise(job->arena, written);
    size_t up = 0;
    while (text_starts_with(rest + up, "../"))
        up += strlen("../");
    // In a folder that is a link, ".." first means what it would in a copy of that folder.
    const char *found = NULL;
    if (up) {
        const char *above = text_format(job->arena, "%.*s", (int)up, rest);
        found = find_from(job, path_normalise(job->arena, path_join(job->arena, directory, above)),
                          text_copy(job->arena, rest + up));
    }
    return found ? found : find_from(job, directory, rest);
}

const char *input_accent_hint(const char *written) {
    for (; *written; written++)
        if (*written & 0x80)
            return "; if it is there, its accents differ in case or encoding, so save this file as "
                   "UTF-8 or use a name without them";
    return "";
}

const char *input_find_below(Job *job, const char *directory, const char *name) {
    Texts entries;
    list_sorted(job, directory, &entries);
    const char *only = NULL;
    size_t count = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const char *folder = path_join(job->arena, directory, entries.items[i]);
        if (entries.items[i][0] == '.' || job->host->examine(job, folder).kind != FILE_DIRECTORY)
            continue;
        const char *found = find_entry(job, folder, name);
        if (found && input_kind(job, found) == FILE_REGULAR && !count++)
            only = found;
    }
    return count == 1 ? only : NULL;
}
