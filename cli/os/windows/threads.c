// Threads, which under `make -j` take their turn with make's other jobs.
#include "cli/os/windows/system.h"

#include <stdlib.h>
#include <string.h>

#include "cli/os/tasks.h"

unsigned os_core_count(void) {
    DWORD_PTR cores = 1, all;
    GetProcessAffinityMask(GetCurrentProcess(), &cores, &all);
    return (unsigned)KILN_MAX(__builtin_popcountll(cores), 1);
}

// GNU make for Windows counts its job tokens in a semaphore. NULL if there is none.
static HANDLE open_jobserver(void) {
    char name[MAX_PATH] = "";
    const char *value = jobserver_name();
    if (value)
        strncat(name, value, KILN_MIN(strcspn(value, " "), sizeof name - 1));
    return value ? OpenSemaphoreA(SYNCHRONIZE | SEMAPHORE_MODIFY_STATE, FALSE, name) : NULL;
}

typedef struct {
    TaskQueue tasks;
    HANDLE jobserver;
    HANDLE drained; // is set once no task is left to start
} Team;

static DWORD WINAPI help(void *argument) {
    Team *team = argument;
    const HANDLE either[] = {team->jobserver, team->drained};
    if (!team->jobserver) {
        task_queue_drain(&team->tasks);
    } else if (WaitForMultipleObjects(KILN_COUNT(either), either, FALSE, INFINITE) ==
               WAIT_OBJECT_0) {
        task_queue_drain(&team->tasks);
        ReleaseSemaphore(team->jobserver, 1, NULL);
    }
    return 0;
}

void os_parallel(unsigned threads, size_t count, ParallelTask task, void *context) {
    const size_t wanted = KILN_MIN(threads, count);
    Team team = {.tasks = {.task = task, .context = context, .count = count},
                 .jobserver = wanted > 1 ? open_jobserver() : NULL};
    if (team.jobserver)
        team.drained = CreateEventW(NULL, TRUE, FALSE, NULL);
    HANDLE helpers[MOST_HELPERS];
    size_t started = 0;
    // A thread that cannot start only leaves more for the others.
    for (; started + 1 < wanted && started < MOST_HELPERS; started++) {
        helpers[started] = CreateThread(NULL, 0, help, &team, 0, NULL);
        if (!helpers[started])
            break;
    }
    task_queue_drain(&team.tasks);
    if (team.jobserver)
        SetEvent(team.drained);
    while (started--) {
        WaitForSingleObject(helpers[started], INFINITE);
        CloseHandle(helpers[started]);
    }
    if (team.jobserver) {
        CloseHandle(team.drained);
        CloseHandle(team.jobserver);
    }
}
