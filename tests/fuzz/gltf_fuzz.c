// The glTF reader, and what may be asked of the model that it gives.
#include "converters/read/model/source_model.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    memory_job_add(job, "a.gltf", (KilnBytes){data, size});
    memory_job_add(job, "a.bin", (KilnBytes){data, size});
    SourceModel model;
    if (model_read(job, "a.gltf", UP_Y, &model)) {
        model_bounds(job->arena, &model);
        for (size_t i = 0; i < model.clips.count; i++)
            for (size_t j = 0; j < model.clips.items[i].channels.count; j++)
                channel_apply(&model.clips.items[i].channels.items[j], 0.4, &IDENTITY_TRS);
    }
    memory_job_free(job);
    return 0;
}
