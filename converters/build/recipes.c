#include "converters/build/recipes.h"

#include <string.h>

#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/ps1/model/model.h"
#include "converters/read/sheet/sheet.h"
#include "converters/reduce/sound/load.h"

extern const Tool tim_tool, sheet_tool, tmd_tool, vag_tool, vab_tool, xa_tool, seq_tool, gs_tool,
    bitmap_tool, pcm_tool;

static bool copy(Job *job, const Request *request, const void *settings) {
    (void)settings;
    KilnBytes bytes;
    if (!input_bytes(job, request->inputs.items[0], &bytes))
        return false;
    const Output *output = output_bytes(job, request->output, bytes);
    return output && cJSON_AddTrueToObject(output->facts, "copied");
}

static const Tool copy_tool = {.name = "copy", .run = copy};

typedef struct {
    const char *path;
    bool recognised;
} Probe;

static bool probe_sheet(Job *job, void *context) {
    Probe *probe = context;
    SheetKind kind = SHEET_NONE;
    const bool read = sheet_recognise(job, probe->path, &kind);
    probe->recognised = kind != SHEET_NONE;
    return read;
}

static bool probe_instruments(Job *job, void *context) {
    enum { LARGEST_LIST = 4 << 20 };
    Probe *probe = context;
    char *text = NULL;
    // A file that is not even text is some other program's, and no error.
    if (input_examine(job, probe->path).size <= LARGEST_LIST && input_text(job, probe->path, &text))
        probe->recognised = strstr(text, "\"instruments\"");
    job->messages.count = 0;
    return true;
}

static bool is_sheet(Job *job, const char *path) {
    Probe probe = {path};
    return job_run_apart(job, path, probe_sheet, &probe) && probe.recognised;
}

static bool is_instrument_list(Job *job, const char *path) {
    Probe probe = {path};
    return job_run_apart(job, path, probe_instruments, &probe) && probe.recognised;
}

const Recipe recipes[RECIPE_COUNT] = {
    [RECIPE_IMAGE] = {"an image", IMAGE_EXTENSIONS,
                      .to = {{&tim_tool, "tim", "bpp"},
                             {&gs_tool, "gsp", "psm"},
                             {&bitmap_tool, "kbm"},
                             {&bitmap_tool, "kbm"}}},
    [RECIPE_TIM2] = {"a TIM2 texture", "tm2 tim2", .to[TARGET_PS2] = {&gs_tool, "gsp", "psm"}},
    [RECIPE_SOUND] = {"a sound", SOUND_EXTENSIONS,
                      .to = {{&vag_tool, "vag", "rate"},
                             {&vag_tool, "vag", "rate"},
                             {&pcm_tool, "kpc"},
                             {&pcm_tool, "kpc"}}},
    [RECIPE_MODEL] = {"a model", MODEL_EXTENSIONS, .gathers = true, .to = {{&tmd_tool, "tmd"}}},
    [RECIPE_SONG] = {"a song", "mid midi rmi smf", .to = {{&seq_tool, "seq", "budget"}}},
    [RECIPE_SHEET] = {"a sprite sheet, font or tile map",
                      "json xml fnt tmx",
                      is_sheet,
                      true,
                      {{&sheet_tool, "tim", "bpp"}}},
    [RECIPE_INSTRUMENTS] =
        {"an instrument list", "json", is_instrument_list, true, {{&vab_tool, "vab", "rate"}}},
    [RECIPE_EFFECTS_BANK] = {"part of a bank", .to = {{&vab_tool, "vab", "rate"}}},
    [RECIPE_STREAM] = {"an XA stream", .to = {{&xa_tool, "xa"}}},
    [RECIPE_COPY] = {"a file", .to = {{&copy_tool}, {&copy_tool}, {&copy_tool}, {&copy_tool}}},
};

const Recipe *recipe_for(Job *job, const char *path) {
    for (const Recipe *recipe = recipes; recipe < recipes + RECIPE_COUNT; recipe++)
        if (recipe->extensions && path_has_extension(path, recipe->extensions) &&
            (!recipe->recognise || recipe->recognise(job, path)))
            return recipe;
    return NULL;
}

const Tool *const *recipe_tools(Arena *arena) {
    const Tool **tools = arena_alloc(arena, RECIPE_COUNT * TARGET_COUNT + 1, sizeof(void *));
    for (size_t i = 0; i < RECIPE_COUNT * TARGET_COUNT; i++) {
        const Tool *tool = recipes[i / TARGET_COUNT].to[i % TARGET_COUNT].tool;
        const Tool **slot = tools;
        while (*slot && *slot != tool)
            slot++;
        *slot = tool;
    }
    return tools;
}

bool option_in_manifest(const Option *option) {
    // A build names and places its own outputs, and needs their headers to do so.
    return !option->command_line_only && !text_in_list(option->name, "at clut-at bank raw split");
}
