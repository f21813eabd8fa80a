// `kiln NAME` runs the program kiln-NAME that sits beside it. Each of those links only the
// libraries it needs, because loading them all takes longer than converting a small texture.
#include <string.h>

#include "cli/home.h"
#include "cli/os.h"
#include "cli/run.h"
#include "converters/base/version.h"

extern const Tool tim_tool;

static const struct {
    const char *name;
    const char *summary;
} tools[] = {
    {"init", "start a PlayStation game from the demo"},
    {"build", "convert and place a whole art directory"},
    {"tim", "image, sprite sheet, font or tile map to PlayStation TIM"},
    {"sheet", "the same for a sprite sheet, font or tile map alone"},
    {"tmd", "model to PlayStation TMD, with its textures"},
    {"level", "scene to a PlayStation level, with light, visibility and collision"},
    {"actor", "rigged model to an animated PlayStation actor"},
    {"vag", "sound to PlayStation or PS2 VAG"},
    {"xa", "sounds to an interleaved XA stream"},
    {"vab", "sounds or an instrument list to a VAB bank"},
    {"seq", "MIDI to SEQ, with a bank from a SoundFont"},
    {"str", "video to a PlayStation STR film, or a picture to BS"},
    {"icon", "picture to the icon of a save on a memory card"},
    {"gs", "image to a PS2 texture packet"},
    {"bitmap", "image to GP2X or Nintendo 64 pixels"},
    {"pcm", "sound to GP2X or Nintendo 64 samples"},
    {"disc", "files to a PlayStation CD image"},
    {"dd", "files to a Nintendo 64DD disk image"},
    {"info", "say what a console file holds and costs"},
    {"check", "validate console files and disc images"},
    {"export", "console file back to PNG, WAV, OBJ, MIDI or a folder"},
};

enum { EXIT_WRONG_USAGE = 2 };

static int print(int handle, const char *text) {
    return os_write(handle, text_bytes(text)) != 0;
}

static int fail(Arena *arena, int status, const char *text) {
    print(OS_STANDARD_ERROR, text_format(arena, "kiln: error: %s\n", text));
    return status;
}

static const char *tool_list(Arena *arena, const char *row_format) {
    KilnWriter list = arena_writer(arena);
    for (size_t i = 0; i < KILN_COUNT(tools); i++)
        write_format(&list, row_format, tools[i].name, tools[i].summary);
    return written_text(&list);
}

static int print_usage(Arena *arena, int handle) {
    return print(handle, text_format(arena,
                                     "usage: kiln TOOL [options] FILE...\n\n%s\n"
                                     "A tool's options: kiln TOOL --help. The manual: man kiln\n",
                                     tool_list(arena, "  %-8s %s\n")));
}

static int print_home(Arena *arena) {
    const char *home = home_find(arena);
    return home ? print(OS_STANDARD_OUTPUT, text_format(arena, "%s\n", home))
                : fail(arena, 1, HOME_MISSING);
}

// Starting a second program takes longer than converting a small texture, so kiln has that tool
// within it. A large picture gains more from the huge pages that only a new program can ask for.
static bool is_small_texture(char *const *words) {
    enum { SMALL_FILE = 1 << 20 };
    bool small = strcmp(words[0], tim_tool.name) == 0;
    while (small && *++words)
        small = os_examine(*words).size < SMALL_FILE;
    return small;
}

static int start_tool(Arena *arena, char *const *words) {
    if (is_small_texture(words))
        return tool_run(&tim_tool, words[0], words + 1);
    const char *names[KILN_COUNT(tools)];
    for (size_t i = 0; i < KILN_COUNT(tools); i++) {
        names[i] = tools[i].name;
        if (strcmp(words[0], names[i]) == 0)
            return fail(arena, 1,
                        text_format(arena, "cannot run kiln-%s, which belongs beside kiln: %s",
                                    names[i], strerror(os_become_tool(names[i], words))));
    }
    return fail(arena, EXIT_WRONG_USAGE,
                text_format(arena, "there is no tool \"%s\"; did you mean \"%s\"?", words[0],
                            text_nearest(words[0], names, KILN_COUNT(names))));
}

static int run(Arena *arena, char *const *words) {
    if (!words[0]) {
        print_usage(arena, OS_STANDARD_ERROR);
        return EXIT_WRONG_USAGE;
    }
    if (strcmp(words[0], "--version") == 0)
        return print(OS_STANDARD_OUTPUT, "kiln " KILN_VERSION "\n");
    if (strcmp(words[0], "--home") == 0)
        return print_home(arena);
    if (strcmp(words[0], "--completions") == 0) // for the shells' completion scripts
        return print(OS_STANDARD_OUTPUT, tool_list(arena, "%s\t%s\n"));
    if (!text_in_list(words[0], "help --help -h"))
        return start_tool(arena, words);
    char help_flag[] = "--help";
    return words[1] ? start_tool(arena, (char *const[]){words[1], help_flag, NULL})
                    : print_usage(arena, OS_STANDARD_OUTPUT);
}

int main(int argc, char **argv) {
    Arena arena = {0};
    const int status = run(&arena, os_arguments(&arena, argv) + (argc > 0));
    arena_free(&arena);
    return status;
}
