// kiln sheet: sprite sheets, fonts and tile maps to TIM pages and a table. `kiln tim` hands such
// inputs over to it.
#include "converters/base/tool.h"
#include "converters/ps1/texture/image_options.h"
#include "converters/ps1/texture/sheet_tim.h"

static bool run(Job *job, const Request *request, const void *settings) {
    const size_t count = request->inputs.count;
    const char **outputs = ARENA_NEW(job->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        outputs[i] = request_output(job->arena, request, i, "tim");
    return sheets_to_tim(job, request->inputs.items, outputs, count, settings, request->effort,
                         request->measure);
}

const Tool sheet_tool = {
    .name = "sheet",
    .operands = "IN... -o OUT.tim",
    .summary = "Converts an Aseprite sheet, a BMFont or a Tiled map to TIM pages and a table.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = tim_options,
    .settings_size = sizeof(TimSettings),
    .defaults = &(const TimSettings)TIM_DEFAULTS,
    .run = run,
};
