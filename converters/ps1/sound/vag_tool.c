// kiln vag: sounds to SPU samples and streams.
#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/ps1/sound/adp_file.h"
#include "converters/ps1/sound/sound_options.h"
#include "converters/ps1/sound/vag_convert.h"
#include "formats/cd.h"
#include "formats/vag.h"

static const Option options[] = {
    {"rate", OPTION_INTEGER, offsetof(VagSettings, sound.rate), "HZ",
     "the sample rate (default: the source's, up to 48000)", SOUND_MIN_RATE,
     4 * KILN_VAG_PS1_CLOCK},
    SOUND_LOOP_OPTION(offsetof(VagSettings, sound)),
    SOUND_LEVEL_OPTIONS(offsetof(VagSettings, sound)),
    MATCH_OPTIONS(offsetof(VagSettings, match)),
    ARITHMETIC_OPTION(offsetof(VagSettings, arithmetic)),
    {"channels", OPTION_INTEGER, offsetof(VagSettings, sound.channels), "N",
     "more than 1 makes a stream (default: 1, or with --interleave the source's)", 1,
     KILN_VAG_MAX_CHANNELS},
    {"interleave", OPTION_INTEGER, offsetof(VagSettings, interleave), "BYTES",
     "make a VAGi stream, with chunks of this size a channel (default for one: 2048)",
     KILN_ADPCM_DMA_BYTES, 65536},
    {"raw", OPTION_FLAG, offsetof(VagSettings, raw), .help = "write no header"},
    {"no-lead", OPTION_FLAG, offsetof(VagSettings, no_lead),
     .help = "leave out the opening block of zeros"},
    {0},
};

static bool run(Job *job, const Request *request, const void *given) {
    const VagSettings *settings = given;
    if (settings->interleave % KILN_ADPCM_DMA_BYTES)
        return job_misuse(job, "--interleave must be a multiple of %d, which DMA moves at a time",
                          KILN_ADPCM_DMA_BYTES);
    for (size_t i = 0; i < request->inputs.count; i++) {
        const char *output = request_output(job->arena, request, i, settings->raw ? "spu" : "vag");
        if (!(path_has_extension(output, "adp") ? adp_convert : vag_convert)(
                job, request->inputs.items[i], output, settings, request->effort, request->measure))
            return false;
    }
    return true;
}

const Tool vag_tool = {
    .name = "vag",
    .operands = "IN... -o OUT.vag|OUT.adp",
    .summary = "Converts a sound to SPU ADPCM. With several inputs, OUT is a folder.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(VagSettings),
    .run = run,
};

// For a manifest's "as": "stream".
const Tool vag_stream_tool = {
    .name = "vag",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS,
    .options = options,
    .settings_size = sizeof(VagSettings),
    .defaults = &(const VagSettings){.interleave = KILN_CD_FORM1_BYTES},
    .run = run,
};
