// Every call to the operating system, so that a port touches the folder os/ alone. Each system
// also defines converters/base/encoding.h.
// A function that gives an int gives 0 or an errno value.
#ifndef KILN_CLI_OS_H
#define KILN_CLI_OS_H

#include "converters/base/host.h"

enum { OS_STANDARD_OUTPUT = 1, OS_STANDARD_ERROR = 2 };

// Makes a closed pipe or a file size limit an error to report, not a signal to die of.
void os_start(void);

// main()'s arguments in UTF-8, and one that names a file as Kiln spells paths, with slashes.
char *const *os_arguments(Arena *arena, char *const *argv);
const char *os_path_argument(Arena *arena, const char *word);

// Replaces this process with kiln-NAME from the same folder, which gets words[0] for its own name.
// Returns only on failure.
int os_become_tool(const char *name, char *const *words);

bool os_is_terminal(int handle);
void os_sleep(unsigned milliseconds);
const char *os_program_path(Arena *arena);
int64_t os_now_ns(void); // by the clock that stamps files

// --- Files. Symbolic links are followed, and "-" is standard input or output.

FileInfo os_examine(const char *path);
int os_list(Arena *arena, const char *directory, Texts *names);
const char *os_stored_name(Arena *arena, const char *path); // see Host
const char *os_real_path(Arena *arena, const char *path); // `path` itself if it cannot be resolved

int os_open(const char *path, int *handle, FileInfo *info);
int os_open_device(const char *path, int *handle); // for writing
int os_create_temporary(Arena *arena, const char *directory, const char **path, int *handle);
int os_read(int handle, uint64_t offset, void *buffer, size_t size, size_t *count);
int os_write(int handle, KilnBytes bytes);
int os_extend(int handle, size_t count); // with zeros, which may take no room on the disk
int os_open_store(const char *path, bool afresh, int *handle); // to read and write; made if absent
int os_write_at(int handle, uint64_t offset, KilnBytes bytes);
int os_lock(int handle); // waits; lasts until the file is closed or the process ends
int os_close(int handle);

int os_make_directory(const char *path);
int os_rename(const char *from, const char *to);
int os_remove(const char *path); // a file, or an empty folder

// See FolderHost. A file system that keeps no signatures gives NO_SIGNATURE.
void os_sign(const char *path, uint64_t signature);
uint64_t os_signature(const char *path);

// Files and folders to remove, newest first, if an interrupt ends the process.
typedef struct OsTemporary {
    const char *path;
    const struct OsTemporary *older;
} OsTemporary;
void os_remove_if_killed(const OsTemporary *newest);

// --- Threads and processes

extern const ProgramHost os_programs;

// Ends this process after so much CPU time, and caps its memory at 4 GiB. For a program of Kiln's
// that runs a library which a damaged file can hang.
void os_limit_self(unsigned seconds);

unsigned os_core_count(void);
void os_parallel(unsigned threads, size_t count, ParallelTask task, void *context);

#endif
