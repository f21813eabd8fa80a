// A bank on disk: one VAB, or its two halves as a .vh and a .vb of the same name.
#ifndef KILN_PS1_SOUND_VAB_FILE_H
#define KILN_PS1_SOUND_VAB_FILE_H

#include "converters/base/input.h"
#include "converters/base/output.h"
#include "formats/vab.h"

// A `path` that names either half writes both. Gives the output at `path`, or NULL on failure.
Output *vab_output(Job *job, const char *path, const KilnBank *bank);

// The whole bank if both halves can be found, the other at `with` unless that is NULL. Otherwise
// the file alone, with `half` set.
bool vab_gather(Job *job, const Source *source, const char *with, KilnBytes *bank, bool *half);

#endif
