// What the Windows files share: names in UTF-16, handles as ints, and errors as errno values.
#ifndef KILN_CLI_OS_WINDOWS_SYSTEM_H
#define KILN_CLI_OS_WINDOWS_SYSTEM_H

#include "cli/os.h"

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

enum { LONGEST_PATH = 32768 }; // in UTF-16 units, with its zero

// Kiln never keeps another program from a file, nor itself from replacing one that it has open.
enum { SHARED_WITH_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// An absolute path of any length, to be freed with free(); NULL, with the last error set, if it
// cannot be one. See names.c for the names that Windows forbids.
wchar_t *wide_path(const char *path);

// The way back, for a path or one part of it.
char *narrow_path(Arena *arena, const wchar_t *path);

wchar_t *wide_text(Arena *arena, const char *text);
char *narrow_text(Arena *arena, const wchar_t *text);

// GetLastError() as an errno value, and 0 or that for a call's result.
int last_error(void);

static inline int outcome(BOOL succeeded) {
    return succeeded ? 0 : last_error();
}

// Only 32 bits of a handle count, and it is a multiple of 4, so none is OS_STANDARD_OUTPUT.
HANDLE handle_from(int handle);

static inline int handle_number(HANDLE handle) {
    return (int)(intptr_t)handle;
}

const wchar_t *beside_kiln(Arena *arena, const char *name); // the path of one of Kiln's programs

// Starts a program that ends if `*lifetime` is closed, as it is when this process ends. `streams`
// are its standard input, output and error, or NULL for this process's own.
int start_process(Arena *arena, const wchar_t *path, const char *const *words,
                  const HANDLE *streams, HANDLE *process, HANDLE *lifetime);

#endif
