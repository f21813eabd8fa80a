// A step is a piece of work that is done again only when its key, or a file that it read, has
// changed. Each runs as a job of its own, whose outputs become products in the cache.
#ifndef KILN_BUILD_STEPS_H
#define KILN_BUILD_STEPS_H

#include "converters/build/cache.h"

typedef enum {
    STEP_CONVERSION,
    STEP_SCAN,  // finds out what else is to be done, so runs even in a dry run
    STEP_TRIAL, // may fail, and says nothing
    STEP_LINK,  // the build's own: not counted, and its notes are always shown
} StepKind;

typedef struct {
    const char *name;    // unique within a build, and the same in the next
    const char *subject; // the file to name in messages
    uint64_t key;
    bool (*work)(Job *job, const void *context, KilnWriter *note);
    const void *context;
    uint64_t weight; // heavy steps start first
    StepKind kind;
    const char *key_reason; // what a new key means, if not new options
    const char *forced;     // a reason to run it whatever the cache says, or NULL

    Record *record; // the result; NULL if it was put off by a dry run
    bool succeeded, was_cached;
} Step;

typedef LIST(Step *) Steps;

// Why the first step for a subject ran, or would.
typedef struct {
    const char *subject, *reason;
} Cause;

typedef struct {
    const char *path;
    FileInfo info;
    uint64_t stamp, hash;
    bool is_known;
} FileHash;

// Called on any thread, as steps end.
typedef void (*Progress)(size_t done, size_t count);

typedef struct {
    Job *job;
    Cache *cache;
    int64_t started_ns;
    bool keep_notes;
    Progress progress; // may be NULL
    LIST(Cause) causes;
    Map causes_by_subject;
    size_t failures;

    LIST(FileHash *) hashes;
    Map hashes_by_stamp;
    size_t hashed; // all before this one are known
} Runner;

// Brings the steps up to date on all the job's threads, and passes their messages and the files
// that they read on to the job. Gives whether all succeeded.
bool steps_run(Runner *runner, const Steps *steps);
bool step_run(Runner *runner, Step *step);

// For a trial whose result is used after all.
void step_pass_on_warnings(const Runner *runner, const Step *step);

#endif
