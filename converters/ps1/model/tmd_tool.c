// kiln tmd: a model to a TMD and its TIMs.
#include "converters/base/tool.h"
#include "converters/ps1/model/convert.h"
#include "converters/ps1/model/model_options.h"

static bool run(Job *job, const Request *request, const void *given) {
    const TmdSettings *settings = given;
    return model_convert(job, request->inputs.items[0], request->output, &settings->model,
                         &settings->texture, request->effort, request->measure);
}

const Tool tmd_tool = {
    .name = "tmd",
    .operands = "IN -o OUT.tmd",
    .summary = "Turns an OBJ, glTF, COLLADA or FBX model into a TMD, with its TIMs beside it.",
    .traits = TOOL_WRITES | TOOL_EFFORT,
    .options = tmd_options,
    .settings_size = sizeof(TmdSettings),
    .defaults = &(const TmdSettings)TMD_DEFAULTS,
    .run = run,
};
