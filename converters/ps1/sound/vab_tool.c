// kiln vab: sounds and instrument lists to a sound bank.
#include "converters/base/tool.h"
#include "converters/ps1/sound/sound_options.h"
#include "converters/ps1/sound/vab_convert.h"
#include "formats/vag.h"

static const Option options[] = {
    {"rate", OPTION_INTEGER, offsetof(VabSettings, sound.max_rate), "HZ",
     "lower every sample that is above this rate (default: 48000)", SOUND_MIN_RATE,
     4 * KILN_VAG_PS1_CLOCK},
    {"budget", OPTION_INTEGER, offsetof(VabSettings, budget), "BYTES",
     "the sound RAM that the bank may take (default: 520176, all of it)", KILN_ADPCM_DMA_BYTES,
     KILN_SAMPLE_RAM},
    SOUND_LOOP_OPTION(offsetof(VabSettings, sound)),
    SOUND_LEVEL_OPTIONS(offsetof(VabSettings, sound)),
    MATCH_OPTIONS(offsetof(VabSettings, match)),
    ARITHMETIC_OPTION(offsetof(VabSettings, arithmetic)),
    {0},
};

static bool run(Job *job, const Request *request, const void *settings) {
    return vab_convert(job, &request->inputs, request->output, settings, request->effort,
                       request->measure);
}

const Tool vab_tool = {
    .name = "vab",
    .operands = "IN... -o OUT.vab",
    .summary = "Makes a bank from sounds, a program each, or from a JSON instrument list. OUT.vh "
               "also writes OUT.vb.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(VabSettings),
    .defaults = &(const VabSettings){.budget = KILN_SAMPLE_RAM},
    .run = run,
};
