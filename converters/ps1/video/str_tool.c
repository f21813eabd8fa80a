// kiln str: video to a film that the console streams from the disc, or a picture to a still.
#include "converters/base/path.h"
#include "converters/ps1/video/str_convert.h"
#include "formats/bs.h"

static const Choice rates[] = {{"37800", KILN_XA_HIGH_RATE}, {"18900", KILN_XA_LOW_RATE}, {0}};
static const Choice sectors[] = {
    {"2336", KILN_CD_MODE2_BYTES}, {"2352", KILN_CD_SECTOR_BYTES}, {0}};

static const Option options[] = {
    {"size", OPTION_PAIR, offsetof(StrSettings, size), "WxH",
     "scale to exactly this (default: the picture's shape, within 320x240)", 1, KILN_BS_WIDEST},
    {"fps", OPTION_NUMBER, offsetof(StrSettings, fps), "N", "frames a second (default: 15)", 1, 60},
    {"bs-version", OPTION_INTEGER, offsetof(StrSettings, version), "N",
     "3 is a little sharper; every player knows 2 (default: 2)", 2, 3},
    {"speed", OPTION_INTEGER, offsetof(StrSettings, speed), "N",
     "the drive speed that it will play at (default: 2)", 1, 2},
    {"frame-bytes", OPTION_INTEGER, offsetof(StrSettings, frame_bytes), "N",
     "the most that a frame or a still may take (default: all of its sectors)", 16, 1 << 20},
    {"sector", OPTION_CHOICE, offsetof(StrSettings, sector_bytes), .choices = sectors,
     .help = "bytes a sector (default: 2336, which disc builders take; FFmpeg needs 2352)"},
    {"audio", OPTION_FILE, offsetof(StrSettings, audio), "FILE",
     .help = "the sound (default: the video's own)"},
    {"silent", OPTION_FLAG, offsetof(StrSettings, silent),
     .help = "leave the sound out, and give its sectors to the picture"},
    {"rate", OPTION_CHOICE, offsetof(StrSettings, sound.rate), .choices = rates,
     .help = "the sound's sample rate (default: 37800)"},
    {"channels", OPTION_INTEGER, offsetof(StrSettings, sound.channels), "N",
     "1 for mono, 2 for stereo (default: as the source)", 1, 2},
    {"gain", OPTION_NUMBER, offsetof(StrSettings, sound.gain), "DB",
     "make it louder or, below 0, quieter (default: 0)", -SOUND_MAX_GAIN, SOUND_MAX_GAIN},
    {0},
};

static bool run(Job *job, const Request *request, const void *given) {
    const StrSettings *settings = given;
    if (settings->size[1] > KILN_BS_TALLEST)
        return job_misuse(job, "--size may be at most %dx%d", KILN_BS_WIDEST, KILN_BS_TALLEST);
    if (settings->silent && settings->audio)
        return job_misuse(job, "give --audio or --silent, not both");
    return path_has_extension(request->output, "bs") ? bs_convert(job, request, settings)
                                                     : str_convert(job, request, settings);
}

const Tool str_tool = {
    .name = "str",
    .operands = "IN... -o OUT.str|OUT.bs",
    .summary = "Encodes video, or numbered pictures, as an STR film with XA sound.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_THREADS | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(StrSettings),
    .defaults = &(const StrSettings)STR_DEFAULTS,
    .run = run,
};
