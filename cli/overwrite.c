#include "cli/overwrite.h"

#include <stdalign.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "cli/os.h"
#include "converters/base/output.h"
#include "converters/base/path.h"

enum { PIECE_BYTES = 16 * 1024 };

OutputNames output_names(Arena *arena, const Tool *tool, const Request *request,
                         const void *settings) {
    OutputNames names = {.output = request->output, .are_sources = tool->traits & TOOL_EXPORTS};
    if (request->depfile)
        LIST_PUSH(arena, &names.option_files, request->depfile);
    for (const Option *option = tool->options; option && option->name; option++) {
        const char *const *value = (const void *)((const char *)settings + option->field);
        if (option->kind == OPTION_FILE && *value)
            LIST_PUSH(arena, &names.option_files, *value);
    }
    return names;
}

bool is_named_output(const Job *job, const OutputNames *names, const char *path) {
    return job->may_replace_others || (names->output && strcmp(names->output, path) == 0);
}

// --- Signatures

struct Signer {
    XXH3_state_t state;
};

Signer *signer_new(Arena *arena) {
    uint8_t *room = arena_alloc(arena, 1, sizeof(Signer) + alignof(Signer));
    Signer *signer = (Signer *)(room + (0 - (uintptr_t)room) % alignof(Signer));
    XXH3_64bits_reset(&signer->state);
    return signer;
}

void signer_add(Signer *signer, KilnBytes bytes) {
    static const uint8_t zeros[PIECE_BYTES];
    if (bytes.data)
        XXH3_64bits_update(&signer->state, bytes.data, bytes.size);
    for (size_t done = 0; !bytes.data && done < bytes.size; done += sizeof zeros)
        XXH3_64bits_update(&signer->state, zeros, KILN_MIN(bytes.size - done, sizeof zeros));
}

uint64_t signer_finish(const Signer *signer) {
    return XXH3_64bits_digest(&signer->state);
}

// Gives how many bytes there were, up to `size`.
static size_t read_start(const char *path, void *buffer, size_t size) {
    int handle;
    FileInfo info;
    size_t count = 0;
    if (os_open(path, &handle, &info))
        return 0;
    os_read(handle, 0, buffer, size, &count);
    os_close(handle);
    return count;
}

// Whether the file's bytes are those that one of the two signatures stands for.
static bool holds_either(const char *path, uint64_t first, uint64_t second) {
    Signer signer;
    XXH3_64bits_reset(&signer.state);
    int handle;
    FileInfo info;
    if (os_open(path, &handle, &info))
        return false;
    uint8_t piece[PIECE_BYTES];
    size_t count = sizeof piece;
    for (uint64_t at = 0; count == sizeof piece; at += count) {
        os_read(handle, at, piece, sizeof piece, &count);
        signer_add(&signer, (KilnBytes){piece, count});
    }
    os_close(handle);
    const uint64_t actual = signer_finish(&signer);
    return actual == first || actual == second;
}

// --- Files with no signature: from a copy, a file system that keeps none, or Kiln 0.1

static bool is_same_format(const char *path, const char *other) {
    uint8_t magic[4] = {0}, other_magic[4] = {0};
    return read_start(path, magic, sizeof magic) == read_start(other, other_magic, sizeof magic) &&
           memcmp(magic, other_magic, sizeof magic) == 0;
}

// Whether it and the job's main output look like the outputs of one earlier run.
static bool came_with_main_output(const Job *job, size_t index, FileInfo info) {
    const int64_t slack_ns = INT64_C(5000000000);
    const size_t main_index = index == 0;
    if (main_index >= job->outputs.count)
        return false;
    const char *path = job->outputs.items[main_index]->path;
    const FileInfo main_info = os_examine(path);
    return main_info.kind == FILE_REGULAR && os_signature(path) == NO_SIGNATURE &&
           info.modified_ns <= main_info.modified_ns + slack_ns &&
           main_info.modified_ns <= info.modified_ns + slack_ns;
}

static bool is_option_file(const OutputNames *names, const char *path) {
    for (size_t i = 0; i < names->option_files.count; i++)
        if (strcmp(names->option_files.items[i], path) == 0)
            return true;
    return false;
}

// An option's value names an output too, but `--junit *.tim` takes the first input for one.
static bool check_option_file(Job *job, const char *path, const char *made) {
    return path_has_extension(path, "cue d dep h log lst txt") || is_same_format(path, made) ||
           job_fail(job, path,
                    "is another kind of file, and would be lost; is an option's own file name "
                    "missing before it?");
}

bool overwrite_check(Job *job, const OutputNames *names, size_t index, const char *made,
                     uint64_t signature) {
    const char *path = job->outputs.items[index]->path;
    const FileInfo info = os_examine(path);
    if (info.kind != FILE_REGULAR || !info.size || is_named_output(job, names, path))
        return true;
    if (is_option_file(names, path))
        return check_option_file(job, path, made);
    const uint64_t old_signature = os_signature(path);
    if (holds_either(path, old_signature, signature))
        return true;
    if (old_signature == NO_SIGNATURE && !names->are_sources &&
        came_with_main_output(job, index, info) && is_same_format(path, made))
        return true;
    return job_fail(
        job, path,
        "would be lost, and is not a file that this command wrote, or has been edited; move "
        "or delete it, or name another output");
}
