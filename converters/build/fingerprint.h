// Telling whether a file has changed: first by its stamp, which costs a stat, then by its content.
#ifndef KILN_BUILD_FINGERPRINT_H
#define KILN_BUILD_FINGERPRINT_H

#include "converters/base/job.h"

enum { NO_FINGERPRINT = 0 }; // equals that of no file

// A file is examined once in a build, however many steps read it.
FileInfo examine_once(Job *job, const char *path);

uint64_t file_stamp(FileInfo info);

// The stamp, if the file is old enough that another write would change it; else NO_FINGERPRINT.
// `since_ns` is a time before the file was read.
uint64_t settled_stamp(FileInfo info, int64_t since_ns);

uint64_t content_hash(KilnBytes bytes);

// content_hash() of a file, or NO_FINGERPRINT if it cannot be read or is not as `expected` says.
uint64_t file_hash(Job *job, const char *path, FileInfo expected);

// For keys that stand for several values.
#define HASH_VALUE(key, value) hash_bytes(BYTES_OF(value), key)
uint64_t hash_text(uint64_t key, const char *text);

#endif
