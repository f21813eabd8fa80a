// `kiln NAME` runs the program kiln-NAME that sits beside it. Each of those links only the
// libraries it needs, because loading them all takes longer than converting a small texture.
#include <stdio.h>
#include <string.h>

#include "cli/home.h"
#include "cli/os.h"
#include "converters/base/version.h"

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
    {"vag", "sound to PlayStation or PS2 VAG"},
    {"xa", "sounds to an interleaved XA stream"},
    {"vab", "sounds or an instrument list to a VAB bank"},
    {"seq", "MIDI to SEQ, with a bank from a SoundFont"},
    {"gs", "image to a PS2 texture packet"},
    {"bitmap", "image to GP2X or Nintendo 64 pixels"},
    {"pcm", "sound to GP2X or Nintendo 64 samples"},
    {"disc", "files to a PlayStation CD image"},
    {"dd", "files to a Nintendo 64DD disk image"},
    {"info", "say what a console file holds and costs"},
    {"check", "validate console files and disc images"},
    {"export", "console file back to PNG, WAV, OBJ, MIDI or a folder"},
};

static int print_usage(FILE *stream) {
    fputs("usage: kiln TOOL [options] FILE...\n\n", stream);
    for (size_t i = 0; i < KILN_COUNT(tools); i++)
        fprintf(stream, "  %-8s %s\n", tools[i].name, tools[i].summary);
    fputs("\nA tool's options: kiln TOOL --help. The manual: man kiln\n", stream);
    return fflush(stream) != 0;
}

// For the shells' completion scripts.
static int print_tools(void) {
    for (size_t i = 0; i < KILN_COUNT(tools); i++)
        printf("%s\t%s\n", tools[i].name, tools[i].summary);
    return fflush(stdout) != 0;
}

static int print_line(const char *text) {
    return puts(text) < 0 || fflush(stdout) != 0;
}

static int print_home(void) {
    Arena arena = {0};
    const char *home = home_find(&arena);
    if (!home)
        fputs("kiln: error: " HOME_MISSING "\n", stderr);
    const int status = !home || print_line(home);
    arena_free(&arena);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return 2;
    }
    if (strcmp(argv[1], "--version") == 0)
        return print_line("kiln " KILN_VERSION);
    if (strcmp(argv[1], "--home") == 0)
        return print_home();
    if (strcmp(argv[1], "--completions") == 0)
        return print_tools();
    char help_flag[] = "--help";
    char *help_words[] = {argv[2], help_flag, NULL};
    const bool wants_help = text_in_list(argv[1], "help --help -h");
    if (wants_help && argc == 2)
        return print_usage(stdout);

    char **words = wants_help ? help_words : argv + 1;
    const char *names[KILN_COUNT(tools)];
    for (size_t i = 0; i < KILN_COUNT(tools); i++) {
        names[i] = tools[i].name;
        if (strcmp(words[0], names[i]) == 0) {
            const int error = os_become_tool(names[i], words);
            fprintf(stderr, "kiln: error: cannot run kiln-%s, which belongs beside kiln: %s\n",
                    names[i], strerror(error));
            return 1;
        }
    }
    fprintf(stderr, "kiln: error: there is no tool \"%s\"; did you mean \"%s\"?\n", words[0],
            text_nearest(words[0], names, KILN_COUNT(names)));
    return 2;
}
