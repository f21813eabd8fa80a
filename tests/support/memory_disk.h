// A file system in memory, with links, for testing `kiln build`. There is one at a time, and its
// working folder is its root. The jobs on it have one thread.
#ifndef KILN_TESTS_MEMORY_DISK_H
#define KILN_TESTS_MEMORY_DISK_H

#include "converters/base/job.h"

extern const Host memory_disk_host;

// Starts an empty one, which lives in `arena`.
void disk_format(Arena *arena, bool keeps_signatures);

// Lets so many more changes through, the last one torn, and then fails every change, as if the
// process were dead. DISK_NO_KILL ends that.
#define DISK_NO_KILL SIZE_MAX
void disk_kill_after(size_t changes);
bool disk_was_killed(void);

// These make the folders that they need. A file that is there is edited in place.
void disk_write(const char *path, KilnBytes bytes);
void disk_link(const char *path, const char *target); // the target counts from the root

void disk_remove(const char *path); // with all that is under it; a link is not followed

FileKind disk_kind(const char *path);
KilnBytes disk_read(const char *path); // NULL data unless it is a file
size_t disk_bytes_read(const char *path);

// Every file and folder under `folder`, counted from there and sorted. Links are followed, and
// hidden names are left out.
Texts disk_tree(const char *folder);

#endif
