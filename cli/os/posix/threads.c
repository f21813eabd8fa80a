// Threads, which under `make -j` take their turn with make's other jobs.
#include "cli/os.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/os/posix/outcome.h"
#include "cli/os/tasks.h"

unsigned os_core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
#else
    return (unsigned)KILN_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
#endif
}

// Opens the pipe of GNU make's job tokens, or gives -1. It is opened anew so that it can be made
// non-blocking for this process alone. Make closes the pipe, but still names it, for a recipe that
// does not start with '+'.
static int open_jobserver(void) {
    const char *value = jobserver_name();
    if (!value)
        return -1;
    char path[4096];
    if (strncmp(value, "fifo:", 5) == 0)
        snprintf(path, sizeof path, "%.*s", (int)strcspn(value + 5, " "), value + 5);
    else
        snprintf(path, sizeof path, "/proc/self/fd/%ld", strtol(value, NULL, 10));
    struct stat status;
    const bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    return is_pipe ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

typedef struct {
    TaskQueue tasks;
    int jobserver;  // or -1
    int drained[2]; // a pipe, which is closed once no task is left to start
} Team;

static bool wait_for_token(const Team *team, char *token) {
    struct pollfd either[] = {{team->jobserver, POLLIN}, {team->drained[0], POLLIN}};
    while (poll(either, KILN_COUNT(either), -1) > 0 && !either[1].revents)
        if (read(team->jobserver, token, 1) == 1)
            return true;
    return false;
}

static void *help(void *argument) {
    Team *team = argument;
    char token;
    if (team->jobserver < 0) {
        task_queue_drain(&team->tasks);
    } else if (wait_for_token(team, &token)) {
        task_queue_drain(&team->tasks);
        os_write(team->jobserver, (KilnBytes){(const uint8_t *)&token, 1});
    }
    return NULL;
}

void os_parallel(unsigned threads, size_t count, ParallelTask task, void *context) {
    size_t wanted = KILN_MIN(threads, count);
    Team team = {.tasks = {.task = task, .context = context, .count = count},
                 .jobserver = wanted > 1 ? open_jobserver() : -1,
                 .drained = {-1, -1}};
    if (team.jobserver >= 0 && open_pipe(team.drained))
        wanted = 1;
    // The default stack is 128 KiB with musl and 512 KiB on macOS.
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 << 20);
    pthread_t helpers[MOST_HELPERS];
    size_t started = 0;
    // A thread that cannot start only leaves more for the others.
    while (started + 1 < wanted && started < MOST_HELPERS &&
           pthread_create(&helpers[started], &attributes, help, &team) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    task_queue_drain(&team.tasks);
    if (team.jobserver >= 0)
        close(team.drained[1]);
    while (started)
        pthread_join(helpers[--started], NULL);
    if (team.jobserver >= 0) {
        close(team.drained[0]);
        close(team.jobserver);
    }
}
