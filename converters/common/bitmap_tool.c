// kiln bitmap: images to GP2X and Nintendo 64 pixels.
#include "converters/common/bitmap_convert.h"

static bool run(Job *job, const Request *request, const void *settings) {
    return images_convert(job, request, settings, &bitmap_back_end);
}

const Tool bitmap_tool = {
    .name = "bitmap",
    .operands = "IN... -o OUT.kbm",
    .summary = "Converts an image, sprite sheet, font or tile map to GP2X or Nintendo 64 pixels. "
               "Several inputs share one palette, and OUT is then a folder.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = bitmap_options,
    .settings_size = sizeof(BitmapSettings),
    .defaults = &(const BitmapSettings)BITMAP_DEFAULTS,
    .run = run,
    .successor = sheet_successor,
};
