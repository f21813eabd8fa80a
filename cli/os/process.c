// This process, its signals and its children.
#include "cli/os.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/os/outcome.h"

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

int os_become_tool(const char *name, char *const *words) {
    char path[PATH_MAX + NAME_MAX] = "";
    if (readlink("/proc/self/exe", path, PATH_MAX) < 0)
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

FileInfo os_examine_program(void) {
    return os_examine("/proc/self/exe");
}

const char *os_program_path(Arena *arena) {
    return os_real_path(arena, "/proc/self/exe");
}

// Lets the process map 4 GiB more than it has now. A fixed cap would not do, because threads'
// heaps and the sanitizers reserve address space that they never touch.
static void cap_memory(void) {
    char statm[32] = "";
    size_t count;
    const int handle = open("/proc/self/statm", O_RDONLY);
    struct rlimit limit;
    if (os_read(handle, 0, statm, sizeof statm - 1, &count) || getrlimit(RLIMIT_AS, &limit))
        return;
    const rlim_t cap = strtoul(statm, NULL, 10) * (rlim_t)getpagesize() + (UINT64_C(4) << 30);
    limit.rlim_cur = KILN_MIN(limit.rlim_cur, cap);
    setrlimit(RLIMIT_AS, &limit);
}

static _Noreturn void run_child(unsigned seconds, IsolatedTask task, void *context,
                                KilnWriter *reply, int pipe_handle) {
    temporaries = NULL;
    // The child keeps no lock and no other child's pipe open, and its last words are not shown.
    dup2(pipe_handle, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    const int answer = dup(STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    cap_memory();
    // It is short-lived, and using memory again costs far less than having fresh pages mapped.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    alarm(20 * seconds); // for a hang that uses no CPU
    task(context, reply);
    _exit(os_write(answer, kiln_written(reply)) != 0);
}

int os_isolate(unsigned seconds, IsolatedTask task, void *context, KilnWriter *reply) {
    enum { CHUNK = 64 * 1024 };
    int ends[2];
    if (pipe(ends) < 0)
        return errno;
    const pid_t child = fork();
    if (child == 0)
        run_child(seconds, task, context, reply, ends[1]);
    int error = outcome(child);
    close(ends[1]);
    for (size_t count = CHUNK; !error && count == CHUNK; reply->size -= CHUNK - count) {
        uint8_t *space = kiln_write_space(reply, CHUNK);
        os_give_turn();
        error = os_read(ends[0], 0, space, CHUNK, &count);
        os_take_turn();
    }
    close(ends[0]);
    int status = 0;
    os_give_turn();
    const int wait_error = child > 0 ? outcome(waitpid(child, &status, 0)) : 0;
    os_take_turn();
    if (wait_error)
        return wait_error;
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM))
        return ETIMEDOUT;
    return error ? error : status ? ECANCELED : 0;
}
