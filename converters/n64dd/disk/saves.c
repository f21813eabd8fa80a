#include "converters/n64dd/disk/saves.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/volume.h"

// --- Slots -----------------------------------------------------------------------------------

void dd_write_slot(Arena *arena, DdDisk *disk, const KilnDdEntry *slot, KilnBytes contents) {
    const unsigned type = disk->system.type;
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    int lba = slot->lba;
    for (unsigned copy = 0; copy < slot->copies; copy++) {
        const int end = kiln_dd_copy_lba(slot, type, copy + 1);
        KilnDdSlotPass pass = {.checksum = slot->checksum,
                               .size = kiln_dd_bytes_between(type, lba, end),
                               .crc32 = dd_crc32};
        for (; lba < end; lba++) {
            const uint32_t size = dd_block_bytes(disk, lba);
            kiln_dd_slot_write(&pass, contents, block, size);
            dd_write_bytes(arena, disk, lba, (KilnBytes){block, size});
        }
    }
    disk->system.ram_start = dd_ram_lba(disk);
    disk->system.ram_end = KILN_MAX(disk->system.ram_end, lba);
}

// The newest intact copy up to its trailer, which is at least the slot's size; or else NULL bytes.
static bool read_slot(Job *job, const DdDisk *disk, const KilnDdEntry *slot, KilnBytes *contents) {
    KilnDdSlotPass copies[2];
    *contents = (KilnBytes){0};
    if (!dd_read_slot(job, disk, slot, copies))
        return false;
    const int newest = kiln_dd_slot_newest(copies, slot->copies);
    if (newest < 0)
        return true;
    const int lba = kiln_dd_copy_lba(slot, disk->system.type, (unsigned)newest);
    const uint32_t size = copies[newest].size - kiln_dd_trailer_bytes(slot->copies);
    uint8_t *bytes;
    if (!dd_read_bytes(job, disk, lba, size, &bytes))
        return false;
    *contents = (KilnBytes){bytes, size};
    return true;
}

static bool fits_slot(KilnBytes contents, const KilnDdEntry *slot) {
    return contents.size <= slot->size ||
           dd_all_zeros((KilnBytes){contents.data + slot->size, contents.size - slot->size});
}

typedef LIST(KilnDdEntry) DdSlots;

static DdSlots slots_of(Arena *arena, const KilnDdDirectory *directory) {
    DdSlots slots = {0};
    for (unsigned i = 0; i < directory->count; i++) {
        KilnDdEntry entry;
        kiln_dd_directory_entry(directory, i, &entry);
        if (entry.copies)
            LIST_PUSH(arena, &slots, entry);
    }
    return slots;
}

// --- An emulator's save ----------------------------------------------------------------------

// A .ram file does not name its game, so it is judged by what this disk expects to find in it.
static bool check_merged(Job *job, const DdDisk *disk, const DdVolume *before, const char *path) {
    KilnDdDirectory directory;
    DdVolume volume;
    if (!dd_open_directory(job, disk, &directory) || !dd_volume_open(job, disk, &volume))
        return false;
    if (before->table.table && (!volume.table.table || strcmp(volume.name, before->name) != 0))
        return job_fail(job, path, "lacks the MFS volume of %s, so it is another game's save",
                        disk->path);
    const DdSlots slots = slots_of(job->arena, &directory);
    for (const KilnDdEntry *slot = slots.items; slot < slots.items + slots.count; slot++) {
        KilnBytes contents;
        if (!read_slot(job, disk, slot, &contents))
            return false;
        if (!contents.data || !fits_slot(contents, slot) || dd_volume_overlaps(&volume, slot))
            return job_fail(job, path,
                            "does not hold the slot %s where %s has it; it is damaged, or is the "
                            "save of another game or layout",
                            slot->name, disk->path);
    }
    return true;
}

bool dd_merge_save(Job *job, DdDisk *disk, const char *path) {
    const unsigned type = disk->system.type;
    const uint32_t size = kiln_dd_bytes_between(type, dd_ram_lba(disk), KILN_DD_END_LBA);
    DdVolume before;
    if (!dd_volume_open(job, disk, &before) || !source_open(job, path, &disk->save))
        return false;
    if (disk->save.size == DD_NDD_BYTES || disk->save.size == DD_MAME_BYTES)
        return job_fail(job, path,
                        "is a whole disk, with the save in it; convert it with no --merge");
    if (disk->save.size != size)
        return job_fail(job, path,
                        "holds %" PRIu64 " bytes, but the RAM area of a type %u disk holds %" PRIu32
                        "; it is not a save of %s",
                        disk->save.size, type, size, disk->path);
    for (int lba = dd_ram_lba(disk); lba < KILN_DD_END_LBA; lba++)
        *dd_block(disk, lba) = (DdBlock){.stored = true};
    return check_merged(job, disk, &before, path);
}

// --- The image that is being replaced --------------------------------------------------------

typedef struct {
    const DdDisk *old;
    DdDisk *disk;
    DdSlots old_slots, slots;
} Rebuild;

static bool fail_to_keep(Job *job, const Rebuild *rebuild, const char *what) {
    return job_fail(job, rebuild->old->path,
                    "holds %s, for which the new disk has no place; move this image away, or "
                    "delete it",
                    what);
}

static bool is_same_game(const Rebuild *rebuild) {
    return memcmp(rebuild->old->id.game, rebuild->disk->id.game, sizeof rebuild->old->id.game) == 0;
}

// A slot's entry has the CRC of its first contents, or 0 if those were zeros.
static bool was_saved_to(const KilnDdEntry *slot, KilnBytes contents) {
    contents.size = KILN_MIN(contents.size, slot->size);
    return contents.data &&
           (slot->crc ? dd_crc32(0, contents) != slot->crc : !dd_all_zeros(contents));
}

static bool keep_slot(Job *job, const Rebuild *rebuild, const KilnDdEntry *old) {
    KilnBytes contents;
    if (!read_slot(job, rebuild->old, old, &contents))
        return false;
    if (!was_saved_to(old, contents))
        return true;
    for (size_t i = 0; is_same_game(rebuild) && i < rebuild->slots.count; i++) {
        const KilnDdEntry *slot = &rebuild->slots.items[i];
        if (strcmp(slot->name, old->name) != 0 || !fits_slot(contents, slot))
            continue;
        contents.size = KILN_MIN(contents.size, slot->size);
        dd_write_slot(job->arena, rebuild->disk, slot, contents);
        job_note(job, rebuild->old->path, "keeps its save in the slot %s", slot->name);
        return true;
    }
    return fail_to_keep(job, rebuild, text_format(job->arena, "a save in the slot %s", old->name));
}

static bool is_in_slot(const DdSlots *slots, int lba) {
    for (size_t i = 0; i < slots->count; i++)
        if (lba >= slots->items[i].lba && lba < slots->items[i].lba + slots->items[i].blocks)
            return true;
    return false;
}

// Kiln dates its own MFS files as it does the disk.
static bool has_game_files(const DdVolume *volume) {
    KilnDdTime made;
    kiln_dd_id_time(&volume->disk->id, &made);
    for (const DdNode *node = volume->nodes; node < volume->nodes + volume->count; node++) {
        const KilnDdTime *time = &node->entry.time;
        if (dd_node_is_file(node) &&
            (time->year != made.year || time->month != made.month || time->day != made.day ||
             time->hour != made.hour || time->minute != made.minute))
            return true;
    }
    return false;
}

// What a game wrote outside its slots can only stay where it is.
static bool keep_other_blocks(Job *job, const Rebuild *rebuild) {
    const DdDisk *old = rebuild->old;
    DdVolume volume;
    if (!dd_volume_open(job, old, &volume))
        return false;
    if (volume.table.table && !has_game_files(&volume))
        return true;
    const bool alike = is_same_game(rebuild) && old->system.type == rebuild->disk->system.type &&
                       old->id.has_mfs >= rebuild->disk->id.has_mfs;
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    for (int lba = dd_ram_lba(old); lba < KILN_DD_END_LBA; lba++) {
        const KilnBytes bytes = {block, dd_block_bytes(old, lba)};
        if (is_in_slot(&rebuild->old_slots, lba))
            continue;
        if (!dd_read_block(job, old, lba, block))
            return false;
        if (!volume.table.table && dd_all_zeros(bytes))
            continue;
        if (!alike || is_in_slot(&rebuild->slots, lba))
            return fail_to_keep(job, rebuild, "what a game wrote outside its save slots");
        dd_write_bytes(job->arena, rebuild->disk, lba, bytes);
    }
    if (volume.table.table)
        job_warn(job, old->path,
                 "keeps its MFS volume, to which a game has written, in place of a new one; "
                 "delete the image to start afresh");
    return true;
}

// Emulators save to a copy of the whole disk, and from then on load that in the image's place.
static void warn_of_copies(Job *job, const char *image) {
    static const char *const extensions[] = {"ndr", "d6r", "disk"}; // mupen64plus, twice, and ares
    for (size_t i = 0; i < KILN_COUNT(extensions); i++) {
        const char *copy = path_with_extension(job->arena, image, extensions[i]);
        if (strcmp(copy, image) != 0 && input_examine(job, copy).kind == FILE_REGULAR)
            job_warn(job, copy,
                     "is an emulator's copy of the old disk, which it will load in place of the "
                     "new one; move it over %s and build again, which keeps its saves",
                     image);
    }
}

// `old` stays NULL unless the file is a disk with a Kiln directory.
static bool open_own_image(Job *job, const char *path, Source *source, DdDisk **old,
                           KilnDdDirectory *directory) {
    if (strcmp(path, "-") == 0 || input_examine(job, path).kind != FILE_REGULAR)
        return true;
    DdDisk *disk;
    DdFault fault;
    KilnStatus status = KILN_NOT_FOUND;
    if (!source_open(job, path, source) || !dd_probe(job, source, &disk, &fault) ||
        (!fault.code && !dd_read_directory(job, disk, directory, &status)))
        return false;
    *old = status == KILN_OK ? disk : NULL;
    return true;
}

static bool keep_saves(Job *job, DdDisk *disk, const DdDisk *old,
                       const KilnDdDirectory *old_directory) {
    KilnDdDirectory directory;
    if (dd_ram_lba(old) == KILN_DD_END_LBA)
        return true;
    if (!dd_open_directory(job, disk, &directory))
        return false;
    const Rebuild rebuild = {.old = old,
                             .disk = disk,
                             .old_slots = slots_of(job->arena, old_directory),
                             .slots = slots_of(job->arena, &directory)};
    for (size_t i = 0; i < rebuild.old_slots.count; i++)
        if (!keep_slot(job, &rebuild, &rebuild.old_slots.items[i]))
            return false;
    return keep_other_blocks(job, &rebuild);
}

bool dd_keep_saves(Job *job, DdDisk *disk, const char *old_image) {
    Job reader = job_child(job, job->arena, 1);
    Source source = {0};
    DdDisk *old = NULL;
    KilnDdDirectory directory;
    warn_of_copies(&reader, old_image);
    const bool kept = open_own_image(&reader, old_image, &source, &old, &directory) &&
                      (!old || keep_saves(&reader, disk, old, &directory));
    source_close(&source); // Windows replaces no file that is open
    reader.dependencies.count = 0;
    job_absorb(job, &reader);
    return kept;
}

bool dd_is_own_image(Job *job, const char *path) {
    Job reader = job_child(job, job->arena, 1);
    Source source = {0};
    DdDisk *old = NULL;
    KilnDdDirectory directory;
    open_own_image(&reader, path, &source, &old, &directory);
    source_close(&source);
    return old;
}
