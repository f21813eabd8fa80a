// 64DD layouts, as far as a disk that is laid out.
#include "converters/n64dd/disk/build.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    memory_job_add(job, "disk/layout.xml", (KilnBytes){data, size});
    memory_job_add(job, "disk/a", text_bytes("contents"));
    memory_job_add(job, "disk/d/b", text_bytes("more"));
    DdPlan plan = {"disk/layout.xml", DD_ANY};
    DdDisk *disk;
    KilnDdDirectory directory;
    // A directory that Kiln writes is one that it reads.
    if (dd_read_layout(job, plan.path, NULL, &plan) && dd_build(job, &plan, &disk) &&
        !dd_open_directory(job, disk, &directory))
        __builtin_trap();
    memory_job_free(job);
    return 0;
}
