// The output folder: its lock, and a ledger of the files that Kiln wrote there, which are the only
// ones that it will ever remove. Kiln's own files live in its subfolder .kiln.
#ifndef KILN_BUILD_FOLDER_H
#define KILN_BUILD_FOLDER_H

#include <stdatomic.h>

#include "converters/base/job.h"

#define PRIVATE_FOLDER ".kiln"

typedef struct {
    const char *name;
    uint64_t key, hash, stamp;
    bool wanted; // by this build
} LedgerEntry;

typedef struct {
    Job *job;
    const char *path;
    bool dry_run; // nothing is touched
    int lock, journal;
    _Atomic uint64_t journal_size;
    LIST(LedgerEntry) ledger;
    Map latest;        // entry, by name
    Map wanted_stamps; // filled in when the first stale file is met
    bool ledger_changed;
    Texts written, removed;
} Folder;

// A file that is to be in the folder. `make` is called, on any thread, only if `key` or the file
// has changed; the file is written only if its bytes would.
typedef struct {
    const char *name;
    uint64_t key;
    bool (*make)(Job *job, const void *context, KilnBytes *bytes);
    const void *context;
} Delivery;

// Waits for any other build into the same folder. It closes with the job's arena.
Folder *folder_open(Job *job, const char *path, bool dry_run);

void folder_close(void *object); // lets the next build in

const char *folder_private_path(Arena *arena, const Folder *folder, const char *name);

// One of Kiln's own files, or no bytes if it cannot be read.
KilnBytes folder_read_private(const Folder *folder, const char *name);
bool folder_write_private(const Folder *folder, const char *name, KilnBytes bytes);

bool folder_deliver(Folder *folder, const Delivery *deliveries, size_t count);

// For a file too large for memory. Whether it still is what was made for `key`; if so it is kept.
bool folder_holds(Folder *folder, const char *name, uint64_t key);

// Moves such a file into place from `made`, unless the folder's own is the same.
bool folder_adopt(Folder *folder, const char *name, uint64_t key, const char *made);

// Whether the ledger says that Kiln once wrote a file of this name.
bool folder_knows(const Folder *folder, const char *name);

// Spares a file, if Kiln wrote it, that this build did not make.
void folder_keep(Folder *folder, const char *name);

// Saves the ledger, after removing, if asked, what Kiln once wrote and no longer wants.
bool folder_finish(Folder *folder, bool remove_stale);

#endif
