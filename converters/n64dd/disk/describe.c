// What a 64DD image holds.
#include <inttypes.h>

#include "converters/base/json.h"
#include "converters/n64dd/disk/container.h"
#include "converters/n64dd/disk/format.h"
#include "converters/n64dd/disk/volume.h"

static void add_code(Arena *arena, cJSON *facts, const char *key, const char *code, size_t size) {
    cJSON_AddStringToObject(facts, key,
                            text_from_bytes(arena, (KilnBytes){(const uint8_t *)code, size}));
}

static void describe_system(Arena *arena, const DdDisk *disk, cJSON *facts) {
    const KilnDdSystem *system = &disk->system;
    const int ram_lba = dd_ram_lba(disk);
    KilnDdTime time;
    kiln_dd_id_time(&disk->id, &time);
    // Entries that only use up a zone's last spare tracks move no block.
    unsigned bad_tracks = 0;
    for (unsigned zone = 0; zone < KILN_DD_ZONES; zone++)
        for (unsigned i = 0; i < system->defects.counts[zone]; i++)
            bad_tracks += system->defects.tracks[zone][i] <
                          kiln_dd_zone_tracks(zone) - KILN_DD_SPARE_TRACKS + i;

    cJSON_AddNumberToObject(facts, "type", system->type);
    cJSON_AddStringToObject(facts, "region", dd_region_name(system));
    add_code(arena, facts, "game", disk->id.game, sizeof disk->id.game);
    add_code(arena, facts, "company", disk->id.company, sizeof disk->id.company);
    cJSON_AddNumberToObject(facts, "version", disk->id.version);
    cJSON_AddNumberToObject(facts, "disk_number", disk->id.disk_number);
    cJSON_AddStringToObject(facts, "date", dd_time_text(arena, &time));
    cJSON_AddNumberToObject(facts, "boot_blocks", system->boot_blocks);
    cJSON_AddStringToObject(facts, "boot_address",
                            text_format(arena, "0x%08" PRIX32, system->boot_address));
    cJSON_AddNumberToObject(facts, "bad_tracks", bad_tracks);
    cJSON_AddNumberToObject(facts, "ram_lba", ram_lba);
    cJSON_AddNumberToObject(facts, "ram_bytes",
                            kiln_dd_bytes_between(system->type, ram_lba, KILN_DD_END_LBA));
    cJSON_AddNumberToObject(facts, "rom_bytes", kiln_dd_bytes_between(system->type, 0, ram_lba));
    if (system->rom_end)
        cJSON_AddNumberToObject(facts, "rom_used_bytes",
                                kiln_dd_bytes_between(system->type, 0, system->rom_end));
}

static void describe_directory(Arena *arena, const KilnDdDirectory *directory, cJSON *facts) {
    cJSON *files = cJSON_AddArrayToObject(facts, "files");
    cJSON *slots = cJSON_AddArrayToObject(facts, "slots");
    for (unsigned i = 0; i < directory->count; i++) {
        KilnDdEntry entry;
        kiln_dd_directory_entry(directory, i, &entry);
        cJSON *row = json_append_object(entry.copies ? slots : files);
        cJSON_AddStringToObject(row, "name", entry.name);
        cJSON_AddNumberToObject(row, "lba", entry.lba);
        cJSON_AddNumberToObject(row, "blocks", entry.blocks);
        cJSON_AddNumberToObject(row, "bytes", entry.size);
        if (entry.copies) {
            cJSON_AddNumberToObject(row, "copies", entry.copies);
            cJSON_AddStringToObject(row, "checksum", dd_checksum_name(entry.checksum));
        } else {
            cJSON_AddStringToObject(row, "crc32", text_format(arena, "%08" PRIX32, entry.crc));
        }
    }
}

static void describe_volume(Arena *arena, const DdVolume *volume, cJSON *facts) {
    cJSON_AddStringToObject(facts, "mfs_name", volume->name);
    cJSON_AddNumberToObject(facts, "mfs_free_bytes", dd_volume_free_bytes(volume));
    cJSON *files = cJSON_AddArrayToObject(facts, "mfs_files");
    for (const DdNode *node = volume->nodes; node < volume->nodes + volume->count; node++) {
        if (!dd_node_is_file(node))
            continue;
        cJSON *row = json_append_object(files);
        cJSON_AddStringToObject(row, "name", node->path);
        cJSON_AddNumberToObject(row, "bytes", node->entry.size);
        add_code(arena, row, "game", node->entry.game, sizeof node->entry.game);
        cJSON_AddStringToObject(row, "date", dd_time_text(arena, &node->entry.time));
    }
}

bool dd_describe(Job *job, const Source *source, cJSON *facts) {
    DdDisk *disk;
    KilnDdDirectory directory;
    DdVolume volume;
    if (!dd_open_whole(job, source, &disk, &directory, &volume))
        return false;
    cJSON_AddStringToObject(facts, "container", dd_container_name(dd_container_of(source->size)));
    describe_system(job->arena, disk, facts);
    if (directory.bytes.data)
        describe_directory(job->arena, &directory, facts);
    if (volume.table.table)
        describe_volume(job->arena, &volume, facts);
    return true;
}
