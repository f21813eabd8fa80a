// kiln export: a console file back to something that ordinary programs open.
#include <string.h>

#include "cli/os.h"
#include "converters/base/format.h"
#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/ps1/sound/sound_options.h"

enum { NO_INDEX = -1 };

static const Option options[] = {
    {"index", OPTION_INTEGER, offsetof(ExportSettings, index), "N",
     "which palette, song, channel, sample or picture, from 0", 0, 65535},
    {"level", OPTION_INTEGER, offsetof(ExportSettings, level), "N",
     "which mipmap level, or level of detail (default: 0)", 0, 7},
    {"clip", OPTION_TEXT, offsetof(ExportSettings, clip), "NAME",
     .help = "pose an actor with this clip (default: at rest)"},
    {"time", OPTION_NUMBER, offsetof(ExportSettings, seconds), "SECONDS",
     "how far into the clip (default: 0)", 0, 3600},
    {"with", OPTION_FILE, offsetof(ExportSettings, with), "FILE",
     .help = "a song's bank, a palette or a model's TIM folder (default: found beside it)"},
    {"pal", OPTION_FLAG, offsetof(ExportSettings, pal),
     .help = "play a song at 50 frames a second, not 60"},
    {"heard", OPTION_FLAG, offsetof(ExportSettings, heard),
     .help = "play a sample as it leaves the SPU, and not as it is stored"},
    ARITHMETIC_OPTION(offsetof(ExportSettings, arithmetic)),
    {0},
};

static bool run(Job *job, const Request *request, const void *given) {
    ExportSettings settings = *(const ExportSettings *)given;
    settings.output = request->output;
    settings.index_given = settings.index != NO_INDEX;
    settings.index = KILN_MAX(settings.index, 0);

    Source source;
    const Format *format;
    if (!source_open(job, request->inputs.items[0], &source) ||
        !format_identify(job, &source, &format))
        return false;
    if (!format->export)
        return job_fail(job, source.path, "is %s, which has nothing to export", format->name);
    const char *extensions = format->export_extensions;
    if (extensions && strcmp(settings.output, "-") != 0 && *path_extension(settings.output) &&
        !path_has_extension(settings.output, extensions))
        return job_misuse(job, "%s cannot be exported as .%s; end the output's name in one of: %s",
                          format->name, path_extension(settings.output), extensions);
    if (!extensions && path_has_extension(settings.output, "png wav obj mid midi"))
        return job_misuse(job, "%s is exported to a folder; then export the files in that",
                          format->name);
    // A name in an image or an archive may meet a link that the folder holds already.
    if (strcmp(settings.output, "-") != 0 && os_examine(settings.output).kind == FILE_DIRECTORY)
        job->fence = os_real_path(job->arena, settings.output);
    const bool exported = format->export(job, &source, &settings);
    job->fence = NULL;
    return exported;
}

const Tool export_tool = {
    .name = "export",
    .operands = "FILE -o OUT",
    .summary = "Turns a console file into PNG, WAV, OBJ, MIDI or a folder, by OUT's extension.",
    .traits = TOOL_WRITES | TOOL_THREADS | TOOL_EXPORTS,
    .options = options,
    .settings_size = sizeof(ExportSettings),
    .defaults = &(const ExportSettings){.index = NO_INDEX},
    .run = run,
};
