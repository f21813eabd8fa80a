// WAV files and their loops as far as a VAG. Whatever is accepted must pass its check.
#include <stdlib.h>

#include "converters/ps1/sound/vag_convert.h"
#include "tests/support/memory_job.h"

extern const Format vag_format;

enum { AT_CODING = 20, PCM = 1, FLOAT = 3 };

// The other codecs are all libsndfile's own work.
static bool is_plain_wav(KilnBytes file) {
    return kiln_has_text(file, 0, "RIFF") && kiln_has_text(file, 8, "WAVEfmt ") &&
           kiln_has(file, AT_CODING, 8) &&
           (kiln_le16(file.data + AT_CODING) == PCM || kiln_le16(file.data + AT_CODING) == FLOAT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!is_plain_wav((KilnBytes){data, size}))
        return 0;
    const unsigned choices = data[size - 1];
    const VagSettings settings = {{.rate = choices & 1 ? 3001 : 0,
                                   .channels = choices & 2 ? 2 : 0,
                                   .normalize = choices & 4,
                                   .trim = choices & 8},
                                  choices & 16 ? KILN_ADPCM_FFMPEG : KILN_ADPCM_PS1,
                                  .interleave = choices & 32 ? 64 : 0,
                                  .no_lead = choices & 64};
    Job *job = memory_job_new();
    memory_job_add(job, "a.wav", (KilnBytes){data, size - 1});
    if (vag_convert(job, "a.wav", "a.vag", &settings, EFFORT_FAST, false) &&
        count_findings(&vag_format, memory_job_output(job, "a.vag"), NULL))
        abort();
    memory_job_free(job);
    return 0;
}
