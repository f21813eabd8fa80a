// kiln xa: sounds to a stream that the CD drive plays by itself.
#include "converters/base/tool.h"
#include "converters/ps1/sound/sound_options.h"
#include "converters/ps1/sound/xa_convert.h"

static const Choice rates[] = {{"37800", KILN_XA_HIGH_RATE}, {"18900", KILN_XA_LOW_RATE}, {0}};
static const Choice depths[] = {{"4", 4}, {"8", 8}, {0}};
static const Choice sectors[] = {
    {"2336", KILN_CD_MODE2_BYTES}, {"2352", KILN_CD_SECTOR_BYTES}, {0}};

static const Option options[] = {
    {"rate", OPTION_CHOICE, offsetof(XaSettings, sound.rate), .choices = rates,
     .help = "the sample rate (default: 37800)"},
    {"channels", OPTION_INTEGER, offsetof(XaSettings, sound.channels), "N",
     "1 for mono, 2 for stereo (default: stereo if any input is)", 1, 2},
    {"bits", OPTION_CHOICE, offsetof(XaSettings, bits), .choices = depths,
     .help = "bits a sample (default: 4)"},
    {"sector", OPTION_CHOICE, offsetof(XaSettings, sector_bytes), .choices = sectors,
     .help = "bytes a sector (default: 2336, which disc builders take)"},
    {"speed", OPTION_INTEGER, offsetof(XaSettings, speed), "N",
     "the drive speed that it will play at (default: 2)", 1, 2},
    {"file", OPTION_INTEGER, offsetof(XaSettings, file), "N",
     "the file number in each sector (default: 1)", 0, 255},
    {"first-channel", OPTION_INTEGER, offsetof(XaSettings, channel), "N",
     "the first input's channel number (default: 0)", 0, KILN_XA_CHANNELS - 1},
    {"no-fill", OPTION_FLAG, offsetof(XaSettings, no_fill),
     .help = "leave the gaps out, for another program to interleave"},
    SOUND_LEVEL_OPTIONS(offsetof(XaSettings, sound)),
    ARITHMETIC_OPTION(offsetof(XaSettings, arithmetic)),
    {0},
};

static bool run(Job *job, const Request *request, const void *settings) {
    return xa_convert(job, &request->inputs, request->output, settings, request->effort,
                      request->measure);
}

const Tool xa_tool = {
    .name = "xa",
    .operands = "IN... -o OUT.xa",
    .summary = "Interleaves sounds as the channels of an XA stream.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(XaSettings),
    .defaults = &(const XaSettings)XA_DEFAULTS,
    .run = run,
};
