// TIM2 files. Whatever converts must give a packet that passes the check.
#include <stdlib.h>

#include "converters/ps2/texture/gs_convert.h"
#include "converters/ps2/texture/gs_inspect.h"
#include "converters/ps2/texture/tim2_image.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const KilnBytes file = {data, size};
    if (!tim2_format.recognise(file, size))
        return 0;
    exercise_format(&tim2_format, file);
    Job *job = memory_job_new();
    memory_job_add(job, "a.tm2", file);
    GsSettings settings = GS_DEFAULTS;
    settings.swizzle = size & 1;
    settings.mipmaps = size & 2;
    if (gs_convert(job, "a.tm2", "a.gsp", &settings, EFFORT_FAST, false) &&
        count_findings(&gs_packet_format, memory_job_output(job, "a.gsp"), NULL))
        abort();
    memory_job_free(job);
    return 0;
}
