// How a converter hands over what it made. No output takes its place until the whole job has
// succeeded, and the folders that it needs are made on the way.
#ifndef KILN_BASE_OUTPUT_H
#define KILN_BASE_OUTPUT_H

#include <cjson/cJSON.h>

#include "converters/base/job.h"
#include "converters/base/shape.h"

struct Output {
    const char *path; // "-" is standard output
    uint64_t size;
    cJSON *facts;     // an object for what was chosen and what it costs; --json prints it
    AssetShape shape; // for the linker
    AssetQuality quality;
    bool closed;
    KilnWriter kept; // its bytes, under a host that does not write
    void *host_state;
};

// A whole file. `bytes` need not outlive the call. Gives NULL on failure.
Output *output_bytes(Job *job, const char *path, KilnBytes bytes);

// The same for a file that can be in a scene.
Output *output_asset(Job *job, const char *path, KilnAssetKind kind, KilnBytes bytes);

// A file too large to hold at once. Closing is only needed to keep few files open.
Output *output_open(Job *job, const char *path);
bool output_write(Job *job, Output *output, KilnBytes bytes);
bool output_zeros(Job *job, Output *output, size_t count); // may leave a hole on the disk
bool output_close(Job *job, Output *output);

// Hands over an output that was made, and perhaps patched, under the job's `holds_outputs`.
bool output_release(Job *job, Output *output);

// A folder that is to exist even if no output goes into it.
bool output_directory(Job *job, const char *path);

#endif
