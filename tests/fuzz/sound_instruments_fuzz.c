// Instrument lists. Whatever is accepted must give a bank that passes its check.
#include <stdlib.h>

#include "converters/ps1/sound/vab_convert.h"
#include "converters/read/sound/wav.h"
#include "tests/support/memory_job.h"

extern const Format vab_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const int16_t samples[320] = {0, 9000, -9000, [200] = 500};
    Job *job = memory_job_new();
    const KilnBytes sound = wav_bytes(job->arena, &(Sound){samples, KILN_COUNT(samples), 1, 22050});
    memory_job_add(job, "a.wav", sound);
    memory_job_add(job, "b.wav", sound);
    memory_job_add(job, "list.json", (KilnBytes){data, size});
    if (vab_convert(job, &(Texts){(const char *[]){"list.json"}, 1}, "a.vab",
                    &(VabSettings){.budget = 2048}, EFFORT_FAST, false) &&
        count_findings(&vab_format, memory_job_output(job, "a.vab"), NULL))
        abort();
    memory_job_free(job);
    return 0;
}
