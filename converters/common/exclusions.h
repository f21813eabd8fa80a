// What stays behind when a folder goes on a CD or a 64DD disk.
#ifndef KILN_COMMON_EXCLUSIONS_H
#define KILN_COMMON_EXCLUSIONS_H

#include "converters/base/job.h"

// Files that the command names for another purpose, such as the image that an earlier run wrote.
typedef LIST(FileInfo) Exclusions;

// `path` may be NULL, or not exist. It does not become a dependency.
void exclude_file(Job *job, Exclusions *exclusions, const char *path);

// Whether a folder's entry is among `exclusions`, which may be NULL, or is hidden, or is one that
// Windows leaves about.
bool is_excluded(const Exclusions *exclusions, const char *name, FileInfo info);

// However their paths are spelt.
bool is_same_file(FileInfo a, FileInfo b);

#endif
