// What every system's os_parallel() does alike.
#ifndef KILN_CLI_OS_TASKS_H
#define KILN_CLI_OS_TASKS_H

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/host.h"

enum { MOST_HELPERS = 256 };

typedef struct {
    ParallelTask task;
    void *context;
    size_t count;
    atomic_size_t next;
} TaskQueue;

// Runs tasks until none is left to start.
static inline void task_queue_drain(TaskQueue *queue) {
    for (size_t index; (index = queue->next++) < queue->count;)
        queue->task(queue->context, index);
}

// Where GNU make keeps its job tokens, up to the next space; NULL if this is not its child.
static inline const char *jobserver_name(void) {
    static const char flag[] = "--jobserver-auth=";
    const char *value = NULL;
    for (const char *at = getenv("MAKEFLAGS"); at && (at = strstr(at, flag)); at = value)
        value = at + strlen(flag);
    return value;
}

#endif
