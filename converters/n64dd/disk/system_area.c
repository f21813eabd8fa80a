#include "converters/n64dd/disk/system_area.h"

#include <string.h>

static const struct {
    const char *name;
    uint32_t code;
} regions[] = {
    [DD_REGION_JAPAN] = {"japan", KILN_DD_REGION_JAPAN},
    [DD_REGION_USA] = {"usa", KILN_DD_REGION_USA},
    [DD_REGION_DEVELOPMENT] = {"development", KILN_DD_REGION_NONE},
};

void dd_write_system_area(Arena *arena, DdDisk *disk) {
    const bool development = disk->system.development;
    uint8_t *system = ARENA_NEW(arena, uint8_t, KILN_DD_LARGEST_BLOCK);
    kiln_dd_system_write(&disk->system, system);
    kiln_dd_repeat_record(system, kiln_dd_system_record_bytes(development));
    uint8_t *unused = ARENA_NEW(arena, uint8_t, KILN_DD_LARGEST_BLOCK);
    kiln_put_be32(unused, KILN_DD_UNUSED_COPY);
    for (unsigned copy = 0; copy < KILN_DD_SYSTEM_COPIES; copy++) {
        dd_block(disk, kiln_dd_system_lba(development, copy))->edit = system;
        *dd_block(disk, kiln_dd_system_lba(!development, copy)) = (DdBlock){.edit = unused};
    }
    uint8_t *id = ARENA_NEW(arena, uint8_t, KILN_DD_LARGEST_BLOCK);
    memcpy(id, disk->id_record, sizeof disk->id_record);
    kiln_dd_repeat_record(id, sizeof disk->id_record);
    for (int copy = 0; copy < KILN_DD_ID_COPIES; copy++)
        dd_block(disk, KILN_DD_ID_LBA + copy)->edit = id;
}

// Raises `*end` past the last block before `limit` that is not zeros.
static bool extend_over_data(Job *job, const DdDisk *disk, int *end, int limit) {
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    for (int lba = limit - 1; lba >= *end; lba--) {
        if (dd_is_blank(disk, lba))
            continue;
        if (!dd_read_block(job, disk, lba, block))
            return false;
        if (!dd_all_zeros((KilnBytes){block, dd_block_bytes(disk, lba)}))
            *end = lba + 1;
    }
    return true;
}

bool dd_measure_extents(Job *job, const DdDisk *disk, KilnDdSystem *system) {
    const int ram_lba = dd_ram_lba(disk);
    const bool stated = kiln_dd_extents_are_valid(&disk->system);
    int rom_end = KILN_CLAMP(disk->system.boot_blocks, 1, ram_lba);
    int ram_end = ram_lba;
    if (stated) {
        rom_end = KILN_MAX(rom_end, disk->system.rom_end);
        ram_end = KILN_MAX(ram_end, disk->system.ram_end);
    }
    if (!extend_over_data(job, disk, &rom_end, ram_lba) ||
        !extend_over_data(job, disk, &ram_end, KILN_DD_END_LBA))
        return false;
    *system = disk->system;
    system->rom_end = rom_end;
    // mupen64plus takes no other start.
    system->ram_start = ram_end > ram_lba ? ram_lba : 0;
    system->ram_end = ram_end > ram_lba ? ram_end : 0;
    return true;
}

bool dd_set_region(Job *job, DdDisk *disk, DdRegion region) {
    const bool development = region == DD_REGION_DEVELOPMENT;
    if (development != disk->system.development) {
        if (!dd_measure_extents(job, disk, &disk->system))
            return false;
        disk->system.development = development;
        kiln_dd_default_defects(development, &disk->system.defects);
    }
    disk->system.region = regions[region].code;
    dd_write_system_area(job->arena, disk);
    return true;
}

const char *dd_region_name(const KilnDdSystem *system) {
    DdRegion region = DD_REGION_JAPAN;
    while (region < DD_REGION_DEVELOPMENT &&
           (system->development || regions[region].code != system->region))
        region++;
    return regions[region].name;
}

DdRegion dd_region_named(const char *name) {
    DdRegion region = DD_REGION_DEVELOPMENT;
    while (region != DD_REGION_UNSTATED && !text_same_any_case(regions[region].name, name))
        region--;
    return region;
}
