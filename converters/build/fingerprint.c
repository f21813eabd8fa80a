#include "converters/build/fingerprint.h"

#include "converters/base/input.h"

enum { PIECE_BYTES = 64 * 1024 };

FileInfo examine_once(Job *job, const char *path) {
    const size_t *known = map_find(&job->dependency_index, text_bytes(path));
    return known ? job->dependencies.items[*known].info : input_examine(job, path);
}

uint64_t file_stamp(FileInfo info) {
    const uint64_t fields[] = {info.kind,
                               info.size,
                               info.device,
                               info.inode,
                               (uint64_t)info.modified_ns,
                               (uint64_t)info.changed_ns};
    return HASH_VALUE(0, fields);
}

uint64_t settled_stamp(FileInfo info, int64_t since_ns) {
    // Times in hundredths of a second come from a file system, such as FAT, with a coarse clock.
    const int64_t tick_ns = info.changed_ns % 10000000 ? 1 : 2000000000;
    return info.changed_ns + tick_ns <= since_ns ? file_stamp(info) : NO_FINGERPRINT;
}

// In pieces, so that file_hash() needs little memory.
uint64_t content_hash(KilnBytes bytes) {
    uint64_t hash = 1;
    for (size_t at = 0; at < bytes.size; at += PIECE_BYTES)
        hash = hash_bytes(kiln_slice(bytes, at, KILN_MIN(bytes.size - at, PIECE_BYTES)), hash);
    return hash;
}

uint64_t file_hash(Job *job, const char *path, FileInfo expected) {
    int handle;
    FileInfo info;
    if (expected.kind != FILE_REGULAR || job->host->open(job, path, &handle, &info))
        return NO_FINGERPRINT;
    uint8_t piece[PIECE_BYTES];
    uint64_t hash = 1;
    bool readable = file_stamp(info) == file_stamp(expected);
    for (uint64_t at = 0; readable && at < info.size; at += PIECE_BYTES) {
        size_t count = 0;
        readable =
            !job->host->read(job, handle, at, piece, KILN_MIN(info.size - at, PIECE_BYTES), &count);
        hash = hash_bytes((KilnBytes){piece, count}, hash);
    }
    job->host->close(handle);
    return readable ? hash : NO_FINGERPRINT;
}

uint64_t hash_text(uint64_t key, const char *text) {
    return hash_bytes(text_bytes(text), key + 1);
}
