// What a job may ask of the world. cli/ supplies a host over the operating system, and the tests
// one over memory. Converters do not call it directly: they use job.h, input.h and output.h.
#ifndef KILN_BASE_HOST_H
#define KILN_BASE_HOST_H

#include "converters/base/text.h"

typedef struct Job Job;
typedef struct Output Output;

typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_DIRECTORY, FILE_SPECIAL } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t device, inode;          // together, the file's identity
    int64_t modified_ns, changed_ns; // for telling that it changed; never let them into an output
} FileInfo;

static inline KilnBytes file_identity(const FileInfo *info) {
    return (KilnBytes){(const uint8_t *)&info->device, sizeof info->device + sizeof info->inode};
}

typedef void (*ParallelTask)(void *context, size_t index);

typedef struct {
    const char *const *words; // the program's name, its arguments, and NULL
    bool beside_kiln;         // it is one of Kiln's own, and is not looked for on PATH
    KilnBytes input;          // all of its standard input
} ProgramCall;

enum { PROGRAM_ERROR_BYTES = 4096 };

typedef struct {
    int status; // that it exited with, or -1
    bool crashed;
    bool timed_out;     // by os_limit_self()
    const char *errors; // the start of what it wrote to standard error
} ProgramEnd;

typedef struct Program Program;

// program.h describes these.
typedef struct {
    int (*start)(Arena *arena, const ProgramCall *call, Program **program);
    size_t (*read)(Program *program, void *buffer, size_t size);
    ProgramEnd (*finish)(Arena *arena, Program *program);
} ProgramHost;

enum { NO_SIGNATURE = 0 };

// For `kiln build`, which keeps a folder up to date by itself. Any thread may call these.
typedef struct {
    // With every link followed. `path` itself if it cannot be resolved.
    const char *(*real_path)(Arena *arena, const char *path);

    int (*open)(const char *path, bool afresh, int *handle); // to read and write; made if absent
    int (*write)(int handle, uint64_t offset, KilnBytes bytes);
    int (*lock)(int handle); // waits; lasts until the file is closed or the process ends
    int (*close)(int handle);

    int (*make_directory)(const char *path);
    int (*rename)(const char *from, const char *to); // in one step, over any file at `to`
    int (*remove)(const char *path);                 // a file, or an empty folder

    // A number that stays with a file, outside its bytes. Not every file system keeps one.
    void (*sign)(const char *path, uint64_t signature);
    uint64_t (*signature)(const char *path);

    int64_t (*now_ns)(void);           // by the clock that stamps files
    FileInfo (*examine_program)(void); // the running executable
} FolderHost;

// Here and above, calls that give an int give 0 or an errno value.
typedef struct {
    FileInfo (*examine)(Job *job, const char *path);
    int (*list)(Job *job, const char *directory, Texts *names);
    // The last part of a path that exists, in the letter case that its folder lists it in. NULL
    // for a host on which case counts.
    const char *(*stored_name)(Arena *arena, const char *path);
    int (*open)(Job *job, const char *path, int *handle, FileInfo *info);
    // Stops short only at the end of the file. A FILE_SPECIAL is read in order, at any offset.
    int (*read)(Job *job, int handle, uint64_t offset, void *buffer, size_t size, size_t *count);
    void (*close)(int handle);

    // Appends to an output; NULL data stands for zeros. `last` says that no more will come.
    // A host without `write` leaves each output in memory. Both give EXDEV outside the job's fence,
    // and ESPIPE for the folder "-".
    int (*write)(Job *job, Output *output, KilnBytes bytes, bool last);
    int (*make_directory)(Job *job, const char *path);

    // A host without this runs the tasks on the calling thread.
    void (*parallel)(unsigned threads, size_t count, ParallelTask task, void *context);

    const ProgramHost *programs; // NULL if it can start none
    const FolderHost *folders;   // NULL if it cannot serve a build
} Host;

#endif
