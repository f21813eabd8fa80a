// What the files that go on a disc turn out to be: their sizes, and how to take them.
#ifndef KILN_PS1_DISC_SOURCES_H
#define KILN_PS1_DISC_SOURCES_H

#include "converters/base/input.h"
#include "converters/ps1/disc/disc.h"

// The first `size` bytes of a file, or all of a shorter one. Also sets its `size`.
bool disc_read_head(Job *job, DiscEntry *entry, size_t size, KilnBytes *head);

// Sets the size of a file that is taken as it is.
bool disc_measure_file(Job *job, DiscEntry *entry);

// Makes a file a stream if it holds sectors with their subheaders. If it does not, it stays plain
// data, unless it `must` be a stream: then it is a silent video or an error.
bool disc_measure_stream(Job *job, DiscEntry *entry, bool must);

bool disc_load_license(Job *job, Disc *disc, const char *path);

// What a disc without SYSTEM.CNF boots, or NULL.
const char *disc_default_boot_path(const Disc *disc);

// Gives the path that the disc boots, or NULL, and takes SYSTEM.CNF into memory. With `strict`, a
// SYSTEM.CNF that boots nothing is an error, not a warning.
bool disc_find_boot_path(Job *job, Disc *disc, bool strict, const char **path);

// Turns the boot file into a PS-EXE if it is an ELF, and checks it.
bool disc_prepare_program(Job *job, DiscEntry *program, bool strict);

bool disc_fail_without_program(Job *job, const Disc *disc, const char *path);

#endif
