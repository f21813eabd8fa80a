// Finds the console files in a folder, by their names.
#ifndef KILN_COMMON_CONSOLE_FILES_H
#define KILN_COMMON_CONSOLE_FILES_H

#include "converters/base/job.h"

// Adds `path` itself, unless it is a folder. A folder with no console file below it is an error.
bool console_files_add(Job *job, const char *path, Texts *files);

#endif
