// The C header that tells a game where its files and save slots are.
#ifndef KILN_N64DD_DISK_HEADER_H
#define KILN_N64DD_DISK_HEADER_H

#include "converters/n64dd/disk/disk.h"

// `name` is the header's own, for its include guard.
KilnBytes dd_header(Arena *arena, const KilnDdId *id, const KilnDdDirectory *directory,
                    const char *name);

bool dd_write_header(Job *job, const DdDisk *disk, const char *path);

#endif
