// kiln tim: images to PlayStation textures.
#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/ps1/texture/image_options.h"
#include "converters/read/sheet/sheet.h"

// Sheets need libxml2, which takes longer to load than a small texture does to convert.
static const char *successor(const Request *request) {
    for (size_t i = 0; i < request->inputs.count; i++)
        if (path_has_extension(request->inputs.items[i], SHEET_EXTENSIONS))
            return "sheet";
    return NULL;
}

static bool run(Job *job, const Request *request, const void *settings) {
    const size_t count = request->inputs.count;
    TimSource *sources = ARENA_NEW(job->arena, TimSource, count);
    TimFile *files = ARENA_NEW(job->arena, TimFile, count);
    for (size_t i = 0; i < count; i++) {
        sources[i] = (TimSource){request->inputs.items[i], .expendable = true};
        if (!image_load(job, sources[i].name, &sources[i].image))
            return false;
    }
    if (!tim_convert(job, sources, count, settings, request->effort, request->measure, files))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!tim_output(job, request_output(job->arena, request, i, "tim"), &files[i], settings))
            return false;
    return true;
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
    .successor = successor,
};
