// How a converter reads. Every file touched here becomes one of the job's dependencies, which is
// what depfiles and incremental builds rest on.
#ifndef KILN_BASE_INPUT_H
#define KILN_BASE_INPUT_H

#include "converters/base/job.h"

// Bytes to be read in any order: an open file, or memory. For what is too large to hold at once.
typedef struct {
    const char *path;
    uint64_t size;
    const uint8_t *memory; // all of it, or NULL for an open file
    int *handle;

    // Or a file inside another, such as on a disc. A failure is left in the container's job.
    bool (*fetch)(const void *container, uint64_t offset, void *buffer, size_t size);
    const void *container;
} Source;

// "-" is standard input. The file closes with the job, or earlier with source_close().
bool source_open(Job *job, const char *path, Source *source);
Source source_in_memory(const char *path, KilnBytes bytes);
void source_close(const Source *source);

// Exactly `size` bytes; fewer is an error that says the file is cut short.
bool source_read(Job *job, const Source *source, uint64_t offset, void *buffer, size_t size);

// The most that is read into memory in one piece.
#define INPUT_LIMIT (UINT64_C(1) << 30)

// All of a source, or all of a file. An empty one is not an error here.
bool source_bytes(Job *job, const Source *source, KilnBytes *bytes);
bool input_bytes(Job *job, const char *path, KilnBytes *bytes);

// The most that a text file may hold.
#define TEXT_LIMIT (UINT64_C(256) << 20)

// A text file as a string: without its byte order mark, and in UTF-8 if that mark says UTF-16.
// Line ends stay as they are. XML needs none of this: give libxml2 the bytes.
bool source_text(Job *job, const Source *source, char **text);
bool input_text(Job *job, const char *path, char **text);

FileInfo input_examine(Job *job, const char *path);

// This does not make the job depend on a file's bytes: a model only names its textures, so new
// pixels are no reason to read it again.
FileKind input_kind(Job *job, const char *path);

// The names in a folder, sorted by their bytes, without "." and "..".
bool input_list(Job *job, const char *directory, Texts *names);

// Finds a file that another file names. `written` counts from `directory`, and may use
// backslashes and the wrong letter case, as Windows allows. Gives NULL, with no error, if there
// is no such file.
const char *input_find(Job *job, const char *directory, const char *written);

// The end of a message about a name that input_find() did not find: "" unless it has accents.
const char *input_accent_hint(const char *written);

// The file of this name, in any letter case, if just one of `directory`'s folders holds one.
const char *input_find_below(Job *job, const char *directory, const char *name);

#endif
