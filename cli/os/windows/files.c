// Files and folders.
#include "cli/os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

#include "converters/base/path.h"

enum { LARGEST_TRANSFER = 1 << 30 };

int last_error(void) {
    static const struct {
        DWORD code;
        int error;
    } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},   {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},    {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},     {ERROR_INVALID_NAME, ENOENT},
        {ERROR_FILE_EXISTS, EEXIST},      {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_ACCESS_DENIED, EACCES},    {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY}, {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},  {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC}, {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY}, {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},           {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_INVALID_HANDLE, EBADF},    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_BAD_EXE_FORMAT, ENOEXEC},  {ERROR_PIPE_NOT_CONNECTED, EPIPE},
    };
    const DWORD code = GetLastError();
    for (size_t i = 0; i < KILN_COUNT(errors); i++)
        if (errors[i].code == code)
            return errors[i].error;
    return EIO;
}

HANDLE handle_from(int handle) {
    if (handle == OS_STANDARD_OUTPUT || handle == OS_STANDARD_ERROR)
        return GetStdHandle(handle == OS_STANDARD_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    return (HANDLE)(intptr_t)handle;
}

// Windows counts tenths of a microsecond from 1601.
static int64_t nanoseconds(int64_t time) {
    return (int64_t)(((uint64_t)time - UINT64_C(116444736000000000)) * 100);
}

int64_t os_now_ns(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime);
}

static int open_path(const char *path, DWORD access, DWORD disposition, int *handle) {
    wchar_t *wide = wide_path(path);
    // Without this flag a folder cannot be opened, even to be examined.
    const DWORD flags = access & GENERIC_WRITE ? 0 : FILE_FLAG_BACKUP_SEMANTICS;
    HANDLE file = wide ? CreateFileW(wide, access, SHARED_WITH_ALL, NULL, disposition, flags, NULL)
                       : INVALID_HANDLE_VALUE;
    const int error = outcome(file != INVALID_HANDLE_VALUE);
    free(wide);
    *handle = handle_number(file);
    return error;
}

static int open_standard(DWORD which, int *handle) {
    HANDLE self = GetCurrentProcess(), copy = INVALID_HANDLE_VALUE;
    const int error = outcome(
        DuplicateHandle(self, GetStdHandle(which), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
    *handle = handle_number(copy);
    return error;
}

// GetFileInformationByHandle() also asks for the volume's serial number, which is a request to a
// server on a share and under Wine. The time of creation tells two volumes' files apart as well.
static FileInfo info_of(HANDLE file) {
    IO_STATUS_BLOCK status;
    FILE_NETWORK_OPEN_INFORMATION facts;
    FILE_INTERNAL_INFORMATION number;
    if (GetFileType(file) != FILE_TYPE_DISK ||
        NtQueryInformationFile(file, &status, &facts, sizeof facts, FileNetworkOpenInformation) <
            0 ||
        NtQueryInformationFile(file, &status, &number, sizeof number, FileInternalInformation) < 0)
        return (FileInfo){.kind = FILE_SPECIAL};
    return (FileInfo){
        .kind = facts.FileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_DIRECTORY : FILE_REGULAR,
        .size = (uint64_t)facts.EndOfFile.QuadPart,
        .device = (uint64_t)facts.CreationTime.QuadPart,
        .inode = (uint64_t)number.IndexNumber.QuadPart,
        .modified_ns = nanoseconds(facts.LastWriteTime.QuadPart),
        .changed_ns = nanoseconds(facts.ChangeTime.QuadPart),
    };
}

FileInfo os_examine(const char *path) {
    int handle;
    if (open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, &handle))
        return (FileInfo){0};
    const FileInfo info = info_of(handle_from(handle));
    os_close(handle);
    return info;
}

int os_list(Arena *arena, const char *directory, Texts *names) {
    wchar_t *pattern = wide_path(path_join(arena, directory, "_"));
    if (!pattern)
        return last_error();
    pattern[wcslen(pattern) - 1] = '*'; // which wide_path() would have taken for part of a name
    WIN32_FIND_DATAW entry;
    HANDLE search =
        FindFirstFileExW(pattern, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    int error = outcome(search != INVALID_HANDLE_VALUE);
    free(pattern);
    if (error)
        return error;
    do {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            LIST_PUSH(arena, names, narrow_path(arena, entry.cFileName));
    } while (FindNextFileW(search, &entry));
    error = outcome(GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return error;
}

const char *os_stored_name(Arena *arena, const char *path) {
    WIN32_FIND_DATAW entry;
    wchar_t *wide = wide_path(path);
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    free(wide);
    if (search == INVALID_HANDLE_VALUE)
        return path_name(path);
    FindClose(search);
    return narrow_path(arena, entry.cFileName);
}

const char *os_real_path(Arena *arena, const char *path) {
    wchar_t real[LONGEST_PATH];
    int handle;
    if (open_path(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, &handle))
        return path;
    const DWORD length = GetFinalPathNameByHandleW(handle_from(handle), real, LONGEST_PATH, 0);
    os_close(handle);
    return length && length < LONGEST_PATH ? narrow_path(arena, real) : path;
}

int os_open(const char *path, int *handle, FileInfo *info) {
    const int error = strcmp(path, "-") == 0 ? open_standard(STD_INPUT_HANDLE, handle)
                                             : open_path(path, GENERIC_READ, OPEN_EXISTING, handle);
    if (!error)
        *info = info_of(handle_from(*handle));
    return error;
}

int os_open_device(const char *path, int *handle) {
    return strcmp(path, "-") == 0 ? open_standard(STD_OUTPUT_HANDLE, handle)
                                  : open_path(path, GENERIC_WRITE, OPEN_EXISTING, handle);
}

int os_create_temporary(Arena *arena, const char *directory, const char **path, int *handle) {
    int error = EEXIST;
    while (error == EEXIST) {
        LARGE_INTEGER now;
        QueryPerformanceCounter(&now);
        *path = path_join(
            arena, directory,
            text_format(arena, ".kiln-%08lx.tmp", GetCurrentThreadId() << 16 ^ now.LowPart));
        error = open_path(*path, GENERIC_WRITE, CREATE_NEW, handle);
    }
    return error;
}

static OVERLAPPED place(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

// A pipe takes no notice of the place.
int os_read(int handle, uint64_t offset, void *buffer, size_t size, size_t *count) {
    DWORD got = 1;
    for (*count = 0; *count < size && got; *count += got) {
        OVERLAPPED at = place(offset + *count);
        if (!ReadFile(handle_from(handle), (char *)buffer + *count,
                      (DWORD)KILN_MIN(size - *count, LARGEST_TRANSFER), &got, &at))
            return outcome(GetLastError() == ERROR_HANDLE_EOF ||
                           GetLastError() == ERROR_BROKEN_PIPE);
    }
    return 0;
}

// With NULL for `offset`, where the last write ended.
static int write_all(HANDLE file, const uint64_t *offset, KilnBytes bytes) {
    DWORD written;
    for (size_t done = 0; done < bytes.size; done += written) {
        OVERLAPPED at = place(offset ? *offset + done : 0);
        if (!WriteFile(file, bytes.data + done,
                       (DWORD)KILN_MIN(bytes.size - done, LARGEST_TRANSFER), &written,
                       offset ? &at : NULL))
            return last_error();
    }
    return 0;
}

// A console takes bytes in a code page of its own, so it is given UTF-16.
static int write_to_console(HANDLE console, KilnBytes bytes) {
    wchar_t *wide = calloc(bytes.size + 1, sizeof *wide);
    if (!wide)
        return ENOMEM;
    const int size = (int)KILN_MIN(bytes.size, LARGEST_TRANSFER);
    const int length = MultiByteToWideChar(CP_UTF8, 0, (const char *)bytes.data, size, wide, size);
    DWORD written;
    const int error = outcome(WriteConsoleW(console, wide, (DWORD)length, &written, NULL));
    free(wide);
    return error;
}

int os_write(int handle, KilnBytes bytes) {
    DWORD mode;
    if ((handle == OS_STANDARD_OUTPUT || handle == OS_STANDARD_ERROR) &&
        GetConsoleMode(handle_from(handle), &mode))
        return write_to_console(handle_from(handle), bytes);
    return write_all(handle_from(handle), NULL, bytes);
}

int os_write_at(int handle, uint64_t offset, KilnBytes bytes) {
    return write_all(handle_from(handle), &offset, bytes);
}

int os_extend(int handle, size_t count) {
    const LARGE_INTEGER distance = {.QuadPart = (LONGLONG)count};
    return outcome(SetFilePointerEx(handle_from(handle), distance, NULL, FILE_CURRENT) &&
                   SetEndOfFile(handle_from(handle)));
}

int os_open_store(const char *path, bool afresh, int *handle) {
    return open_path(path, GENERIC_READ | GENERIC_WRITE, afresh ? CREATE_ALWAYS : OPEN_ALWAYS,
                     handle);
}

// A lock keeps others from reading what it covers, so it covers a byte far past the end.
int os_lock(int handle) {
    OVERLAPPED at = place(UINT64_C(1) << 62);
    return outcome(LockFileEx(handle_from(handle), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &at));
}

int os_close(int handle) {
    return outcome(CloseHandle(handle_from(handle)));
}

int os_make_directory(const char *path) {
    wchar_t *wide = wide_path(path);
    const int error = outcome(wide && CreateDirectoryW(wide, NULL));
    free(wide);
    return error;
}

// An open file cannot be replaced, but can be renamed if its reader shares it as Kiln does. It is
// then deleted, and goes when that reader closes it.
static bool replace_open_file(const wchar_t *from, const wchar_t *to) {
    const size_t size = wcslen(from) + KILN_COUNT(L".old");
    wchar_t *aside = calloc(size, sizeof *aside);
    bool replaced = false;
    if (aside && MoveFileExW(to, wcscat(wcscpy(aside, from), L".old"), 0)) {
        replaced = MoveFileExW(from, to, 0);
        if (replaced)
            DeleteFileW(aside);
        else
            MoveFileExW(aside, to, 0);
    }
    free(aside);
    return replaced;
}

// A virus scanner or an indexer holds a new file for a moment, and shares it with nobody.
int os_rename(const char *from, const char *to) {
    enum { LONGEST_WAIT_MS = 2048 };
    wchar_t *wide_from = wide_path(from), *wide_to = wide_path(to);
    int error = outcome(wide_from && wide_to);
    for (DWORD wait = 1; !error; wait *= 2) {
        error = outcome(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
        if (error != EACCES && error != EBUSY)
            break;
        if (os_examine(to).kind == FILE_DIRECTORY)
            error = EISDIR;
        else
            error = wait > LONGEST_WAIT_MS ? EBUSY : 0;
        if (!error && replace_open_file(wide_from, wide_to))
            break;
        Sleep(error ? 0 : wait);
    }
    free(wide_from);
    free(wide_to);
    return error;
}

int os_remove(const char *path) {
    wchar_t *wide = wide_path(path);
    const int error = outcome(wide && (DeleteFileW(wide) || RemoveDirectoryW(wide)));
    free(wide);
    return error;
}
