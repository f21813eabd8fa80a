#ifndef KILN_CLI_OS_POSIX_OUTCOME_H
#define KILN_CLI_OS_POSIX_OUTCOME_H

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// A system call's result as 0 or an errno value.
static inline int outcome(long result) {
    return result < 0 ? errno : 0;
}

// A pipe that no program inherits unless it is meant to.
static inline int open_pipe(int ends[2]) {
#ifdef __APPLE__
    return outcome(pipe(ends) < 0
                       ? -1
                       : fcntl(ends[0], F_SETFD, FD_CLOEXEC) | fcntl(ends[1], F_SETFD, FD_CLOEXEC));
#else
    return outcome(pipe2(ends, O_CLOEXEC));
#endif
}

#endif
