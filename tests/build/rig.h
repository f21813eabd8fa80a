// Builds on the disk in memory, and small art to build.
#ifndef KILN_TESTS_BUILD_RIG_H
#define KILN_TESTS_BUILD_RIG_H

#include "tests/support/memory_disk.h"
#include "tests/support/unit.h"

// Each text is a list, with a space after each item.
typedef struct {
    bool succeeded;
    const char *converted, *written, *removed;
    const char *messages; // "file: text", for warnings and errors
} Outcome;

// Formats the disk. All that the calls below give lives in the job's arena.
void rig_start(Job *job, bool keeps_signatures);

Outcome build_into(const char *art_folders, const char *output);

// Builds art into out, and fails the test unless that succeeds, or unless it fails with `part`.
Outcome build(void);
void build_refuses(const char *part);

void put_text(const char *path, const char *text);
void put_picture(const char *path, unsigned side, unsigned seed);
void put_square(const char *path, const char *texture); // an OBJ, with its MTL beside it

const char *text_at(const char *path); // "(none)" if there is no such file
bool same_bytes(const char *path, const char *other);
const char *listing(const char *folder);
size_t count_in(const char *text, const char *part);

#endif
