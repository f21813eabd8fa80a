// kiln pcm: a sound to plain 16-bit samples for the GP2X or the Nintendo 64.
#include "converters/base/tool.h"
#include "converters/common/pcm_convert.h"
#include "formats/pcm.h"

static const Choice orders[] = {{"little", false}, {"big", true}, {0}};

static const Option options[] = {
    {"endian", OPTION_CHOICE, offsetof(PcmSettings, big_endian), .choices = orders,
     .help = "little for the GP2X, big for the N64 (default: little)"},
    {"rate", OPTION_INTEGER, offsetof(PcmSettings, sound.rate), "HZ",
     "the sample rate (default: the source's, up to 48000)", KILN_PCM_MIN_RATE, KILN_PCM_MAX_RATE},
    {"channels", OPTION_INTEGER, offsetof(PcmSettings, sound.channels), "N",
     "1 or 2 (default: the source's, up to 2)", 1, 2},
    {"loop", OPTION_CUSTOM, offsetof(PcmSettings, sound.loop), "START[:END]|cue|none",
     .parse = sound_parse_loop, .help = "in the source's frames (default: the source's)"},
    {0},
};

static bool run(Job *job, const Request *request, const void *settings) {
    return pcm_convert(job, request->inputs.items[0], request_output(job->arena, request, 0, "kpc"),
                       settings, request->effort);
}

const Tool pcm_tool = {
    .name = "pcm",
    .operands = "IN -o OUT.kpc",
    .summary = "Converts a sound to 16-bit PCM for the GP2X or the Nintendo 64.",
    .traits = TOOL_WRITES | TOOL_EFFORT,
    .options = options,
    .settings_size = sizeof(PcmSettings),
    .defaults = &(const PcmSettings){.sound = {.max_rate = KILN_PCM_MAX_RATE, .max_channels = 2}},
    .run = run,
};
