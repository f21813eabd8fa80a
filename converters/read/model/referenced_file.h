// The files that go with a model: its materials, textures and buffers.
#ifndef KILN_READ_MODEL_REFERENCED_FILE_H
#define KILN_READ_MODEL_REFERENCED_FILE_H

#include "converters/base/job.h"

// Finds a file that a model or a material file names, wherever the artist's machine had it.
// Gives NULL, with no error, if it is nowhere.
const char *find_referenced_file(Job *job, const char *named_in, const char *written);

#endif
