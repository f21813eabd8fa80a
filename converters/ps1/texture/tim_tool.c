// kiln tim: images to PlayStation textures.
#include "converters/ps1/texture/tim_back_end.h"
#include "converters/ps1/texture/tim_options.h"

static bool run(Job *job, const Request *request, const void *settings) {
    return images_convert(job, request, settings, &tim_back_end);
}

const Tool tim_tool = {
    .name = "tim",
    .operands = "IN... -o OUT.tim",
    .summary = "Converts an image, sprite sheet, font or tile map to PlayStation TIM. Several "
               "inputs share one palette, and OUT is then a folder.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = tim_options,
    .settings_size = sizeof(TimSettings),
    .defaults = &(const TimSettings)TIM_DEFAULTS,
    .run = run,
    .successor = sheet_successor,
};
