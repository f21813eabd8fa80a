// kiln-assimp, which the tools start to read FBX and COLLADA. See read/model/assimp_call.h.
#include <stdio.h>
#include <string.h>

#include "cli/os.h"
#include "converters/read/model/assimp/import.h"

static KilnBytes read_input(Arena *arena) {
    enum { CHUNK = 64 * 1024 };
    KilnWriter input = arena_writer(arena);
    int handle;
    FileInfo info;
    if (os_open("-", &handle, &info) == 0)
        for (size_t count = CHUNK; count == CHUNK; input.size -= CHUNK - count) {
            const uint64_t offset = input.size;
            os_read(handle, offset, kiln_write_space(&input, CHUNK), CHUNK, &count);
        }
    return kiln_written(&input);
}

// Gives NULL, or what is wrong.
static const char *answer(Arena *arena) {
    Transfer request = {.arena = arena, .reader = kiln_reader(read_input(arena))};
    AssimpCall call;
    transfer_call(&request, &call);
    if (request.reader.overrun)
        return "kiln-assimp is of another version than the rest of Kiln";
    os_limit_self(call.seconds);
    SourceModel model;
    const char *fault = import_model(arena, &call, &model);
    if (fault)
        return fault;
    KilnWriter output = arena_writer(arena);
    transfer_model(&(Transfer){.arena = arena, .writer = &output}, &model);
    return os_write(OS_STANDARD_OUTPUT, kiln_written(&output)) ? "its reply could not be written"
                                                               : NULL;
}

int main(int count, char **words) {
    if (count != 2 || strcmp(words[1], "-") != 0) {
        fputs("kiln-assimp reads models for Kiln's other tools; see `kiln tmd --help`\n", stderr);
        return 2;
    }
    static Arena arena; // all of it goes with the process
    static jmp_buf escape;
    arena.escape = &escape;
    os_start();
    if (setjmp(escape)) {
        fputs("it needs too much memory\n", stderr);
        return 1;
    }
    const char *fault = answer(&arena);
    if (fault)
        fprintf(stderr, "%s\n", fault);
    return fault != NULL;
}
