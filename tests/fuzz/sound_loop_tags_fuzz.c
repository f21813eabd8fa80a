// The comments of Ogg and FLAC files. However damaged, they are no reason to fail.
#include <stdlib.h>

#include "converters/read/sound/loop_tags.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    const Source source = source_in_memory("a", (KilnBytes){data, size});
    SoundLoop loop;
    if (!loop_tags_read(job, &source, 44100, 1000, &loop))
        abort();
    memory_job_free(job);
    return 0;
}
