// Everything that reads a TMD. The preview is drawn small, to keep each run short.
#include "converters/ps1/model/preview.h"
#include "tests/support/memory_job.h"

extern const Format tmd_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Format without_preview = tmd_format;
    without_preview.export_extensions = "obj";
    exercise_format(&without_preview, (KilnBytes){data, size});

    // The second half may be taken for a TIM.
    Job *job = memory_job_new();
    model_preview(job->arena, (KilnBytes){data, size},
                  &(KilnBytes){data + size / 2, size - size / 2}, 1, 16);
    memory_job_free(job);
    return 0;
}
