// Takes files that other programs have made into a build: each is checked, and handed on as it is.
#include "converters/base/format.h"
#include "converters/base/tool.h"
#include "converters/ps1/sound/vab_file.h"

// The linker gives a TIM new places, so it does not matter what is wrong with its own.
#define FAULTS_OF_PLACE "tim-outside-vram tim-clut-misaligned tim-clut-overlap"

// A warning is the artist's to see with `kiln check`. An error stops the build.
static bool check(Job *job, const Source *source) {
    const Format *format;
    Findings findings = findings_new(job->arena);
    if (!format_identify(job, source, &format) || !format_check(job, format, source, &findings))
        return false;
    const Texts waived = text_words(job->arena, FAULTS_OF_PLACE);
    findings_waive(&findings, &waived);
    for (size_t i = 0; i < findings.kept.count; i++)
        if (findings.kept.items[i].severity == KILN_ERROR)
            return job_fail(job, source->path,
                            "%s; mend it, or give it a rule with \"copy\" or \"skip\"",
                            findings.kept.items[i].text);
    return true;
}

// `settings` is the shape that the file is to have.
static bool hand_on(Job *job, const Request *request, const void *settings, KilnBytes bytes) {
    const Source source = source_in_memory(request->inputs.items[0], bytes);
    Output *output = check(job, &source) ? output_bytes(job, request->output, bytes) : NULL;
    if (output)
        output->shape = *(const AssetShape *)settings;
    return output;
}

static bool take_file(Job *job, const Request *request, const void *settings) {
    KilnBytes bytes;
    return input_bytes(job, request->inputs.items[0], &bytes) &&
           hand_on(job, request, settings, bytes);
}

static bool take_bank(Job *job, const Request *request, const void *settings) {
    Source source;
    KilnBytes bytes;
    bool half;
    if (!source_open(job, request->inputs.items[0], &source) ||
        !vab_gather(job, &source, NULL, &bytes, &half))
        return false;
    return half ? job_fail(job, source.path, "has no samples; put its .vb beside it")
                : hand_on(job, request, settings, bytes);
}

#define FINISHED_TOOL(tool, take, ...)                                                             \
    const Tool tool##_tool = {.name = #tool,                                                       \
                              .settings_size = sizeof(AssetShape),                                 \
                              .defaults = &(const AssetShape){.finished = true, __VA_ARGS__},      \
                              .run = (take)}

FINISHED_TOOL(finished_tim, take_file, .kind = KILN_ASSET_TIM);
FINISHED_TOOL(finished_vag, take_file, .kind = KILN_ASSET_SOUND);
FINISHED_TOOL(finished_vab, take_bank, .kind = KILN_ASSET_BANK);
FINISHED_TOOL(finished_seq, take_file, .kind = KILN_ASSET_SONG);
FINISHED_TOOL(finished_tmd, take_file, .kind = KILN_ASSET_MODEL);
FINISHED_TOOL(finished_stream, take_file, .streamed = true);
