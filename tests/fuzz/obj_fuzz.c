// OBJ and MTL, with the input as both, through to a TMD.
#include "converters/base/tool.h"
#include "converters/read/image/image.h"
#include "tests/support/memory_job.h"

extern const Tool tmd_tool;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &(Image){2, 1, (Rgba[]){{255, 0, 0, 255}, {0, 0, 255, 128}}}, &png);
    memory_job_add(job, "a.png", kiln_written(&png));
    memory_job_add(job, "crate.obj", (KilnBytes){data, size});
    memory_job_add(job, "crate.mtl", (KilnBytes){data, size});
    const char *path = "crate.obj";
    const Request request = {.inputs = {&path, 1}, .output = "crate.tmd", .effort = EFFORT_FAST};
    tmd_tool.run(job, &request, tmd_tool.defaults);
    memory_job_free(job);
    return 0;
}
