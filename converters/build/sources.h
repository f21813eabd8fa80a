// The files of an art folder, and the patterns that pick among them.
#ifndef KILN_BUILD_SOURCES_H
#define KILN_BUILD_SOURCES_H

#include "converters/base/job.h"
#include "converters/base/numbers.h"

enum { SOURCE_LIMIT = 500000, FOLDER_DEPTH_LIMIT = 64 };

typedef struct {
    const char *name; // under the art folder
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

// Passes over hidden files, `output` and any other folder that Kiln built into, and links to
// folders that are listed anyway. `art` is "" or ends in '/'.
bool sources_walk(Job *job, const char *art, const char *output, SourceFiles *sources);

// `*`, `?` and `[...]` stay within a folder, `**` stands for any number of folders, and a folder's
// name for all that is under it. Letter case is ignored.
bool pattern_matches(const char *pattern, const char *name);

// Appends the indices of the sources that match.
void sources_match(Arena *arena, const SourceFiles *sources, const char *pattern, Numbers *matches);

// The pattern most like this one that would match something, or NULL.
const char *sources_nearest_pattern(Arena *arena, const SourceFiles *sources, const char *pattern);

#endif
