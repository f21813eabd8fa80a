// kiln bitmap: images to GP2X and Nintendo 64 pixels.
#include "converters/base/tool.h"
#include "converters/common/art_options.h"
#include "converters/common/bitmap_convert.h"

static const Choice formats[] = {
    {"rgb565", KILN_BITMAP_RGB565}, {"pal8", KILN_BITMAP_PAL8}, {"rgba16", KILN_BITMAP_RGBA16},
    {"ci8", KILN_BITMAP_CI8},       {"ci4", KILN_BITMAP_CI4},   {0},
};

static const Option options[] = {
    {"format", OPTION_CHOICE, offsetof(BitmapSettings, format), .choices = formats,
     .help = "the first two are the GP2X's, the rest the N64's (default: rgb565)"},
    ART_OPTIONS(offsetof(BitmapSettings, art), IMAGE_SIDE_LIMIT),
    {0},
};

static bool run(Job *job, const Request *request, const void *settings) {
    const char **outputs = ARENA_NEW(job->arena, const char *, request->inputs.count);
    for (size_t i = 0; i < request->inputs.count; i++)
        outputs[i] = request_output(job->arena, request, i, "kbm");
    return bitmap_convert(job, &request->inputs, outputs, settings, request->effort,
                          request->measure);
}

const Tool bitmap_tool = {
    .name = "bitmap",
    .operands = "IN... -o OUT.kbm",
    .summary = "Converts an image to GP2X or Nintendo 64 pixels. Several inputs share one palette, "
               "and OUT is then a folder.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = options,
    .settings_size = sizeof(BitmapSettings),
    .run = run,
};
