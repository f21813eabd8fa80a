// The files that go with a model: its materials, textures and buffers.
#ifndef KILN_READ_MODEL_REFERENCED_FILE_H
#define KILN_READ_MODEL_REFERENCED_FILE_H

#include "converters/base/job.h"

// Finds a file that a model or a material file names, wherever the artist's machine had it.
// Gives NULL, with no error, if it is nowhere.
const char *find_referenced_file(Job *job, const char *named_in, const char *written);

// The error for a buffer that is nowhere.
static inline bool fail_without_data(Job *job, const char *model, const char *written) {
    return job_fail(job, model, "cannot find %s, which holds its data; put it beside the model",
                    written);
}

#endif
