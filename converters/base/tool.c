#include "converters/base/tool.h"

#include "converters/base/path.h"

void *tool_settings(Arena *arena, const Tool *tool) {
    return tool->defaults ? arena_copy(arena, tool->defaults, tool->settings_size)
                          : arena_alloc(arena, 1, tool->settings_size);
}

const char *request_output(Arena *arena, const Request *request, size_t input,
                           const char *extension) {
    if (request->outputs)
        return request->outputs[input];
    if (request->inputs.count == 1)
        return request->output;
    const char *name = path_name(request->inputs.items[input]);
    return path_join(arena, request->output, path_with_extension(arena, name, extension));
}
