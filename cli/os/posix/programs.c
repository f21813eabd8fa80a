// Other programs, and the limits that one of Kiln's own puts on itself.
#include "cli/os.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/os/posix/outcome.h"
#include "converters/base/path.h"

#ifdef __APPLE__
extern char **environ;
#endif

// Its input and its errors are nameless files, so that neither side can wait on a full pipe.
struct Program {
    pid_t process; // 0 once it has ended
    int output;
    FILE *input, *errors;
};

static int wait_for(Program *program) {
    int status = 0;
    close(program->output);
    program->output = -1;
    while (program->process && waitpid(program->process, &status, 0) < 0 && errno == EINTR)
        continue;
    program->process = 0;
    return status;
}

static void release(void *object) {
    Program *program = object;
    if (program->process)
        kill(program->process, SIGKILL);
    wait_for(program);
    if (program->input)
        fclose(program->input);
    if (program->errors)
        fclose(program->errors);
}

static int open_nameless(FILE **file, KilnBytes contents) {
    *file = tmpfile();
    if (!*file || fcntl(fileno(*file), F_SETFD, FD_CLOEXEC) < 0)
        return errno;
    return os_write_at(fileno(*file), 0, contents);
}

static int start(Arena *arena, const ProgramCall *call, Program **started) {
    Program *program = *started = ARENA_NEW(arena, Program, 1);
    program->output = -1;
    arena_defer(arena, release, program);
    const char *path = call->words[0];
    if (call->beside_kiln)
        path = path_join(arena, path_directory(arena, os_program_path(arena)), path);
    int ends[2];
    int error = open_nameless(&program->input, call->input);
    if (!error)
        error = open_nameless(&program->errors, (KilnBytes){0});
    if (!error)
        error = open_pipe(ends);
    if (error)
        return error;
    program->output = ends[0];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(program->input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(program->errors), STDERR_FILENO);
    pid_t process;
    error = posix_spawnp(&process, path, &actions, NULL, (char *const *)call->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    program->process = error ? 0 : process;
    return error;
}

static size_t read_output(Program *program, void *buffer, size_t size) {
    size_t count;
    os_read(program->output, 0, buffer, size, &count);
    return count;
}

static ProgramEnd finish(Arena *arena, Program *program) {
    const int status = wait_for(program);
    char *errors = ARENA_NEW(arena, char, PROGRAM_ERROR_BYTES + 1);
    size_t count;
    os_read(fileno(program->errors), 0, errors, PROGRAM_ERROR_BYTES, &count);
    const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool timed_out = signal_number == SIGXCPU || signal_number == SIGALRM;
    return (ProgramEnd){.status = signal_number ? -1 : WEXITSTATUS(status),
                        .timed_out = timed_out,
                        .crashed = signal_number && !timed_out,
                        .errors = errors};
}

const ProgramHost os_programs = {.start = start, .read = read_output, .finish = finish};

void os_limit_self(unsigned seconds) {
    // The sanitizers reserve terabytes that they never touch.
#ifndef __SANITIZE_ADDRESS__
    struct rlimit memory;
    if (getrlimit(RLIMIT_AS, &memory) == 0) {
        memory.rlim_cur = KILN_MIN(memory.rlim_cur, (rlim_t)KILN_MIN(SIZE_MAX, UINT64_C(4) << 30));
        setrlimit(RLIMIT_AS, &memory);
    }
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    alarm(20 * seconds); // for a hang that uses no CPU
}
