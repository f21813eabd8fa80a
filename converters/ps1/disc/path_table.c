#include "converters/ps1/disc/path_table.h"

#include <string.h>

enum {
    ENTRY_HEADER_BYTES = 8,
    LONGEST_TABLE = UINT16_MAX * (ENTRY_HEADER_BYTES + KILN_ISO_NAME_LIMIT + 1),
};

static const char owner[] = "a path table";

static void parse(Arena *arena, KilnBytes bytes, bool big_endian, PathTable *table) {
    for (KilnReader reader = kiln_reader(bytes); kiln_reader_left(&reader);) {
        const size_t name_length = kiln_read_le16(&reader) & 0xFF;
        const uint32_t lba = big_endian ? kiln_read_be32(&reader) : kiln_read_le32(&reader);
        const size_t parent = big_endian ? kiln_read_be16(&reader) : kiln_read_le16(&reader);
        const KilnBytes name = kiln_read_bytes(&reader, name_length);
        if (!name.size || !parent || parent > KILN_MAX(table->entries.count, 1))
            return;
        kiln_read_bytes(&reader, name_length % 2);
        LIST_PUSH(arena, &table->entries, (PathEntry){name, lba, parent - 1});
    }
    table->is_whole = true;
}

bool path_table_read(const Volume *volume, unsigned copy, PathTable *table) {
    Arena *arena = volume->image->job->arena;
    const bool big_endian = copy >= 2, optional = copy % 2;
    const uint8_t *field = volume->descriptor + KILN_ISO_PATH_TABLES_AT + 4 * copy;
    const uint32_t lba = big_endian ? kiln_be32(field) : kiln_le32(field);
    const uint32_t size = kiln_le32(volume->descriptor + KILN_ISO_PATH_TABLE_BYTES_AT);
    const uint32_t sectors = KILN_DIVIDE_UP(size, KILN_ISO_BLOCK_BYTES);
    *table = (PathTable){0};
    if (optional && !lba)
        return true;
    if (!size || size > LONGEST_TABLE || lba < volume->first_free ||
        !cd_has_data(volume->image, lba, sectors)) {
        report_at(volume->findings, KILN_ISO_DESCRIPTOR_LBA, owner, KILN_ERROR, "iso-path-table",
                  "cannot be %u bytes at LBA %u, as the volume descriptor says", size, lba);
        return true;
    }
    *table = (PathTable){.lba = lba, .sectors = sectors};
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, size);
    if (!cd_read_data(volume->image, lba, size, bytes))
        return false;
    parse(arena, (KilnBytes){bytes, size}, big_endian, table);
    return true;
}

// NULL if entry `index` is right. `directories` holds what the earlier ones turned out to be.
static const char *disagreement(const Volume *volume, const PathTable *table, size_t index,
                                const Map *by_lba, const VolumeEntry **directories) {
    const PathEntry *entry = &table->entries.items[index];
    const size_t *found = map_find(by_lba, (KilnBytes){(const uint8_t *)&entry->lba, 4});
    if (!found || (index == 0) != (*found == 0))
        return "points where no such directory is";
    const VolumeEntry *directory = directories[index] = &volume->entries.items[*found];
    if (!index)
        return NULL;
    if (strlen(directory->name) != entry->name.size ||
        memcmp(directory->name, entry->name.data, entry->name.size) != 0)
        return "has another name than the directory that it points at";
    if (directories[entry->parent] != &volume->entries.items[directory->parent])
        return "has the wrong parent";
    return entry->parent < entry[-1].parent ? "is not in the order of the parents" : NULL;
}

void path_table_check(const Volume *volume, const PathTable *table) {
    Arena *arena = volume->image->job->arena;
    Findings *findings = volume->findings;
    if (!table->sectors)
        return;
    if (!table->is_whole) {
        report_at(findings, table->lba, owner, KILN_ERROR, "iso-path-table",
                  "entry %zu is cut short, or its parent does not come before it",
                  table->entries.count + 1);
        return;
    }
    Map by_lba = {0};
    for (size_t i = 0; i < volume->entries.count; i++)
        if (volume->entries.items[i].is_directory)
            map_add(arena, &by_lba, (KilnBytes){(const uint8_t *)&volume->entries.items[i].lba, 4},
                    i);
    const VolumeEntry **directories = ARENA_NEW(arena, const VolumeEntry *, table->entries.count);
    bool *listed = ARENA_NEW(arena, bool, volume->entries.count);
    bool sorted = true;
    for (size_t i = 0; i < table->entries.count; i++) {
        const PathEntry *entry = &table->entries.items[i];
        const char *why = disagreement(volume, table, i, &by_lba, directories);
        if (why || listed[directories[i] - volume->entries.items]) {
            report_at(findings, table->lba, owner, KILN_ERROR, "iso-path-table",
                      "entry %zu, \"%s\" at LBA %u, %s", i + 1, text_from_bytes(arena, entry->name),
                      entry->lba, why ? why : "is there twice");
            return;
        }
        listed[directories[i] - volume->entries.items] = true;
        sorted &= i < 2 || entry->parent != entry[-1].parent ||
                  strcmp(directories[i - 1]->name, directories[i]->name) < 0;
    }
    for (size_t i = 0; i < volume->entries.count; i++) {
        if (volume->entries.items[i].is_directory && !listed[i]) {
            report_at(findings, table->lba, owner, KILN_ERROR, "iso-path-table",
                      "leaves out %s, so the BIOS cannot find it", volume->entries.items[i].path);
            return;
        }
    }
    if (!sorted)
        report_at(findings, table->lba, owner, volume->new_type ? KILN_NOTE : KILN_WARNING,
                  "iso-sort-order", "is not sorted by name");
}
