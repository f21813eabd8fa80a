#include "converters/build/folder.h"

#include <errno.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/build/fingerprint.h"

// --- Files

const char *folder_private_path(Arena *arena, const Folder *folder, const char *name) {
    return path_join(arena, path_join(arena, folder->path, PRIVATE_FOLDER), name);
}

bool check_written(Job *job, const char *path, int error) {
    return !error || job_fail(job, path, "cannot be written: %s", strerror(error));
}

static int make_directories(Arena *arena, const Folder *folder, const char *path) {
    int error = folder->host->make_directory(path);
    if (error == ENOENT && *path && !make_directories(arena, folder, path_directory(arena, path)))
        error = folder->host->make_directory(path);
    return error == EEXIST ? 0 : error; // if that is a file, what goes into it will fail
}

int folder_write_file(const Folder *folder, const char *path, KilnBytes bytes) {
    int handle;
    const int error = folder->host->open(path, true, &handle);
    if (error)
        return error;
    const int write_error = folder->host->write(handle, 0, bytes);
    const int close_error = folder->host->close(handle);
    return write_error ? write_error : close_error;
}

int folder_move_file(Arena *arena, const Folder *folder, const char *from, const char *to) {
    int error = folder->host->rename(from, to);
    if (error != ENOENT)
        return error;
    error = make_directories(arena, folder, path_directory(arena, to));
    return error ? error : folder->host->rename(from, to);
}

KilnBytes folder_read_private(const Folder *folder, const char *name) {
    Job quiet = job_child(folder->job, folder->job->arena, 1);
    KilnBytes bytes;
    const bool read = input_bytes(&quiet, folder_private_path(quiet.arena, folder, name), &bytes);
    return read ? bytes : (KilnBytes){0};
}

bool folder_write_private(const Folder *folder, const char *name, KilnBytes bytes) {
    Arena *arena = folder->job->arena;
    const char *path = folder_private_path(arena, folder, name);
    const char *temporary = path_with_extension(arena, path, "tmp");
    const int error = folder_write_file(folder, temporary, bytes);
    return check_written(folder->job, path, error ? error : folder->host->rename(temporary, path));
}

static FileInfo examine(const Folder *folder, const char *path) {
    return folder->job->host->examine(folder->job, path);
}

// --- Opening

void folder_close(void *object) {
    Folder *folder = object;
    if (folder->lock >= 0)
        folder->host->close(folder->lock);
    folder->lock = -1;
}

static int lock(Folder *folder) {
    Arena *arena = folder->job->arena;
    int error = make_directories(arena, folder, path_join(arena, folder->path, PRIVATE_FOLDER));
    if (!error)
        error =
            folder->host->open(folder_private_path(arena, folder, "lock"), false, &folder->lock);
    return error ? error : folder->host->lock(folder->lock);
}

static void remove_temporaries(const Folder *folder) {
    Job *job = folder->job;
    Texts names = {0};
    job->host->list(job, folder_private_path(job->arena, folder, ""), &names);
    for (size_t i = 0; i < names.count; i++)
        if (path_has_extension(names.items[i], "tmp"))
            folder->host->remove(folder_private_path(job->arena, folder, names.items[i]));
}

Folder *folder_open(Job *job, const char *path, const SourceFiles *sources, bool dry_run) {
    Arena *arena = job->arena;
    Folder *folder = ARENA_NEW(arena, Folder, 1);
    *folder = (Folder){
        .job = job, .host = job->host->folders, .path = path, .dry_run = dry_run, .lock = -1};
    arena_defer(arena, folder_close, folder);
    if (!dry_run) {
        if (!check_written(job, path, lock(folder)))
            return NULL;
        remove_temporaries(folder);
    }
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].info.kind == FILE_REGULAR)
            map_add(arena, &folder->sources, file_identity(&sources->items[i].info), i);
    if (!ledger_read(arena, folder_read_private(folder, "ledger"), &folder->ledger)) {
        folder->ledger.changed = true;
        folder->has_no_record = ledger_recover(job, path, &folder->ledger);
    }
    return folder;
}

// --- Keeping

bool folder_is_source(const Folder *folder, const FileInfo *info) {
    return info->kind == FILE_REGULAR && map_find(&folder->sources, file_identity(info));
}

uint64_t folder_sign_again(const Folder *folder, const LedgerEntry *entry) {
    const char *path = path_join(folder->job->arena, folder->path, entry->name);
    const uint64_t signature = ledger_signature(entry->name, entry->hash);
    if (entry->claim == CLAIM_WRITTEN && !folder->dry_run &&
        folder->host->signature(path) != signature)
        folder->host->sign(path, signature);
    return file_stamp(examine(folder, path));
}

bool folder_holds(Folder *folder, const char *name, uint64_t key) {
    LedgerEntry *entry = ledger_latest(&folder->ledger, name);
    if (!entry || entry->key != key)
        return false;
    const char *path = path_join(folder->job->arena, folder->path, name);
    const FileInfo info = examine(folder, path);
    if (entry->stamp != file_stamp(info)) {
        if (entry->hash != file_hash(folder->job, path, info))
            return false;
        entry->stamp = folder_sign_again(folder, entry);
        folder->ledger.changed = true;
    }
    if (entry->claim != CLAIM_NONE && folder_is_source(folder, &info)) {
        entry->claim = CLAIM_NONE;
        folder->ledger.changed = true;
    }
    entry->wanted = true;
    return true;
}

void folder_keep(Folder *folder, const char *name) {
    LedgerEntry *entry = ledger_latest(&folder->ledger, name);
    if (entry)
        entry->wanted = true;
}

// --- Removing

static bool may_remove(const LedgerEntry *entry) {
    // Only a copied file can have been a source. These are what Kiln 0.1 converted to; the list is
    // frozen, so a stale file of a later kind is left if neither a ledger nor a signature shows it.
    static const char converted[] = "tim tmd vag vab seq xa gsp kbm kpc ksp kfn kmp kar html";
    return entry->claim == CLAIM_WRITTEN ||
           (entry->claim == CLAIM_INHERITED && path_has_extension(entry->name, converted));
}

static void remove_if_ours(Folder *folder, const LedgerEntry *entry) {
    Arena *arena = folder->job->arena;
    const char *path = path_join(arena, folder->path, entry->name);
    const FileInfo info = examine(folder, path);
    if (!may_remove(entry) || folder_is_source(folder, &info))
        return;
    // With no file, a kill may still have left its folders.
    if (info.kind != FILE_ABSENT) {
        if (file_hash(folder->job, path, info) != entry->hash ||
            (!folder->dry_run && folder->host->remove(path)))
            return;
        LIST_PUSH(arena, &folder->removed, entry->name);
    }
    for (const char *parent = path_directory(arena, entry->name); *parent && !folder->dry_run;
         parent = path_directory(arena, parent)) {
        // The last slash keeps a file or a link of that name from being removed.
        const int error = folder->host->remove(text_format(arena, "%s/%s/", folder->path, parent));
        if (error && error != ENOENT)
            break;
    }
}

static void remove_if_stale(Folder *folder, const LedgerEntry *entry) {
    if (!ledger_latest(&folder->ledger, entry->name)->wanted)
        remove_if_ours(folder, entry);
}

void folder_make_way(Folder *folder, const char *name) {
    Arena *arena = folder->job->arena;
    const Ledger *ledger = &folder->ledger;
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const KilnBytes parent = {(const uint8_t *)name, (size_t)(slash - name)};
        const size_t *latest = map_find(&ledger->latest, parent);
        for (size_t next = latest ? *latest + 1 : 0; next;
             next = ledger->entries.items[next - 1].older)
            remove_if_stale(folder, &ledger->entries.items[next - 1]);
    }
    if (examine(folder, path_join(arena, folder->path, name)).kind != FILE_DIRECTORY)
        return;
    const char *inside = path_join(arena, name, "");
    for (size_t i = 0; i < ledger->entries.count; i++)
        if (text_starts_with(ledger->entries.items[i].name, inside))
            remove_if_stale(folder, &ledger->entries.items[i]);
}

// Where a file system ignores letter case, an old name may lead to a file that is wanted.
static bool leads_to_wanted_file(const Folder *folder, const char *name, Map *wanted_stamps) {
    Arena *arena = folder->job->arena;
    const Ledger *ledger = &folder->ledger;
    const bool indexed = wanted_stamps->count;
    for (size_t i = 0; i < ledger->entries.count && !indexed; i++)
        if (ledger->entries.items[i].wanted)
            map_add(arena, wanted_stamps, BYTES_OF(ledger->entries.items[i].stamp), 0);
    const uint64_t stamp = file_stamp(examine(folder, path_join(arena, folder->path, name)));
    return map_find(wanted_stamps, BYTES_OF(stamp));
}

// --- Finishing

bool folder_save_ledger(const Folder *folder) {
    KilnWriter bytes = arena_writer(folder->job->arena);
    for (size_t i = 0; i < folder->ledger.entries.count; i++)
        ledger_write_entry(&bytes, &folder->ledger.entries.items[i]);
    return folder_write_private(folder, "ledger", kiln_written(&bytes));
}

bool folder_finish(Folder *folder, bool remove_stale) {
    const Ledger *ledger = &folder->ledger;
    KilnWriter kept = arena_writer(folder->job->arena);
    bool changed = ledger->changed;
    Map wanted_stamps = {0};
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const LedgerEntry *entry = &ledger->entries.items[i];
        const LedgerEntry *latest = ledger_latest(ledger, entry->name);
        // An entry with no stamp was never seen to take its place, so the older ones still count.
        const bool is_settled = latest->wanted && latest->stamp;
        if (is_settled ? entry == latest : latest->wanted || !remove_stale) {
            ledger_write_entry(&kept, entry);
            continue;
        }
        changed = true;
        if (!latest->wanted && !leads_to_wanted_file(folder, entry->name, &wanted_stamps))
            remove_if_ours(folder, entry);
    }
    return folder->dry_run || !changed ||
           folder_write_private(folder, "ledger", kiln_written(&kept));
}
