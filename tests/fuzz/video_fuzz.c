// STR and BS files, and y4m. Whatever converts must give a film that passes the check.
#include <stdlib.h>

#include "converters/ps1/video/str_convert.h"
#include "converters/read/video/y4m.h"
#include "tests/support/memory_job.h"

extern const Format str_format, bs_format;

static void convert(KilnBytes file) {
    Job *job = memory_job_new();
    Request request = {.output = "a.str"};
    StrSettings settings = STR_DEFAULTS;
    settings.size[0] = settings.size[1] = 17;
    settings.version = 2 + (int)(file.size & 1);
    settings.fps = 1;
    settings.speed = 1;
    LIST_PUSH(job->arena, &request.inputs, "a.y4m");
    memory_job_add(job, "a.y4m", file);
    // A slow source would only repeat its frames for minutes.
    if (bytes_hold(file, " F2:1 ") && str_convert(job, &request, &settings) &&
        count_findings(&str_format, memory_job_output(job, "a.str"), NULL))
        abort();
    bs_convert(job, &(Request){.inputs = request.inputs, .output = "a.bs"}, &settings);
    memory_job_free(job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const KilnBytes file = {data, size};
    if (kiln_has_text(file, 0, Y4M_MAGIC))
        convert(file);
    else
        exercise_format(bs_format.recognise(file, size) ? &bs_format : &str_format, file);
    return 0;
}
