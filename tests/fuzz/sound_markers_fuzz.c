// The markers of any sound file, which are no reason to fail however damaged, MP3 frames and Ogg
// pages.
#include <stdlib.h>

#include "converters/read/sound/markers.h"
#include "converters/read/sound/mp3.h"
#include "converters/read/sound/ogg.h"
#include "tests/support/memory_job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job *job = memory_job_new();
    const Source source = source_in_memory("a", (KilnBytes){data, size});
    SoundMarkers markers;
    mp3_find_streams(job, &source, &(Mp3Streams){0});
    if (!sound_markers_read(job, &source, 44100, 1000, &markers) ||
        !ogg_is_chained(job, &source, &(bool){0}))
        abort();
    memory_job_free(job);
    return 0;
}
