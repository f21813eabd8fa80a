#include "converters/ps1/disc/metadata.h"

#include <string.h>

#include "converters/ps1/disc/bios.h"

static const KilnBytes own_name = {(const uint8_t *)"\0", 1};
static const KilnBytes parent_name = {(const uint8_t *)"\1", 1};

static void put_pair16(uint8_t *at, uint32_t value) {
    kiln_put_le16(at, value);
    kiln_put_be16(at + 2, value);
}

static void put_pair32(uint8_t *at, uint32_t value) {
    kiln_put_le32(at, value);
    kiln_put_be32(at + 4, value);
}

// --- Directories -----------------------------------------------------------------------------

static bool is_listed(const DiscEntry *entry) {
    return !(entry->attributes.hidden & DISC_UNLISTED);
}

static const char *version_of(const DiscEntry *entry) {
    return entry->kind == DISC_DIRECTORY ? "" : ";1";
}

static size_t record_bytes(size_t name_length, bool xa) {
    return KILN_ROUND_UP(KILN_ISO_RECORD_NAME_AT + name_length, 2) + (xa ? KILN_ISO_XA_BYTES : 0);
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(DiscEntry *const *)a)->name, (*(DiscEntry *const *)b)->name);
}

static int by_order(const void *a, const void *b) {
    const DiscEntry *first = *(DiscEntry *const *)a, *second = *(DiscEntry *const *)b;
    const int order = ORDER(first->attributes.order, second->attributes.order);
    return order ? order : ORDER(first->number, second->number);
}

static bool hides_boot_file(const Disc *disc, const DiscEntry *directory) {
    size_t index = 2, end = 2 * record_bytes(1, !disc->no_xa);
    for (size_t i = 0; i < directory->children.count; i++) {
        const DiscEntry *child = directory->children.items[i];
        if (!is_listed(child))
            continue;
        end += record_bytes(strlen(child->name) + strlen(version_of(child)), !disc->no_xa);
        if (!bios_sees_record(index++, end) && child->boots)
            return true;
    }
    return false;
}

void metadata_sort(const Disc *disc, DiscEntry *directory) {
    LIST_SORT(&directory->children, disc->new_type ? by_order : by_name);
    if (!hides_boot_file(disc, directory))
        return;
    // A disc that boots matters more than the standard's order.
    DiscEntry **children = directory->children.items;
    for (size_t i = 0, moved = 0; i < directory->children.count; i++) {
        if (!children[i]->boots)
            continue;
        DiscEntry *boot_file = children[i];
        for (size_t later = i; later > moved; later--)
            children[later] = children[later - 1];
        children[moved++] = boot_file;
    }
}

uint32_t metadata_recorded_size(const DiscEntry *entry) {
    const bool counts_sectors = entry->kind == DISC_STREAM || entry->kind == DISC_AUDIO_LINK;
    return counts_sectors ? entry->sectors * KILN_ISO_BLOCK_BYTES : (uint32_t)entry->size;
}

static uint32_t xa_kind(const DiscEntry *entry) {
    switch (entry->kind) {
    case DISC_AUDIO_LINK:
        return KILN_ISO_XA_AUDIO_TRACK;
    case DISC_STREAM:
        return entry->attributes.stream_attributes;
    case DISC_DIRECTORY:
        return KILN_ISO_XA_DIRECTORY | KILN_ISO_XA_FORM1;
    default:
        return KILN_ISO_XA_FORM1;
    }
}

static void put_xa_fields(uint8_t *at, const DiscEntry *entry) {
    const DiscAttributes *attributes = &entry->attributes;
    kiln_put_be16(at, attributes->group);
    kiln_put_be16(at + 2, attributes->user);
    kiln_put_be16(at + 4, xa_kind(entry) | attributes->permissions);
    at[6] = 'X';
    at[7] = 'A';
    at[8] = entry->kind == DISC_STREAM ? KILN_MAX(entry->subheader.file, 1) : 0;
}

// `at` holds zeros.
static void put_record(uint8_t *at, const DiscEntry *entry, KilnBytes name, bool xa) {
    at[0] = (uint8_t)record_bytes(name.size, xa);
    put_pair32(at + KILN_ISO_RECORD_LBA_AT, entry->lba);
    put_pair32(at + KILN_ISO_RECORD_SIZE_AT, metadata_recorded_size(entry));
    memcpy(at + KILN_ISO_RECORD_DATE_AT, entry->attributes.date, KILN_ISO_DATE_BYTES);
    at[KILN_ISO_RECORD_FLAGS_AT] = (entry->attributes.hidden & KILN_ISO_HIDDEN) |
                                   (entry->kind == DISC_DIRECTORY ? KILN_ISO_DIRECTORY : 0);
    put_pair16(at + KILN_ISO_RECORD_VOLUME_AT, 1);
    at[KILN_ISO_RECORD_NAME_AT - 1] = (uint8_t)name.size;
    memcpy(at + KILN_ISO_RECORD_NAME_AT, name.data, name.size);
    if (xa)
        put_xa_fields(at + record_bytes(name.size, false), entry);
}

static void write_record(KilnWriter *writer, const Disc *disc, const DiscEntry *entry,
                         KilnBytes name) {
    const size_t size = record_bytes(name.size, !disc->no_xa);
    if (writer->size % KILN_ISO_BLOCK_BYTES + size > KILN_ISO_BLOCK_BYTES)
        kiln_write_align(writer, KILN_ISO_BLOCK_BYTES);
    kiln_write_fill(writer, 0, size);
    put_record(writer->data + writer->size - size, entry, name, !disc->no_xa);
}

KilnBytes metadata_directory(Arena *arena, const Disc *disc, const DiscEntry *directory) {
    KilnWriter writer = arena_writer(arena);
    write_record(&writer, disc, directory, own_name);
    write_record(&writer, disc, directory->parent ? directory->parent : directory, parent_name);
    for (size_t i = 0; i < directory->children.count; i++) {
        const DiscEntry *child = directory->children.items[i];
        char *name = text_format(arena, "%s%s", child->name, version_of(child));
        if (is_listed(child))
            write_record(&writer, disc, child, text_bytes(name));
        arena_release(arena, name);
    }
    kiln_write_align(&writer, KILN_ISO_BLOCK_BYTES);
    return kiln_written(&writer);
}

// --- Path tables -----------------------------------------------------------------------------

static void write_path(KilnWriter *writer, const DiscEntry *directory, size_t parent_number,
                       bool big_endian) {
    const KilnBytes name = directory->parent ? text_bytes(directory->name) : own_name;
    kiln_write_le16(writer, (uint32_t)name.size);
    (big_endian ? kiln_write_be32 : kiln_write_le32)(writer, directory->lba);
    (big_endian ? kiln_write_be16 : kiln_write_le16)(writer, (uint32_t)parent_number);
    kiln_write_bytes(writer, name.data, name.size);
    kiln_write_align(writer, 2);
}

KilnBytes metadata_path_table(Arena *arena, const Disc *disc, bool big_endian) {
    KilnWriter writer = arena_writer(arena);
    DiscEntries queue = {0};
    LIST_PUSH(arena, &queue, disc->entries.items[0]);
    write_path(&writer, queue.items[0], 1, big_endian);
    for (size_t next = 0; next < queue.count; next++) {
        const DiscEntries children = queue.items[next]->children;
        for (size_t i = 0; i < children.count; i++) {
            if (children.items[i]->kind != DISC_DIRECTORY)
                continue;
            write_path(&writer, children.items[i], next + 1, big_endian);
            LIST_PUSH(arena, &queue, children.items[i]);
        }
    }
    return kiln_written(&writer);
}

// --- Descriptors -----------------------------------------------------------------------------

static void put_text(uint8_t *at, const char *text, size_t size) {
    KilnWriter field = {.capacity = size};
    field.data = at;
    kiln_write_padded(&field, text ? text : "", size, ' ');
}

KilnBytes metadata_descriptors(Arena *arena, const Disc *disc, uint32_t path_table_bytes) {
    uint8_t *primary = ARENA_NEW(arena, uint8_t, 2 * KILN_ISO_BLOCK_BYTES);
    uint8_t *terminator = primary + KILN_ISO_BLOCK_BYTES;
    put_text(primary, "\001CD001\001", 7);
    put_text(terminator, "\377CD001\001", 7);

    const size_t after_root = disc_fields[DISC_VOLUME_SET].offset;
    memset(primary + after_root, ' ', KILN_ISO_DATES_AT - after_root);
    for (size_t i = 0; i < DISC_IDENTIFIER_COUNT; i++)
        put_text(primary + disc_fields[i].offset, disc->identifiers[i], disc_fields[i].size);

    put_pair32(primary + KILN_ISO_VOLUME_SECTORS_AT, disc->sectors);
    put_pair16(primary + KILN_ISO_SET_SIZE_AT, 1);
    put_pair16(primary + KILN_ISO_SET_NUMBER_AT, 1);
    put_pair16(primary + KILN_ISO_BLOCK_BYTES_AT, KILN_ISO_BLOCK_BYTES);
    put_pair32(primary + KILN_ISO_PATH_TABLE_BYTES_AT, path_table_bytes);
    const uint32_t table_sectors = KILN_DIVIDE_UP(path_table_bytes, KILN_ISO_BLOCK_BYTES);
    for (uint32_t i = 0; i < PATH_TABLE_COPIES; i++)
        (i < 2 ? kiln_put_le32 : kiln_put_be32)(primary + KILN_ISO_PATH_TABLES_AT + 4 * i,
                                                PATH_TABLE_LBA + i * table_sectors);
    put_record(primary + KILN_ISO_ROOT_AT, disc->entries.items[0], own_name, false);

    const IsoDate dates[4] = {disc->created, disc->modified};
    for (size_t i = 0; i < KILN_COUNT(dates); i++)
        iso_date_put_long(primary + KILN_ISO_DATES_AT + i * KILN_ISO_LONG_DATE_BYTES, &dates[i]);
    primary[KILN_ISO_STRUCTURE_VERSION_AT] = 1;
    if (!disc->no_xa)
        put_text(primary + KILN_ISO_XA_MAGIC_AT, "CD-XA001", 8);
    return (KilnBytes){primary, 2 * KILN_ISO_BLOCK_BYTES};
}
