// A SEQ or a SEP: checked, described, exported, and played by the sequencer on the bank that
// follows it, or else on a sound one.
#include <string.h>

#include "converters/ps1/song/preview.h"
#include "tests/music/studio.h"
#include "tests/support/memory_job.h"

extern const Format sep_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Job *band;
    if (!band) {
        band = memory_job_new();
        run_seq(band, band_song(band->arena), band_font(band->arena), "");
    }
    exercise_format(&sep_format, (KilnBytes){data, size});

    const uint8_t *bank = memmem(data, size, "pBAV", 4);
    const SongPreview preview = {"song",
                                 "bank",
                                 {data, size},
                                 bank ? (KilnBytes){bank, size - (size_t)(bank - data)}
                                      : memory_job_output(band, "song.vab"),
                                 .song = size % 4 == 3,
                                 .pal = size % 2,
                                 .most_seconds = 0.5};
    Job *job = memory_job_new();
    preview_render(job, &preview, &(Sound){0});
    memory_job_free(job);
    return 0;
}
