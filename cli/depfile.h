// Depfiles: rules that tell GNU make or Ninja which files an output was made from.
#ifndef KILN_CLI_DEPFILE_H
#define KILN_CLI_DEPFILE_H

#include "converters/base/tool.h"

// Adds the request's depfile to the job's outputs. Its one target depends on all that the job read,
// and is the job's main output or, if the job has none, the depfile itself.
bool depfile_write(Job *job, const Request *request);

#endif
