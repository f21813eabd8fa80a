// kiln sheet: sprite sheets, fonts and tile maps to pages and a table. `kiln tim`, `kiln gs` and
// `kiln bitmap` hand such inputs over to this program, which has a tool for each of them.
#include "converters/common/bitmap_convert.h"
#include "converters/ps1/texture/tim_back_end.h"
#include "converters/ps1/texture/tim_options.h"
#include "converters/ps2/texture/gs_convert.h"

static bool run_tim(Job *job, const Request *request, const void *settings) {
    return sheets_convert(job, request, settings, &tim_back_end);
}

static bool run_gs(Job *job, const Request *request, const void *settings) {
    return sheets_convert(job, request, settings, &gs_back_end);
}

static bool run_bitmap(Job *job, const Request *request, const void *settings) {
    return sheets_convert(job, request, settings, &bitmap_back_end);
}

const Tool gs_sheet_tool = {
    .name = "gs",
    .operands = "IN -o OUT.gsp",
    .traits = TOOL_WRITES | TOOL_EFFORT,
    .options = gs_options,
    .settings_size = sizeof(GsSettings),
    .defaults = &(const GsSettings)GS_DEFAULTS,
    .run = run_gs,
};

const Tool bitmap_sheet_tool = {
    .name = "bitmap",
    .operands = "IN... -o OUT.kbm",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = bitmap_options,
    .settings_size = sizeof(BitmapSettings),
    .defaults = &(const BitmapSettings)BITMAP_DEFAULTS,
    .run = run_bitmap,
};

const Tool sheet_tool = {
    .name = "sheet",
    .operands = "IN... -o OUT.tim",
    .summary = "Converts a sprite sheet, a font or a Tiled map to TIM pages and a table.",
    .traits = TOOL_WRITES | TOOL_EFFORT | TOOL_MANY_INPUTS,
    .options = tim_options,
    .settings_size = sizeof(TimSettings),
    .defaults = &(const TimSettings)TIM_DEFAULTS,
    .run = run_tim,
    .stand_ins = (const Tool *const[]){&gs_sheet_tool, &bitmap_sheet_tool, NULL},
};
