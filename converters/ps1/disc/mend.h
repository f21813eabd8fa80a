// New checksums for an image whose bytes someone has patched.
#ifndef KILN_PS1_DISC_MEND_H
#define KILN_PS1_DISC_MEND_H

#include "converters/base/job.h"

// With NULL for `output` the image's own files are replaced. Otherwise the file that holds its data
// goes there, with a cue sheet at `cue` or, if that is NULL, beside it.
bool disc_mend(Job *job, const char *input, const char *output, const char *cue);

#endif
