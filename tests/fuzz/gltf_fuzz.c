// The glTF reader, through to a TMD and an actor.
#include "converters/base/tool.h"
#include "tests/support/memory_job.h"

extern const Tool tmd_tool, actor_tool;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Tool *const tools[] = {&tmd_tool, &actor_tool};
    for (size_t i = 0; i < KILN_COUNT(tools); i++) {
        Job *job = memory_job_new();
        const char *path = "a.gltf";
        memory_job_add(job, path, (KilnBytes){data, size});
        memory_job_add(job, "a.bin", (KilnBytes){data, size});
        const Request request = {.inputs = {&path, 1}, .output = "out", .effort = EFFORT_FAST};
        tools[i]->run(job, &request, tools[i]->defaults);
        memory_job_free(job);
    }
    return 0;
}
