// The host that gives a job real files, threads and processes.
#ifndef KILN_CLI_DISK_HOST_H
#define KILN_CLI_DISK_HOST_H

#include "cli/overwrite.h"

// Has the job write each output under a temporary name beside its destination.
// One job at a time may be attached, because a signal has to find those names.
void disk_host_attach(Job *job);

// Call it before the first output is written.
void disk_host_name_outputs(Job *job, OutputNames names);

// Renames every output into place, unless that would lose a file (see overwrite.h).
bool disk_host_commit(Job *job);

// Removes whatever was written and not committed, folders included.
void disk_host_discard(Job *job);

#endif
