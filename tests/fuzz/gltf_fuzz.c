// The part of reading glTF that comes before Assimp.
#include "converters/ps1/model/gltf.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    RestatedGltf restated;
    gltf_restate(job, "a.gltf", (KilnBytes){data, size}, &restated);
    memory_job_free(job);
    return 0;
}
