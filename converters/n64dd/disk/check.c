// Checks a 64DD image: its system area, then what its directory and its MFS volume list.
#include <inttypes.h>
#include <string.h>

#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/format.h"
#include "converters/n64dd/disk/volume.h"

typedef struct {
    Job *job;
    const DdDisk *disk;
    Findings *findings;
    KilnChecker *checker;
    const char *owners[KILN_DD_END_LBA];
} Check;

static void look_at(const Check *check, const char *owner, int64_t lba) {
    check->findings->owner = owner;
    check->findings->lba = lba;
}

static bool check_system_copies(const Check *check) {
    const bool development = check->disk->system.development;
    const uint32_t record_bytes = kiln_dd_system_record_bytes(development);
    const uint32_t used = KILN_DD_SECTORS * record_bytes;
    const bool made_by_kiln = kiln_dd_id_directory(&check->disk->id) >= 0;
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    const uint8_t *first_good = NULL;
    look_at(check, "system data", NO_LBA);
    for (unsigned copy = 0; copy < KILN_DD_SYSTEM_COPIES; copy++) {
        const int lba = kiln_dd_system_lba(development, copy);
        if (!dd_read_block(check->job, check->disk, lba, block))
            return false;
        KilnDdSystem system;
        const char *problem = dd_system_copy_problem(block, development, &system);
        if (!problem && !first_good)
            first_good = arena_copy(check->job->arena, block, record_bytes);
        if (!problem && memcmp(first_good, block, record_bytes) != 0)
            kiln_report(check->checker, KILN_ERROR, "dd-system-conflict",
                        "the copy in system block %d is valid but differs from the first, so "
                        "readers will disagree",
                        lba - KILN_DD_FIRST_LBA);
        if (!problem && made_by_kiln &&
            !dd_all_zeros((KilnBytes){block + used, sizeof block - used}))
            problem = "it has stray bytes after its records";
        if (problem)
            kiln_report(check->checker, KILN_WARNING, "dd-system-copy",
                        "the copy in system block %d is damaged: %s", lba - KILN_DD_FIRST_LBA,
                        problem);
    }
    return true;
}

static bool check_id_copies(const Check *check) {
    const DdDisk *disk = check->disk;
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    look_at(check, "disk ID", NO_LBA);
    for (int lba = KILN_DD_ID_LBA; lba < KILN_DD_ID_LBA + KILN_DD_ID_COPIES; lba++) {
        if (!dd_read_block(check->job, disk, lba, block))
            return false;
        if (!kiln_dd_records_agree(block, sizeof disk->id_record) ||
            memcmp(block, disk->id_record, sizeof disk->id_record) != 0)
            kiln_report(check->checker, KILN_WARNING, "dd-id-copy",
                        "the copy in system block %d is damaged", lba - KILN_DD_FIRST_LBA);
    }
    return true;
}

static bool check_d64_header(const Check *check, const Source *source) {
    uint8_t found[KILN_DD_D64_RECORD_BYTES];
    uint8_t expected[KILN_DD_D64_RECORD_BYTES] = {0};
    if (!source_read(check->job, source, 0, found, sizeof found))
        return false;
    const KilnDdSystem *system = &check->disk->system;
    kiln_dd_system_write_d64(system, expected);
    look_at(check, "system data", NO_LBA);
    if (memcmp(found, expected, sizeof found) != 0)
        kiln_report(check->checker, KILN_WARNING, "dd-d64-header",
                    "has stray bytes, for which ares refuses a .d64");
    if (system->ram_end && system->ram_start != dd_ram_lba(check->disk))
        kiln_report(check->checker, KILN_WARNING, "dd-d64-header",
                    "starts the RAM area at LBA %d, and mupen64plus takes only %d",
                    system->ram_start, dd_ram_lba(check->disk));
    return true;
}

static void check_system_fields(const Check *check) {
    const KilnDdSystem *system = &check->disk->system;
    const uint32_t boot_offset = system->boot_address - KILN_DD_MEMORY_START;
    look_at(check, "system data", NO_LBA);
    if (system->boot_blocks > KILN_DD_MOST_BOOT_BLOCKS || boot_offset >= KILN_DD_MEMORY_BYTES)
        kiln_report(check->checker, KILN_ERROR, "dd-boot",
                    "loads %d blocks at 0x%08" PRIX32 ", outside the console's memory",
                    system->boot_blocks, system->boot_address);
    else if (!system->boot_blocks)
        kiln_report(check->checker, KILN_WARNING, "dd-boot-empty",
                    "has no boot blocks, and mupen64plus refuses such a disk");
    if (!kiln_dd_extents_are_valid(system))
        kiln_report(check->checker, KILN_ERROR, "dd-extent",
                    "says that blocks are used outside the ROM and RAM areas, which meet at LBA %d",
                    dd_ram_lba(check->disk));
    if (system->defects.counts[0] && system->defects.tracks[0][0] < KILN_DD_SYSTEM_BLOCKS / 2)
        kiln_report(check->checker, KILN_WARNING, "dd-defect",
                    "lists track %u as bad, which moves the system area from where drives seek it",
                    system->defects.tracks[0][0]);
}

// Reports an overlap once, and marks the blocks as the current owner's.
static void claim_blocks(Check *check, int lba, int blocks) {
    const KilnDdSystem *system = &check->disk->system;
    if (blocks && system->rom_end && lba < dd_ram_lba(check->disk) &&
        lba + blocks > system->rom_end)
        kiln_report(check->checker, KILN_ERROR, "dd-extent",
                    "runs past LBA %d, which the system data gives as the last used ROM block",
                    system->rom_end - 1);
    const char *other = NULL;
    for (int at = lba; at < lba + blocks; at++) {
        other = other ? other : check->owners[at];
        check->owners[at] = check->findings->owner;
    }
    if (other)
        kiln_report(check->checker, KILN_ERROR, "dd-overlap", "shares blocks with %s", other);
}

static bool check_file(const Check *check, const KilnDdEntry *file) {
    const bool known = format_claims(file->name);
    uint8_t *bytes = NULL;
    uint32_t crc = 0;
    if (known ? !dd_read_bytes(check->job, check->disk, file->lba, file->size, &bytes)
              : !dd_read_crc32(check->job, check->disk, file->lba, file->size, &crc))
        return false;
    if (known)
        crc = dd_crc32(0, (KilnBytes){bytes, file->size});
    if (crc != file->crc)
        kiln_report(check->checker, KILN_ERROR, "dd-file-crc",
                    "is damaged: its CRC-32 is %08" PRIX32 ", and the directory says %08" PRIX32,
                    crc, file->crc);
    else if (known)
        format_check_member(file->name, (KilnBytes){bytes, file->size}, check->findings);
    arena_release(check->job->arena, bytes);
    return true;
}

static const char *slot_problem(const KilnDdEntry *slot, const KilnDdSlotPass *other) {
    if (slot->copies == 1)
        return "this save slot fails its checksum";
    return other->intact ? "one copy of this save slot fails its checksum; the game will load the "
                           "other"
                         : "both copies of this save slot are damaged";
}

static bool check_slot(const Check *check, const KilnDdEntry *slot, const DdVolume *volume) {
    KilnDdSlotPass copies[2];
    if (!dd_read_slot(check->job, check->disk, slot, copies))
        return false;
    if (dd_volume_overlaps(volume, slot))
        kiln_report(check->checker, KILN_ERROR, "dd-overlap", "shares blocks with the MFS volume");
    for (unsigned copy = 0; copy < slot->copies; copy++) {
        look_at(check, slot->name, kiln_dd_copy_lba(slot, check->disk->system.type, copy));
        if (!copies[copy].intact)
            kiln_report(check->checker, KILN_ERROR, "dd-slot-checksum", "%s",
                        slot_problem(slot, &copies[!copy]));
    }
    return true;
}

static bool check_entries(Check *check, const KilnDdDirectory *directory, const DdVolume *volume) {
    const KilnDdSystem *system = &check->disk->system;
    const KilnDdEntry boot = {
        .name = "boot program", .size = directory->boot_size, .crc = directory->boot_crc};
    look_at(check, boot.name, 0);
    claim_blocks(check, 0, KILN_MIN(system->boot_blocks, dd_ram_lba(check->disk)));
    if (kiln_dd_entry_blocks(&boot, system->type) > system->boot_blocks)
        kiln_report(check->checker, KILN_ERROR, "dd-boot", "is longer than the %d blocks loaded",
                    system->boot_blocks);
    if (!check_file(check, &boot))
        return false;

    const int lba = kiln_dd_id_directory(&check->disk->id);
    look_at(check, "directory", lba);
    claim_blocks(check, lba,
                 kiln_dd_blocks_for(system->type, lba, (uint32_t)directory->bytes.size));
    // Blocks that many entries share are read for only the first, so the time stays in bounds.
    for (unsigned i = 0; i < directory->count; i++) {
        KilnDdEntry entry;
        kiln_dd_directory_entry(directory, i, &entry);
        look_at(check, entry.name, entry.lba);
        const size_t errors = check->findings->totals[KILN_ERROR];
        claim_blocks(check, entry.lba, entry.blocks);
        if (check->findings->totals[KILN_ERROR] == errors &&
            !(entry.copies ? check_slot(check, &entry, volume) : check_file(check, &entry)))
            return false;
    }
    return true;
}

static bool check_contents(Check *check) {
    const DdDisk *disk = check->disk;
    DdVolume volume;
    KilnDdDirectory directory;
    KilnStatus status;
    if (!dd_volume_open(check->job, disk, &volume) ||
        !dd_read_directory(check->job, disk, &directory, &status))
        return false;
    look_at(check, "directory", kiln_dd_id_directory(&disk->id));
    if (status == KILN_OK && !check_entries(check, &directory, &volume))
        return false;
    if (status != KILN_OK && status != KILN_NOT_FOUND)
        kiln_report(check->checker, KILN_ERROR, "dd-directory", "%s, so no file could be checked",
                    kiln_status_text(status == KILN_WRONG_FORMAT ? KILN_DAMAGED : status));
    look_at(check, NULL, NO_LBA);
    if (status == KILN_NOT_FOUND)
        kiln_report(check->checker, KILN_NOTE, "dd-no-directory",
                    "has no Kiln directory, so nothing vouches for its ROM area");
    if (volume.table.table)
        dd_volume_check(&volume, check->findings);
    else if (disk->id.has_mfs)
        kiln_report(check->checker, status == KILN_OK ? KILN_ERROR : KILN_NOTE, "mfs-missing",
                    "has an ID that announces an MFS volume, but none is formatted");
    return true;
}

bool dd_check(Job *job, const Source *source, Findings *findings) {
    DdDisk *disk;
    DdFault fault;
    if (!dd_probe(job, source, &disk, &fault))
        return false;
    if (fault.code) {
        kiln_report(&findings->checker, KILN_ERROR, fault.code, "%s", fault.text);
        return true;
    }
    Check *check = ARENA_NEW(job->arena, Check, 1);
    *check = (Check){.job = job, .disk = disk, .findings = findings, .checker = &findings->checker};
    const char *const owner = findings->owner;
    const int64_t lba = findings->lba;
    check_system_fields(check);
    const bool read = (dd_container_of(source->size) == DD_D64
                           ? check_d64_header(check, source)
                           : check_system_copies(check) && check_id_copies(check)) &&
                      check_contents(check);
    look_at(check, owner, lba);
    return read;
}
