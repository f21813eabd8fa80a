// Brings files in the output folder up to date. Each is made under a private name, then listed in
// the ledger, and only then renamed into place, so a kill at any moment leaves none unaccounted
// for.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/fingerprint.h"
#include "converters/build/folder.h"

typedef struct {
    const Folder *folder;
    const Delivery *delivery;
    const char *path, *temporary;
    FileInfo old;            // what is at `path`
    uint64_t old_hash, hash; // see content_hash()
    size_t entry;            // in the ledger
    char error[200];         // "" if all went well
} Update;

typedef LIST(Update) Updates;

static bool differs(const Update *update) {
    return update->hash != update->old_hash;
}

// --- On any thread

static bool prepare(Job *job, void *context) {
    Update *update = context;
    const Delivery *delivery = update->delivery;
    const Folder *folder = update->folder;
    KilnBytes bytes = {0};
    if (delivery->made)
        update->hash = file_hash(job, delivery->made, job->host->examine(job, delivery->made));
    else if (delivery->make(job, delivery->context, &bytes))
        update->hash = content_hash(bytes);
    else
        return false;
    update->old = job->host->examine(job, update->path);
    update->old_hash = file_hash(job, update->path, update->old);
    if (!differs(update) || folder->dry_run)
        return true;
    if (!delivery->made &&
        !check_written(job, update->path, folder_write_file(folder, update->temporary, bytes)))
        return false;
    folder->host->sign(update->temporary, ledger_signature(delivery->name, update->hash));
    return true;
}

static bool move_into_place(Job *job, void *context) {
    const Update *update = context;
    const Folder *folder = update->folder;
    if (!differs(update))
        return true;
    if (!check_written(job, update->path,
                       folder_move_file(job->arena, folder, update->temporary, update->path)))
        return false;
    folder->ledger.entries.items[update->entry].stamp =
        file_stamp(job->host->examine(job, update->path));
    return true;
}

typedef struct {
    Update *updates;
    bool (*work)(Job *job, void *update);
} Pass;

static void run_one(void *context, size_t index) {
    const Pass *pass = context;
    Update *update = &pass->updates[index];
    Arena arena = {0};
    Job job = job_child(update->folder->job, &arena, 1);
    if (!job_run(&job, update->path, pass->work, update))
        strncat(update->error, job.messages.items[job.messages.count - 1].text,
                sizeof update->error - 1);
    arena_free(&arena);
}

static bool run_pass(Job *job, const Updates *updates, bool (*work)(Job *job, void *update)) {
    job_parallel(job, updates->count, run_one, &(Pass){.updates = updates->items, .work = work});
    const char *last_error = "";
    for (size_t i = 0; i < updates->count; i++) {
        const Update *update = &updates->items[i];
        if (!*update->error || strcmp(update->error, last_error) == 0) // a full disk is one error
            continue;
        last_error = update->error;
        job_say(job, KILN_ERROR, update->path, 0, "%s", last_error);
    }
    return !*last_error;
}

// --- Whose file is there

// Where a file system ignores letter case, the ledger may have it under another name.
static bool is_listed_otherwise(const Ledger *ledger, const Update *update) {
    const uint64_t stamp = file_stamp(update->old);
    for (size_t i = 0; i < ledger->entries.count; i++)
        if (ledger->entries.items[i].stamp == stamp)
            return ledger->entries.items[i].claim != CLAIM_NONE;
    return false;
}

static bool is_ours(const Update *update) {
    const Folder *folder = update->folder;
    const char *name = update->delivery->name;
    if (update->old.kind != FILE_REGULAR || folder_is_source(folder, &update->old))
        return false;
    return ledger_claim(&folder->ledger, name, update->old_hash) != CLAIM_NONE ||
           folder->host->signature(update->path) == ledger_signature(name, update->old_hash) ||
           (folder->has_no_record && update->delivery->unlisted) ||
           is_listed_otherwise(&folder->ledger, update);
}

static bool check_nothing_is_lost(Job *job, const Update *update) {
    const FileInfo *old = &update->old;
    // A folder in the way is never replaced, and an empty file is what a power cut leaves.
    if (!differs(update) || old->kind == FILE_ABSENT || old->kind == FILE_DIRECTORY)
        return true;
    if (folder_is_source(update->folder, old))
        return job_fail(job, update->path,
                        "is also a source, through a link, and would be lost; name another "
                        "output folder");
    if ((old->kind == FILE_REGULAR && !old->size) || is_ours(update))
        return true;
    const LedgerEntry *entry = ledger_latest(&update->folder->ledger, update->delivery->name);
    const bool was_ours = entry && entry->claim != CLAIM_NONE;
    if (was_ours && update->delivery->keeps_changes)
        return true;
    return job_fail(job, update->path, "%s, and would be lost; move or delete it",
                    was_ours ? "has been changed since Kiln wrote it" : "was not written by Kiln");
}

// --- All of them

static void list_in_ledger(Folder *folder, Update *update) {
    LedgerEntry entry = {
        .name = update->delivery->name,
        .key = update->delivery->key,
        .hash = update->hash,
        .claim = differs(update) || is_ours(update) ? CLAIM_WRITTEN : CLAIM_NONE,
        .wanted = true,
    };
    entry.stamp = differs(update) ? NO_FINGERPRINT : folder_sign_again(folder, &entry);
    update->entry = folder->ledger.entries.count;
    ledger_add(folder->job->arena, &folder->ledger, entry);
}

static bool apply(Folder *folder, const Updates *updates) {
    Job *job = folder->job;
    if (!run_pass(job, updates, prepare))
        return false;
    bool is_safe = true, any_differs = false;
    for (size_t i = 0; i < updates->count; i++) {
        is_safe &= check_nothing_is_lost(job, &updates->items[i]);
        any_differs |= differs(&updates->items[i]);
    }
    if (!is_safe)
        return false;
    const bool has_old_files = folder->ledger.entries.count;
    for (size_t i = 0; i < updates->count; i++)
        list_in_ledger(folder, &updates->items[i]);
    bool applied = true;
    if (any_differs && !folder->dry_run) {
        if (!folder_save_ledger(folder))
            return false;
        for (size_t i = 0; i < updates->count && has_old_files; i++)
            if (differs(&updates->items[i]) && updates->items[i].old.kind != FILE_REGULAR)
                folder_make_way(folder, updates->items[i].delivery->name);
        applied = run_pass(job, updates, move_into_place);
    }
    for (size_t i = 0; i < updates->count; i++)
        if (differs(&updates->items[i]) && !*updates->items[i].error)
            LIST_PUSH(job->arena, &folder->written, updates->items[i].delivery->name);
    return applied;
}

bool folder_deliver(Folder *folder, const Delivery *deliveries, size_t count) {
    Arena *arena = folder->job->arena;
    Updates updates = {0};
    for (const Delivery *delivery = deliveries; delivery < deliveries + count; delivery++) {
        if (!delivery->made && folder_holds(folder, delivery->name, delivery->key))
            continue;
        const char *temporary =
            text_format(arena, "%s/" PRIVATE_FOLDER "/%zu.tmp", folder->path, updates.count);
        LIST_PUSH(arena, &updates,
                  (Update){.folder = folder,
                           .delivery = delivery,
                           .path = path_join(arena, folder->path, delivery->name),
                           .temporary = delivery->made ? delivery->made : temporary});
    }
    const bool applied = apply(folder, &updates);
    for (size_t i = 0; i < updates.count && !folder->dry_run; i++)
        if (!applied || updates.items[i].delivery->made)
            folder->host->remove(updates.items[i].temporary);
    return applied;
}
