// Choosing parts, clips and joints by their names.
#ifndef KILN_PS1_ACTOR_SELECTION_H
#define KILN_PS1_ACTOR_SELECTION_H

#include "converters/base/job.h"

// `patterns` are wildcards with commas between them, and the last that matches a name decides. One
// that starts with '!' leaves names out, and if the first does, the rest are in. NULL chooses all.
// A pattern that matches no name is an error, in which `what` is the kind of thing.
bool select_names(Job *job, const char *path, const char *what, const char *patterns,
                  const Texts *names, bool **chosen);

// The error for a name that is not among them.
bool fail_unknown_name(Job *job, const char *path, const char *what, const char *name,
                       const Texts *names);

// `name`, or if that is in `taken` then it with a number. It adds the result to `taken`.
const char *unique_among(Arena *arena, Map *taken, const char *name);

#endif
