#include "converters/n64dd/disk/build.h"

#include <string.h>

#include "converters/n64dd/disk/boot.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/header.h"
#include "converters/n64dd/disk/rom_area.h"
#include "converters/n64dd/disk/saves.h"
#include "converters/n64dd/disk/volume.h"

typedef struct {
    const DdPlan *plan;
    DdBoot boot;
    DdListing listing;
    unsigned type;
    KilnDdEntry directory;
} Build;

static bool measure_file(Job *job, const DdItem *item, uint32_t *size) {
    const char *path = item->path;
    const FileInfo info = item->info.kind != FILE_ABSENT ? item->info : input_examine(job, path);
    *size = (uint32_t)info.size;
    if (info.kind != FILE_REGULAR)
        return job_fail(job, path, info.kind == FILE_ABSENT ? "does not exist" : "is not a file");
    return info.size <= INT32_MAX ||
           job_fail(job, path, "holds %s, and a whole disk %s", text_size(job->arena, info.size),
                    text_size(job->arena, DD_NDD_BYTES));
}

static bool claim_item(Job *job, const DdPlan *plan, const DdItem *item, DdClaim *claim) {
    uint32_t size = 0;
    if (item->path && !measure_file(job, item, &size))
        return false;
    *claim = (DdClaim){.entry = {.name = item->name,
                                 .size = item->size ? item->size : size,
                                 .copies = item->copies,
                                 .checksum = item->checksum},
                       .pin = item->lba};
    if (size > claim->entry.size)
        return job_fail(job, item->path, "is %s too large for the save slot %s",
                        text_size(job->arena, size - claim->entry.size), item->name);
    if (item->copies && !claim->entry.size)
        return job_fail_at(job, plan->path, item->line, "the save slot %s needs a size",
                           item->name);
    if (item->copies > 1 && item->checksum != KILN_DD_CRC32)
        return job_fail_at(job, plan->path, item->line,
                           "the save slot %s cannot have two copies with the classic checksum, "
                           "which does not notice a half-written one",
                           item->name);
    return true;
}

static bool place(Job *job, Build *build) {
    const DdPlan *plan = build->plan;
    const size_t count = plan->items.count;
    DdClaim *claims = ARENA_NEW(job->arena, DdClaim, count + 2);
    for (size_t i = 0; i < count; i++)
        if (!claim_item(job, plan, &plan->items.items[i], &claims[i]))
            return false;
    build->listing = (DdListing){.items = &plan->items,
                                 .claims = claims,
                                 .boot = plan->boot ? build->boot.bytes : (KilnBytes){0}};
    const uint32_t directory_size = (uint32_t)dd_encode_directory(job->arena, &build->listing).size;
    const uint32_t boot_size = KILN_MAX((uint32_t)build->boot.bytes.size, plan->boot_room);
    claims[count] =
        (DdClaim){.entry = {.name = "the directory", .size = directory_size}, .pin = DD_ANY};
    claims[count + 1] =
        (DdClaim){.entry = {.name = "the boot program", .size = boot_size}, .pin = 0};

    const DdItems *mfs_files = &plan->mfs.files;
    uint32_t *mfs_sizes = ARENA_NEW(job->arena, uint32_t, mfs_files->count);
    for (size_t i = 0; i < mfs_files->count; i++)
        if (!measure_file(job, &mfs_files->items[i], &mfs_sizes[i]))
            return false;
    const DdDemand demand = {.claims = claims,
                             .count = count + 2,
                             .has_mfs = plan->mfs.name,
                             .mfs_sizes = mfs_sizes,
                             .mfs_count = mfs_files->count};
    if (!dd_place(job, plan->path, &demand, plan->type, &build->type))
        return false;
    build->directory = claims[count].entry;
    return true;
}

static bool lay_out(Job *job, const DdPlan *plan, Build *build) {
    *build = (Build){.plan = plan};
    return dd_check_names(job, plan->path, &plan->items) && dd_load_boot(job, plan, &build->boot) &&
           place(job, build);
}

// A slot's CRC is that of its first contents, by which a rebuild knows that a game has saved to it.
static bool format_slot(Job *job, DdDisk *disk, KilnDdEntry *slot, const char *path) {
    KilnBytes given = {0};
    if (path && !input_bytes(job, path, &given))
        return false;
    given.size = KILN_MIN(given.size, slot->size);
    dd_write_slot(job->arena, disk, slot, given);
    if (!dd_all_zeros(given)) {
        const size_t padding = slot->size - given.size;
        const KilnBytes zeros = {ARENA_NEW(job->arena, uint8_t, padding), padding};
        slot->crc = dd_crc32(dd_crc32(0, given), zeros);
    }
    return true;
}

static bool format_slots(Job *job, DdDisk *disk, const DdListing *listing) {
    for (size_t i = 0; i < listing->items->count; i++) {
        KilnDdEntry *entry = &listing->claims[i].entry;
        if (entry->copies && !format_slot(job, disk, entry, listing->items->items[i].path))
            return false;
    }
    return true;
}

static bool set_code(Job *job, const DdPlan *plan, const char *what, const char *text, char *field,
                     size_t size) {
    bool valid = strlen(text) == size;
    for (size_t i = 0; valid && i < size; i++) {
        valid = text[i] >= ' ' && text[i] <= '~';
        field[i] = text[i];
    }
    return valid || job_fail(job, plan->path, "the %s code \"%s\" must be %zu ASCII characters",
                             what, text, size);
}

static bool set_id(Job *job, const Build *build, const KilnDdTime *time, KilnDdId *id) {
    const DdPlan *plan = build->plan;
    id->version = plan->version;
    id->disk_number = plan->disk_number;
    kiln_dd_id_set_time(id, time);
    kiln_dd_id_set_directory(id, build->directory.lba);
    // Games tell disks apart by the whole ID, so two layouts must not share one.
    kiln_put_le64(id->factory_line,
                  hash_bytes(dd_encode_directory(job->arena, &build->listing), 0));
    return set_code(job, plan, "game", plan->game ? plan->game : "KILN", id->game,
                    sizeof id->game) &&
           set_code(job, plan, "company", plan->company ? plan->company : "00", id->company,
                    sizeof id->company);
}

static void report(Job *job, const DdDisk *disk) {
    Arena *arena = job->arena;
    const unsigned type = disk->system.type;
    uint32_t rom_free = 0;
    for (int lba = 0; lba < dd_ram_lba(disk); lba++)
        rom_free += dd_is_blank(disk, lba) && lba >= disk->system.boot_blocks
                        ? dd_block_bytes(disk, lba)
                        : 0;
    job_note(job, disk->path, "makes a type %u disk, with %s free in its ROM area and %s writable",
             type, text_size(arena, rom_free),
             text_size(arena, kiln_dd_bytes_between(type, dd_ram_lba(disk), KILN_DD_END_LBA)));
}

bool dd_build(Job *job, const DdPlan *plan, DdDisk **built) {
    DdDisk *disk = *built = ARENA_NEW(job->arena, DdDisk, 1);
    disk->path = plan->path;
    Build build;
    KilnDdTime time = plan->time;
    if ((!time.year && !dd_default_time(job, &time)) ||
        !lay_out(job, arena_copy(job->arena, plan, sizeof *plan), &build) ||
        !set_id(job, &build, &time, &disk->id))
        return false;

    KilnDdSystem *system = &disk->system;
    system->type = build.type;
    system->boot_blocks = kiln_dd_blocks_for(build.type, 0, (uint32_t)build.boot.bytes.size);
    system->boot_address = build.boot.address;
    kiln_dd_default_defects(false, &system->defects);
    dd_write_bytes(job->arena, disk, 0, build.boot.bytes);
    if (!format_slots(job, disk, &build.listing))
        return false;
    dd_store_rom_area(job->arena, disk, &build.listing, &build.directory);
    report(job, disk);
    return dd_set_region(job, disk, plan->region ? plan->region : DD_REGION_JAPAN) &&
           dd_volume_edit(job, disk, &plan->mfs, &time) &&
           (!plan->old_image || dd_keep_saves(job, disk, plan->old_image));
}

bool dd_build_image(Job *job, const DdPlan *plan, const char *image) {
    DdContainer container = DD_BY_EXTENSION;
    DdDisk *disk;
    return dd_choose_container(job, image, &container) && dd_build(job, plan, &disk) &&
           dd_write_image(job, disk, container, image);
}

bool dd_plan_header(Job *job, const DdPlan *plan, const char *name, KilnBytes *header) {
    DdPlan without_program = *plan;
    without_program.boot = NULL;
    Build build;
    KilnDdId id = {0};
    if (!lay_out(job, &without_program, &build) || !set_id(job, &build, &plan->time, &id))
        return false;
    KilnDdDirectory directory;
    kiln_dd_directory_view(dd_encode_directory(job->arena, &build.listing), build.type, &directory);
    *header = dd_header(job->arena, &id, &directory, name);
    return true;
}
