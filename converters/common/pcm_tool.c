// kiln pcm: a sound to plain 16-bit samples for the GP2X or the Nintendo 64.
#include "converters/base/output.h"
#include "converters/base/tool.h"
#include "converters/common/pcm_inspect.h"
#include "converters/reduce/sound/load.h"

typedef struct {
    SoundSettings sound;
    int big_endian;
} PcmSettings;

static const Choice orders[] = {{"little", false}, {"big", true}, {0}};

static const Option options[] = {
    {"endian", OPTION_CHOICE, offsetof(PcmSettings, big_endian), .choices = orders,
     .help = "little for the GP2X, big for the N64 (default: little)"},
    {"rate", OPTION_INTEGER, offsetof(PcmSettings, sound.rate), "HZ",
     "the sample rate (default: the source's, up to 48000)", KILN_PCM_MIN_RATE, KILN_PCM_MAX_RATE},
    {"channels", OPTION_INTEGER, offsetof(PcmSettings, sound.channels), "N",
     "1 or 2 (default: the source's, up to 2)", 1, 2},
    {"loop", OPTION_CUSTOM, offsetof(PcmSettings, sound.loop), "START[:END]",
     .parse = sound_parse_loop, .help = "in the source's frames, or none (default: the source's)"},
    {0},
};

static bool run(Job *job, const Request *request, const void *given) {
    const PcmSettings *settings = given;
    const char *input = request->inputs.items[0];
    Sound sound;
    if (!sound_load(job, input, &settings->sound, &sound))
        return false;
    const KilnPcm pcm = {sound.rate,
                         sound.channels,
                         (uint32_t)sound.frames,
                         (uint32_t)sound.loop.start,
                         (uint32_t)sound.loop.end,
                         settings->big_endian};
    KilnWriter writer = arena_writer(job->arena);
    kiln_pcm_write(&writer, &pcm, sound.samples);
    const Output *output = output_asset(job, request_output(job->arena, request, 0, "kpc"),
                                        KILN_ASSET_PCM, kiln_written(&writer));
    if (output)
        pcm_add_facts(output->facts, &pcm);
    return output != NULL;
}

const Tool pcm_tool = {
    .name = "pcm",
    .operands = "IN -o OUT.kpc",
    .summary = "Converts a sound to 16-bit PCM for the GP2X or the Nintendo 64.",
    .traits = TOOL_WRITES,
    .options = options,
    .settings_size = sizeof(PcmSettings),
    .defaults = &(const PcmSettings){.sound = {.max_rate = KILN_PCM_MAX_RATE, .max_channels = 2}},
    .run = run,
};
