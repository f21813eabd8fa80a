// An RSD, a PLY and a MAT file with '|' between them, through to a TMD.
#include "converters/base/tool.h"
#include "converters/read/image/image.h"
#include "tests/support/memory_job.h"

extern const Tool tmd_tool;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const paths[] = {"a.rsd", "a.ply", "a.mat"};
    Job *job = memory_job_new();
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &(Image){2, 1, (Rgba[]){{255, 0, 0, 255}, {0, 0, 255, 128}}}, &png);
    memory_job_add(job, "a.png", kiln_written(&png));
    char *rest = text_from_bytes(job->arena, (KilnBytes){data, size});
    for (size_t i = 0; i < KILN_COUNT(paths) && rest; i++)
        memory_job_add(job, paths[i], text_bytes(text_cut(&rest, "|")));
    const char *path = paths[0];
    const Request request = {.inputs = {&path, 1}, .output = "a.tmd", .effort = EFFORT_FAST};
    tmd_tool.run(job, &request, tmd_tool.defaults);
    memory_job_free(job);
    return 0;
}
