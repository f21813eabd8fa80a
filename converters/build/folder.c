// An entry is appended to the ledger before its file takes its place, and a file is removed only
// if it still holds the bytes that an entry gives. So a kill at any moment loses nothing.
#include "converters/build/folder.h"

#include <errno.h>
#include <string.h>

#include "cli/disk_host.h"
#include "cli/os.h"
#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/base/stored.h"
#include "converters/build/fingerprint.h"

// Seeds the checksum of each entry, so that a ledger of another layout reads as empty.
enum { LEDGER_VERSION = 1 };

const char *folder_private_path(Arena *arena, const Folder *folder, const char *name) {
    return path_join(arena, path_join(arena, folder->path, PRIVATE_FOLDER), name);
}

static bool written(Job *job, const char *path, int error) {
    return !error || job_fail(job, path, "cannot be written: %s", strerror(error));
}

static int make_directories(Arena *arena, const char *path) {
    int error = os_make_directory(path);
    if (error == ENOENT && *path && !make_directories(arena, path_directory(arena, path)))
        error = os_make_directory(path);
    return error != EEXIST ? error : os_examine(path).kind == FILE_DIRECTORY ? 0 : ENOTDIR;
}

static int write_file(const char *path, KilnBytes bytes) {
    int handle;
    const int error = os_open_store(path, true, &handle);
    if (error)
        return error;
    const int write_error = os_write(handle, bytes);
    const int close_error = os_close(handle);
    return write_error ? write_error : close_error;
}

static int move_into_place(Arena *arena, const char *from, const char *to) {
    int error = os_rename(from, to);
    if (error == ENOENT && !(error = make_directories(arena, path_directory(arena, to))))
        error = os_rename(from, to);
    return error;
}

KilnBytes folder_read_private(const Folder *folder, const char *name) {
    Job quiet = {folder->job->arena, &reading_host};
    KilnBytes bytes;
    const bool read = input_bytes(&quiet, folder_private_path(quiet.arena, folder, name), &bytes);
    return read ? bytes : (KilnBytes){0};
}

bool folder_write_private(const Folder *folder, const char *name, KilnBytes bytes) {
    Arena *arena = folder->job->arena;
    const char *path = folder_private_path(arena, folder, name);
    const char *temporary = path_with_extension(arena, path, "tmp");
    const int error = write_file(temporary, bytes);
    return written(folder->job, path, error ? error : os_rename(temporary, path));
}

// --- The ledger

static void write_entry(KilnWriter *writer, const LedgerEntry *entry) {
    const size_t start = writer->size;
    write_string(writer, entry->name);
    kiln_write_le64(writer, entry->key);
    kiln_write_le64(writer, entry->hash);
    kiln_write_le64(writer, entry->stamp);
    const KilnBytes fields = {writer->data + start, writer->size - start};
    kiln_write_le64(writer, hash_bytes(fields, LEDGER_VERSION));
}

static void add_entry(Folder *folder, LedgerEntry entry) {
    Arena *arena = folder->job->arena;
    if (!map_add(arena, &folder->latest, text_bytes(entry.name), folder->ledger.count)) {
        *map_find(&folder->latest, text_bytes(entry.name)) = folder->ledger.count;
        folder->ledger_changed = true;
    }
    LIST_PUSH(arena, &folder->ledger, entry);
}

static void read_ledger(Folder *folder) {
    KilnReader reader = kiln_reader(folder_read_private(folder, "ledger"));
    while (kiln_reader_left(&reader)) {
        const size_t start = reader.offset;
        LedgerEntry entry = {read_string(&reader)};
        entry.key = kiln_read_le64(&reader);
        entry.hash = kiln_read_le64(&reader);
        entry.stamp = kiln_read_le64(&reader);
        const KilnBytes fields = kiln_slice(reader.bytes, start, reader.offset - start);
        if (kiln_read_le64(&reader) != hash_bytes(fields, LEDGER_VERSION) ||
            !path_stays_inside(entry.name)) {
            folder->ledger_changed = true;
            return;
        }
        add_entry(folder, entry);
        folder->journal_size = reader.offset;
    }
}

static int journal(Arena *arena, Folder *folder, const LedgerEntry *entry) {
    KilnWriter bytes = arena_writer(arena);
    write_entry(&bytes, entry);
    return os_write_at(folder->journal, atomic_fetch_add(&folder->journal_size, bytes.size),
                       kiln_written(&bytes));
}

static LedgerEntry *find_entry(const Folder *folder, const char *name) {
    const size_t *index = map_find(&folder->latest, text_bytes(name));
    return index ? &folder->ledger.items[*index] : NULL;
}

void folder_close(void *object) {
    Folder *folder = object;
    if (folder->journal >= 0)
        os_close(folder->journal);
    if (folder->lock >= 0)
        os_close(folder->lock);
    folder->journal = folder->lock = -1;
}

static void remove_litter(const Folder *folder) {
    Arena *arena = folder->job->arena;
    Texts names = {0};
    os_list(arena, folder_private_path(arena, folder, ""), &names);
    for (size_t i = 0; i < names.count; i++)
        if (!text_in_list(names.items[i], "lock ledger cache store"))
            os_remove(folder_private_path(arena, folder, names.items[i]));
}

Folder *folder_open(Job *job, const char *path, bool dry_run) {
    Arena *arena = job->arena;
    Folder *folder = ARENA_NEW(arena, Folder, 1);
    *folder = (Folder){job, path, dry_run, .lock = -1, .journal = -1};
    arena_defer(arena, folder_close, folder);
    if (!dry_run) {
        int error = make_directories(arena, path_join(arena, path, PRIVATE_FOLDER));
        if (!error)
            error = os_open_store(folder_private_path(arena, folder, "lock"), false, &folder->lock);
        if (!error)
            error = os_lock(folder->lock);
        if (!error)
            error = os_open_store(folder_private_path(arena, folder, "ledger"), false,
                                  &folder->journal);
        if (!written(job, path, error))
            return NULL;
        remove_litter(folder);
    }
    read_ledger(folder);
    return folder;
}

// --- Removing

// A file that someone has edited since is theirs now.
static void remove_if_ours(Folder *folder, const LedgerEntry *entry) {
    Arena *arena = folder->job->arena;
    const char *path = path_join(arena, folder->path, entry->name);
    if (file_hash(path, os_examine(path)) != entry->hash || (!folder->dry_run && os_remove(path)))
        return;
    LIST_PUSH(arena, &folder->removed, entry->name);
    const char *parent = path_directory(arena, entry->name);
    while (*parent && !folder->dry_run &&
           !os_remove(text_format(arena, "%s/%s/", folder->path, parent)))
        parent = path_directory(arena, parent);
}

// Removes a stale file that has the name of a folder now needed, and the reverse.
static void clear_the_way(Folder *folder, const char *name) {
    Arena *arena = folder->job->arena;
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        const size_t *index =
            map_find(&folder->latest, (KilnBytes){(const uint8_t *)name, (size_t)(slash - name)});
        if (index && !folder->ledger.items[*index].wanted)
            remove_if_ours(folder, &folder->ledger.items[*index]);
    }
    if (os_examine(path_join(arena, folder->path, name)).kind != FILE_DIRECTORY)
        return;
    const char *inside = path_join(arena, name, "");
    for (const LedgerEntry *entry = folder->ledger.items;
         entry < folder->ledger.items + folder->ledger.count; entry++)
        if (!entry->wanted && text_starts_with(entry->name, inside))
            remove_if_ours(folder, entry);
}

// --- Delivering

bool folder_holds(Folder *folder, const char *name, uint64_t key) {
    LedgerEntry *entry = find_entry(folder, name);
    if (!entry || entry->key != key)
        return false;
    const char *path = path_join(folder->job->arena, folder->path, name);
    const FileInfo info = os_examine(path);
    if (entry->stamp != file_stamp(info)) {
        if (entry->hash != file_hash(path, info))
            return false;
        entry->stamp = file_stamp(info);
        folder->ledger_changed = true;
    }
    entry->wanted = true;
    return true;
}

bool folder_knows(const Folder *folder, const char *name) {
    return find_entry(folder, name);
}

void folder_keep(Folder *folder, const char *name) {
    LedgerEntry *entry = find_entry(folder, name);
    if (entry)
        entry->wanted = true;
}

typedef struct {
    Folder *folder;
    const Delivery *delivery;
    const char *path, *temporary;
    LedgerEntry entry;
    bool delivered, rewritten;
    char error[200];
} Parcel;

// Puts `bytes`, or with NULL data the temporary file, in place of a file that differs from them.
static bool replace(Job *job, Parcel *parcel, KilnBytes bytes) {
    const FileInfo existing = os_examine(parcel->path);
    parcel->rewritten = file_hash(parcel->path, existing) != parcel->entry.hash;
    if (parcel->rewritten && !parcel->folder->dry_run) {
        int error = bytes.data ? write_file(parcel->temporary, bytes) : 0;
        error = error ? error : journal(job->arena, parcel->folder, &parcel->entry);
        error = error ? error : move_into_place(job->arena, parcel->temporary, parcel->path);
        if (error)
            os_remove(parcel->temporary);
        if (!written(job, parcel->path, error))
            return false;
    }
    parcel->entry.stamp = file_stamp(parcel->rewritten ? os_examine(parcel->path) : existing);
    return true;
}

static bool make_and_replace(Job *job, void *context) {
    Parcel *parcel = context;
    KilnBytes bytes = {0};
    if (!parcel->delivery->make(job, parcel->delivery->context, &bytes))
        return false;
    parcel->entry.hash = content_hash(bytes);
    return replace(job, parcel, bytes.data ? bytes : text_bytes(""));
}

static void deliver(void *context, size_t index) {
    Parcel *parcel = (Parcel *)context + index;
    Arena arena = {0};
    Job job = {&arena, &reading_host};
    parcel->delivered = job_run(&job, parcel->path, make_and_replace, parcel);
    if (!parcel->delivered && job.messages.count)
        strncat(parcel->error, job.messages.items[job.messages.count - 1].text,
                sizeof parcel->error - 1);
    arena_free(&arena);
}

static Parcel new_parcel(Folder *folder, const char *name, uint64_t key) {
    return (Parcel){folder, .path = path_join(folder->job->arena, folder->path, name),
                    .entry = {name, key, .wanted = true}};
}

static void sign_for(Folder *folder, const Parcel *parcel) {
    add_entry(folder, parcel->entry);
    folder->ledger_changed = true;
    if (parcel->rewritten)
        LIST_PUSH(folder->job->arena, &folder->written, parcel->entry.name);
}

bool folder_deliver(Folder *folder, const Delivery *deliveries, size_t count) {
    Job *job = folder->job;
    LIST(Parcel) parcels = {0};
    for (const Delivery *delivery = deliveries; delivery < deliveries + count; delivery++) {
        if (folder_holds(folder, delivery->name, delivery->key))
            continue;
        if (folder->ledger.count && !folder->dry_run)
            clear_the_way(folder, delivery->name);
        Parcel parcel = new_parcel(folder, delivery->name, delivery->key);
        parcel.delivery = delivery;
        parcel.temporary =
            text_format(job->arena, "%s/" PRIVATE_FOLDER "/%zu.tmp", folder->path, parcels.count);
        LIST_PUSH(job->arena, &parcels, parcel);
    }
    job_parallel(job, parcels.count, deliver, parcels.items);

    const char *last_error = NULL;
    for (size_t i = 0; i < parcels.count; i++) {
        const Parcel *parcel = &parcels.items[i];
        if (parcel->delivered)
            sign_for(folder, parcel);
        else if (!last_error || strcmp(last_error, parcel->error) != 0) // a full disk is one error
            job_say(job, KILN_ERROR, parcel->path, 0, "%s", last_error = parcel->error);
    }
    return !last_error;
}

bool folder_adopt(Folder *folder, const char *name, uint64_t key, const char *made) {
    Parcel parcel = new_parcel(folder, name, key);
    parcel.temporary = made;
    parcel.entry.hash = file_hash(made, os_examine(made));
    if (!replace(folder->job, &parcel, (KilnBytes){0}))
        return false;
    os_remove(made);
    sign_for(folder, &parcel);
    return true;
}

// --- Finishing

// Where a file system ignores letter case, an old name may lead to a file that is wanted.
static bool is_wanted_file(Folder *folder, const char *name) {
    Arena *arena = folder->job->arena;
    if (!folder->wanted_stamps.count)
        for (const LedgerEntry *entry = folder->ledger.items;
             entry < folder->ledger.items + folder->ledger.count; entry++)
            if (entry->wanted)
                map_add(arena, &folder->wanted_stamps, BYTES_OF(entry->stamp), 0);
    const uint64_t stamp = file_stamp(os_examine(path_join(arena, folder->path, name)));
    return map_find(&folder->wanted_stamps, BYTES_OF(stamp));
}

bool folder_finish(Folder *folder, bool remove_stale) {
    LIST(const LedgerEntry *) kept = {0};
    for (size_t i = 0; i < folder->ledger.count; i++) {
        const LedgerEntry *entry = &folder->ledger.items[i];
        const LedgerEntry *latest = entry->wanted ? entry : find_entry(folder, entry->name);
        if (latest->wanted ? entry == latest : !remove_stale)
            LIST_PUSH(folder->job->arena, &kept, entry);
        else if (!latest->wanted && !is_wanted_file(folder, entry->name))
            remove_if_ours(folder, entry);
    }
    if (folder->dry_run || (!folder->ledger_changed && kept.count == folder->ledger.count))
        return true;
    KilnWriter ledger = arena_writer(folder->job->arena);
    for (size_t i = 0; i < kept.count; i++)
        write_entry(&ledger, kept.items[i]);
    return folder_write_private(folder, "ledger", kiln_written(&ledger));
}
