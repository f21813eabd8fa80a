// The output folder. Kiln replaces or removes a file there only if it wrote it, and nobody has
// edited it since. Kiln's own files live in the subfolder .kiln.
#ifndef KILN_BUILD_FOLDER_H
#define KILN_BUILD_FOLDER_H

#include "converters/build/ledger.h"
#include "converters/build/sources.h"

#define PRIVATE_FOLDER ".kiln"

typedef struct {
    Job *job;
    const FolderHost *host;
    const char *path;
    bool dry_run; // nothing is touched
    int lock;
    Ledger ledger;
    bool has_no_record; // a build left files here, but neither a ledger nor signatures
    Map sources;        // their identities, since a link can make one its own output
    Texts written, removed;
} Folder;

// Waits for any other build into the same folder. It closes with the job's arena.
Folder *folder_open(Job *job, const char *path, const SourceFiles *sources, bool dry_run);

void folder_close(void *object); // lets the next build in

// A name that ends in ".tmp" lasts only until the next build.
const char *folder_private_path(Arena *arena, const Folder *folder, const char *name);

// One of Kiln's own files, or no bytes if it cannot be read.
KilnBytes folder_read_private(const Folder *folder, const char *name);
bool folder_write_private(const Folder *folder, const char *name, KilnBytes bytes);

// Fails, about `path`, unless `error` is 0.
bool check_written(Job *job, const char *path, int error);

// Any thread may call these two. They give 0 or an errno value.
int folder_write_file(const Folder *folder, const char *path, KilnBytes bytes);
int folder_move_file(Arena *arena, const Folder *folder, const char *from, const char *to);

bool folder_is_source(const Folder *folder, const FileInfo *info);

// For a file that holds the entry's bytes, but may have lost its signature in a copy, or be older
// than signatures. Gives its stamp.
uint64_t folder_sign_again(const Folder *folder, const LedgerEntry *entry);

// Whether a file still is what was made for `key`; if so it is kept.
bool folder_holds(Folder *folder, const char *name, uint64_t key);

// Spares a file that this build did not make.
void folder_keep(Folder *folder, const char *name);

// Removes stale files that have the names of folders which `name` needs, and the reverse.
void folder_make_way(Folder *folder, const char *name);

bool folder_save_ledger(const Folder *folder);

// Saves the ledger, after removing, if asked, what Kiln once wrote and no longer wants.
bool folder_finish(Folder *folder, bool remove_stale);

// --- folder_update.c

// A file that is to be in the folder. `make` is called, on any thread, only if `key` or the file
// has changed; the file is written only if its bytes would.
typedef struct {
    const char *name;
    uint64_t key;
    bool (*make)(Job *job, const void *context, KilnBytes *bytes);
    const void *context;
    const char *made;   // in place of `make`, for what is too large for memory: a private file
    bool keeps_changes; // it holds what a game has written to the file that Kiln wrote before
    bool unlisted;      // neither assets.h nor an archive shows that an earlier build wrote it
} Delivery;

// Changes no file unless all can be made, and none would be lost.
bool folder_deliver(Folder *folder, const Delivery *deliveries, size_t count);

#endif
