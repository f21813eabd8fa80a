// This process: its arguments, its console and its interrupts.
#include "cli/os/windows/system.h"

#include <stdatomic.h>
#include <stdlib.h>

// A mutable global: the handler has no other way to be told anything.
static _Atomic(const OsTemporary *) temporaries;

// Windows calls this on a thread of its own, and ends the process if it gives FALSE.
static BOOL WINAPI remove_temporaries(DWORD event) {
    (void)event;
    for (const OsTemporary *at = temporaries; at; at = at->older)
        os_remove(at->path);
    return FALSE;
}

void os_start(void) {
    SetConsoleCtrlHandler(remove_temporaries, TRUE);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); // no dialogue may hold a build up
}

void os_remove_if_killed(const OsTemporary *newest) {
    temporaries = newest;
}

// The C runtime's own, which no public header declares. CommandLineToArgvW() would load the whole
// of the desktop's libraries, and that takes longer than most conversions.
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expand, int *mode);

// main() is given the arguments in the system's code page, which may lack their characters.
// Windows' shells leave it to a program to expand `*.tim`.
char *const *os_arguments(Arena *arena, char *const *argv) {
    int count = 0;
    wchar_t **wide, **environment;
    if (__wgetmainargs(&count, &wide, &environment, true, &(int){0}) < 0)
        return argv;
    char **words = ARENA_NEW(arena, char *, (size_t)count + 1);
    for (int i = 0; i < count; i++)
        words[i] = narrow_text(arena, wide[i]);
    return words;
}

static BOOL WINAPI leave_to_child(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

// Windows cannot replace a process, so this one waits for the tool and exits as that does.
int os_become_tool(const char *name, char *const *words) {
    Arena arena = {0};
    Texts all = {0};
    for (; *words; words++)
        LIST_PUSH(&arena, &all, *words);
    LIST_PUSH(&arena, &all, NULL);
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    HANDLE process, lifetime;
    const int error =
        start_process(&arena, beside_kiln(&arena, text_format(&arena, "kiln-%s", name)), all.items,
                      NULL, &process, &lifetime);
    arena_free(&arena);
    if (error)
        return error;
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    ExitProcess(status);
}

// Only a console that can show colours counts.
bool os_is_terminal(int handle) {
    DWORD mode;
    return GetConsoleMode(handle_from(handle), &mode) &&
           SetConsoleMode(handle_from(handle), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void os_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

const char *os_program_path(Arena *arena) {
    wchar_t path[LONGEST_PATH] = L"";
    GetModuleFileNameW(NULL, path, LONGEST_PATH);
    return narrow_path(arena, path);
}
