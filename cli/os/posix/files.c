// Files and folders.
#include "cli/os.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/os/posix/outcome.h"
#include "converters/base/path.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#define CLOCK_REALTIME_COARSE CLOCK_REALTIME
#endif

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

int64_t os_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds(now);
}

static FileInfo info_from(const struct stat *status) {
    const FileKind other = S_ISDIR(status->st_mode) ? FILE_DIRECTORY : FILE_SPECIAL;
    return (FileInfo){
        .kind = S_ISREG(status->st_mode) ? FILE_REGULAR : other,
        .size = (uint64_t)status->st_size,
        .device = status->st_dev,
        .inode = status->st_ino,
        .modified_ns = nanoseconds(status->st_mtim),
        .changed_ns = nanoseconds(status->st_ctim),
    };
}

FileInfo os_examine(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? info_from(&status) : (FileInfo){0};
}

int os_list(Arena *arena, const char *directory, Texts *names) {
    DIR *stream = opendir(directory);
    if (!stream)
        return errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(stream));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            LIST_PUSH(arena, names, text_copy(arena, entry->d_name));
    const int error = errno;
    closedir(stream);
    return error;
}

const char *os_stored_name(Arena *arena, const char *path) {
    (void)arena;
    return path_name(path);
}

const char *os_real_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? text_copy(arena, resolved) : path;
}

int os_open(const char *path, int *handle, FileInfo *info) {
    *handle = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (*handle < 0 || fstat(*handle, &status) < 0)
        return errno;
    *info = info_from(&status);
    return 0;
}

int os_open_device(const char *path, int *handle) {
    *handle = strcmp(path, "-") == 0 ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_CLOEXEC);
    return outcome(*handle);
}

int os_create_temporary(Arena *arena, const char *directory, const char **path, int *handle) {
    // mkstemp would make the file private, whatever the umask says.
    do {
        struct timespec now;
        timespec_get(&now, TIME_UTC);
        *path = text_format(arena, "%s/.kiln-%08x.tmp", *directory ? directory : ".",
                            (unsigned)getpid() << 16 ^ (unsigned)now.tv_nsec);
        *handle = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (*handle < 0 && errno == EEXIST);
    return outcome(*handle);
}

int os_read(int handle, uint64_t offset, void *buffer, size_t size, size_t *count) {
    for (*count = 0; *count < size;) {
        char *at = (char *)buffer + *count;
        ssize_t got = pread(handle, at, size - *count, (off_t)(offset + *count));
        if (got < 0 && errno == ESPIPE)
            got = read(handle, at, size - *count);
        if (got <= 0)
            return outcome(got);
        *count += (size_t)got;
    }
    return 0;
}

int os_write(int handle, KilnBytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t written = write(handle, bytes.data + done, bytes.size - done);
        if (written < 0)
            return errno;
        done += (size_t)written;
    }
    return 0;
}

int os_extend(int handle, size_t count) {
    const off_t end = lseek(handle, (off_t)count, SEEK_CUR);
    return outcome(end < 0 ? end : ftruncate(handle, end));
}

int os_open_store(const char *path, bool afresh, int *handle) {
    *handle = open(path, O_RDWR | O_CREAT | O_CLOEXEC | (afresh ? O_TRUNC : 0), 0666);
    return outcome(*handle);
}

int os_write_at(int handle, uint64_t offset, KilnBytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t written =
            pwrite(handle, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        if (written < 0)
            return errno;
        done += (size_t)written;
    }
    return 0;
}

int os_lock(int handle) {
    return outcome(flock(handle, LOCK_EX));
}

int os_close(int handle) {
    return outcome(close(handle));
}

int os_make_directory(const char *path) {
    return outcome(mkdir(path, 0777));
}

int os_rename(const char *from, const char *to) {
    return outcome(rename(from, to));
}

int os_remove(const char *path) {
    return unlink(path) == 0 ? 0 : outcome(rmdir(path));
}
