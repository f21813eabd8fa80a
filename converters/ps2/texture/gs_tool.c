// kiln gs: an image to a PS2 texture packet.
#include "converters/ps2/texture/gs_convert.h"

static bool run(Job *job, const Request *request, const void *settings) {
    return gs_convert(job, request->inputs.items[0], request_output(job->arena, request, 0, "gsp"),
                      settings, request->effort, request->measure);
}

const Tool gs_tool = {
    .name = "gs",
    .operands = "IN -o OUT.gsp",
    .summary = "Converts an image, TIM2, sprite sheet, font or tile map to a PS2 texture packet, "
               "or to TIM2 if OUT ends in .tm2.",
    .traits = TOOL_WRITES | TOOL_EFFORT,
    .options = gs_options,
    .settings_size = sizeof(GsSettings),
    .defaults = &(const GsSettings)GS_DEFAULTS,
    .run = run,
    .successor = sheet_successor,
};
