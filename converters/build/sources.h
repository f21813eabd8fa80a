// The files of the art folders, and the patterns that pick among them.
#ifndef KILN_BUILD_SOURCES_H
#define KILN_BUILD_SOURCES_H

#include "converters/base/job.h"
#include "converters/base/numbers.h"

enum { SOURCE_LIMIT = 500000, FOLDER_LIMIT = 50000, FOLDER_DEPTH_LIMIT = 64 };

typedef struct {
    const char *path;      // "" or ends in '/'
    const char *real;      // see real_folder()
    const char *in_output; // the same, counted from the output folder, if it lies inside
} ArtFolder;

typedef LIST(ArtFolder) ArtFolders;

typedef struct {
    const char *name; // under its art folder
    const char *path;
    FileInfo info;
    Numbers rules;                            // that match it, in order
    const struct Recipe *recipe;              // NULL if it is passed over
    LIST(const struct Recipe *) converted_by; // the recipes whose options reach it
    bool left_out;                            // by "skip", or for want of a format on this target
    bool claimed; // by a model, a sheet or a bank, so not converted alone
} SourceFile;

// Sorted by name, letter case aside.
typedef LIST(SourceFile) SourceFiles;

// --- walk.c

// With every link followed, and ending in '/'.
const char *real_folder(const Job *job, const char *path);

// Passes over hidden files, `output` and any other folder that Kiln built into, and links that lead
// round in a loop.
bool sources_walk(Job *job, const ArtFolders *arts, const char *output, SourceFiles *sources);

// The source that `path` names, or NULL. A link to a file is a source of its own.
SourceFile *sources_find(Job *job, const ArtFolders *arts, const SourceFiles *sources,
                         const char *path);

// One spelling for all the paths that lead to one entry of one folder.
const char *sources_true_name(const Job *job, const char *path);

// --- patterns.c

// The index of the first source that does not sort before the first `length` bytes of `name`.
size_t sources_first_from(const SourceFiles *sources, const char *name, size_t length);

// `*`, `?` and `[...]` stay within a folder, `**` stands for any number of folders, and a folder's
// name for all that is under it. Letter case is ignored.
bool pattern_matches(const char *pattern, const char *name);

// Appends the indices of the sources that match.
void sources_match(Arena *arena, const SourceFiles *sources, const char *pattern, Numbers *matches);

// The pattern most like this one that would match something, or NULL.
const char *sources_nearest_pattern(Arena *arena, const SourceFiles *sources, const char *pattern);

#endif
