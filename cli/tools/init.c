// kiln init: a new game, copied from the demo or from the small game for every console.
#include <string.h>

#include "cli/home.h"
#include "cli/os.h"
#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/base/tool.h"
#include "converters/common/linking/target.h"

#define TEMPLATE_NAME "demo"

typedef struct {
    const char *template; // its folder
    const char *folder;   // the new game's
    const char *name;
    const char *overrides; // a folder whose files stand in for the template's, or NULL
} NewGame;

enum { NO_TARGET = -1 };

static const Option options[] = {
    {"target", OPTION_CHOICE, 0, .choices = target_choices,
     .help = "start a small 2D game for this console (default: the PlayStation demo)"},
    {0},
};

// The folder's own name, with what would trouble make or JSON turned into '_'.
static const char *game_name(Arena *arena, const char *folder) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    char *name = text_copy(arena, path_name(path_normalise(arena, os_real_path(arena, folder))));
    for (char *at = name; *(at += strspn(at, safe));)
        *at = '_';
    return *name ? name : "game";
}

static KilnBytes renamed(Arena *arena, KilnBytes bytes, const char *name) {
    KilnWriter copy = arena_writer(arena);
    const char *text = text_from_bytes(arena, bytes);
    for (const char *at; (at = strstr(text, TEMPLATE_NAME)); text = at + strlen(TEMPLATE_NAME))
        write_format(&copy, "%.*s%s", (int)(at - text), text, name);
    kiln_write_text(&copy, text);
    return kiln_written(&copy);
}

static bool create(Job *job, const NewGame *game, const char *name, KilnBytes bytes) {
    const char *path = path_join(job->arena, game->folder, name);
    if (os_examine(path).kind != FILE_ABSENT)
        return job_fail(job, path, "exists already, and would be lost; name a new folder");
    return output_bytes(job, path, bytes);
}

static bool is_for_one_console(Arena *arena, const NewGame *game, const char *name) {
    for (const Choice *target = target_choices; target->name; target++)
        if (strcmp(name, target->name) == 0)
            return true;
    return os_examine(path_join(arena, game->overrides, name)).kind == FILE_REGULAR;
}

static bool copy_folder(Job *job, const NewGame *game, const char *folder) {
    Texts names = {0};
    if (!input_list(job, path_join(job->arena, game->template, folder), &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = path_join(job->arena, folder, names.items[i]);
        const char *source = path_join(job->arena, game->template, name);
        KilnBytes bytes;
        if (text_in_list(name, "build rules.mk")) // a checkout's own
            continue;
        if (game->overrides && is_for_one_console(job->arena, game, name))
            continue;
        if (os_examine(source).kind == FILE_DIRECTORY) {
            if (!copy_folder(job, game, name))
                return false;
            continue;
        }
        if (!input_bytes(job, source, &bytes))
            return false;
        if (text_in_list(name, "Makefile CMakeLists.txt art/kiln.json"))
            bytes = renamed(job->arena, bytes, game->name);
        if (!create(job, game, name, bytes))
            return false;
    }
    return true;
}

static bool copy_starter(Job *job, const char *home, const char *folder, const char *target) {
    const char *shared = path_join(job->arena, home, "fixtures/starter");
    const char *own = path_join(job->arena, shared, target);
    if (os_examine(own).kind != FILE_DIRECTORY)
        return job_misuse(
            job, "there is no game to start from for %s; for its art, use kiln build --target %s",
            target, target);
    job_note(job, folder, "is a new game; make there builds it, and make run starts it");
    return copy_folder(
               job,
               &(NewGame){.template = shared, .folder = folder, .name = "game", .overrides = own},
               "") &&
           copy_folder(job, &(NewGame){.template = own, .folder = folder, .name = "game"}, "");
}

static bool run(Job *job, const Request *request, const void *settings) {
    const int target = *(const int *)settings;
    const char *home = home_find(job->arena);
    if (!home)
        return job_fail(job, NULL, HOME_MISSING);
    const char *folder = request->inputs.items[0];
    const NewGame game = {.template = path_join(job->arena, home, "fixtures/" TEMPLATE_NAME),
                          .folder = folder,
                          .name = game_name(job->arena, folder)};
    const bool has_ignore_list =
        os_examine(path_join(job->arena, folder, ".gitignore")).kind != FILE_ABSENT;
    if (!has_ignore_list && !create(job, &game, ".gitignore", text_bytes("/build/\n")))
        return false;
    if (target != NO_TARGET)
        return copy_starter(job, home, folder, target_choices[target].name);
    job_note(job, folder, "is a new game; run make or CMake there for the disc, build/%s.cue",
             game.name);
    return copy_folder(job, &game, "");
}

const Tool init_tool = {
    .name = "init",
    .operands = "DIR",
    .summary =
        "Starts a game in DIR: art, code and a Makefile, and for the PlayStation a CMake project.",
    .options = options,
    .settings_size = sizeof(int),
    .defaults = &(const int){NO_TARGET},
    .run = run,
};
