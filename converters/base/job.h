// One conversion from start to end: its memory, its messages, the files it read and those it
// made. A function that takes a job and gives a bool has, on false, left an error in the job.
#ifndef KILN_BASE_JOB_H
#define KILN_BASE_JOB_H

#include "converters/base/host.h"
#include "converters/base/map.h"

typedef enum { EFFORT_NORMAL, EFFORT_FAST, EFFORT_BEST } Effort;

typedef struct {
    KilnSeverity severity;
    const char *file; // NULL if it is about no file
    unsigned line;    // from 1; 0 if there is none
    const char *text;
} Message;

// A file that the job opened, or looked for in vain (FILE_ABSENT), or a folder that it listed.
typedef struct {
    const char *path;
    FileInfo info;
    bool only_found; // a regular file of which the job knows no more than that it is there
} Dependency;

struct Job {
    Arena *arena;
    const Host *host;
    void *host_state;
    unsigned threads;        // that job_parallel() may use; 0 counts as 1
    bool misused;            // the error is in the command line, not in a file
    bool may_replace_inputs; // set by a tool that edits a file in place
    bool may_replace_others; // every output counts as named by the command line
    bool holds_outputs;      // what is written stays in memory, until output_release()
    const char *fence;       // the real path of a folder that no link may lead an output out of

    LIST(Message) messages;
    LIST(Dependency) dependencies;
    Map dependency_index;
    LIST(Output *) outputs;
    Texts own_files; // that it keeps up to date by other means, so a depfile leaves them out

    Texts listed; // what input_find() has seen in folders
    Map listed_by_lower_case;
};

// Calls `work`, and turns running out of memory into an error about `subject`.
bool job_run(Job *job, const char *subject, bool (*work)(Job *job, void *context), void *context);

// The same in a job of its own, whose memory and files are released at once. Only its messages and
// dependencies are kept. It cannot make outputs.
bool job_run_apart(Job *job, const char *subject, bool (*work)(Job *job, void *context),
                   void *context);

// A job on the same host, for another thread. It keeps its outputs in memory.
Job job_child(const Job *parent, Arena *arena, unsigned threads);

// Takes over another job's messages and dependencies.
void job_absorb(Job *job, const Job *inner);

// Word a message for the artist: what is wrong, by how much, and what to try. No capital letter
// at the start and no full stop at the end.
void job_say(Job *job, KilnSeverity severity, const char *file, unsigned line, const char *format,
             ...) KILN_PRINTF(5);

static inline bool job_failure(void) {
    return false;
}

// The first three give false: `return job_fail(job, path, "is %u pixels too wide", excess);`
#define job_fail_at(job, file, line, ...)                                                          \
    (job_say(job, KILN_ERROR, file, line, __VA_ARGS__), job_failure())
#define job_fail(job, file, ...) job_fail_at(job, file, 0, __VA_ARGS__)
#define job_misuse(job, ...) ((job)->misused = true, job_fail(job, NULL, __VA_ARGS__))
#define job_warn(job, file, ...) job_say(job, KILN_WARNING, file, 0, __VA_ARGS__)
#define job_note(job, file, ...) job_say(job, KILN_NOTE, file, 0, __VA_ARGS__)

const char *severity_name(KilnSeverity severity);

// Records a dependency, once for each path. input.h does this for every file that it touches.
void job_depend(Job *job, const char *path, FileInfo info);
void job_depend_on_presence(Job *job, const char *path, FileInfo info);

// Calls `task` for every index below `count`, in any order and on any threads, and waits.
// A task must not use the job or its arena: allocate its memory beforehand.
void job_parallel(const Job *job, size_t count, ParallelTask task, void *context);

#endif
