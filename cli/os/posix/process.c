// This process: its arguments, its terminal and its signals.
#include "cli/os.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "cli/os/posix/outcome.h"

// A mutable global: a signal handler has no other way to be told anything.
static _Atomic(const OsTemporary *) temporaries;

static void remove_temporaries_and_die(int signal_number) {
    for (const OsTemporary *at = temporaries; at; at = at->older)
        os_remove(at->path);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void os_start(void) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction tidy = {.sa_handler = remove_temporaries_and_die};
    for (size_t i = 0; i < KILN_COUNT(interrupts); i++)
        if (signal(interrupts[i], SIG_IGN) != SIG_IGN) // nohup's choice stands
            sigaction(interrupts[i], &tidy, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void os_remove_if_killed(const OsTemporary *newest) {
    temporaries = newest;
}

char *const *os_arguments(Arena *arena, char *const *argv) {
    (void)arena;
    return argv;
}

const char *os_path_argument(Arena *arena, const char *word) {
    (void)arena;
    return word;
}

static bool find_self(char path[PATH_MAX]) {
#ifdef __APPLE__
    char started[PATH_MAX];
    return _NSGetExecutablePath(started, &(uint32_t){sizeof started}) == 0 &&
           realpath(started, path);
#else
    return readlink("/proc/self/exe", path, PATH_MAX - 1) > 0;
#endif
}

int os_become_tool(const char *name, char *const *words) {
    char path[PATH_MAX + NAME_MAX] = "";
    if (!find_self(path))
        return errno;
    snprintf(strrchr(path, '/'), NAME_MAX, "/kiln-%s", name);
    // Huge pages for large allocations, which save a fifth of a large job's time. malloc takes this
    // only from the environment that a program starts with.
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", false);
    return outcome(execv(path, words));
}

bool os_is_terminal(int handle) {
    return isatty(handle);
}

void os_sleep(unsigned milliseconds) {
    usleep(1000 * milliseconds);
}

const char *os_program_path(Arena *arena) {
    char path[PATH_MAX] = "";
    find_self(path);
    return text_copy(arena, path);
}
