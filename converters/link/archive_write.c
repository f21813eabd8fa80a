#include "converters/link/archive_write.h"

#include <libdeflate.h>
#include <lz4hc.h>
#include <string.h>

static int by_load_order(const void *left, const void *right) {
    const ArchiveMember *a = left, *b = right;
    const bool a_uploaded = kiln_asset_is_uploaded(a->kind);
    const bool b_uploaded = kiln_asset_is_uploaded(b->kind);
    if (a_uploaded != b_uploaded)
        return ORDER(a_uploaded, b_uploaded);
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : strcmp(a->name, b->name);
}

// Appends the bytes, packed if that saves any, and gives their stored size.
static size_t store(KilnWriter *file, KilnBytes bytes, bool compress) {
    if (!bytes.size)
        return 0;
    char *space = (char *)kiln_write_space(file, bytes.size);
    const int packed = compress ? LZ4_compress_HC((const char *)bytes.data, space, (int)bytes.size,
                                                  (int)bytes.size - 1, LZ4HC_CLEVEL_DEFAULT)
                                : 0;
    if (!packed)
        memcpy(space, bytes.data, bytes.size);
    const size_t stored_size = packed ? (size_t)packed : bytes.size;
    file->size -= bytes.size - stored_size;
    return stored_size;
}

static void put_entry(uint8_t *at, size_t name_offset, const KilnArchiveEntry *entry) {
    const uint32_t fields[] = {
        (uint32_t)name_offset, entry->kind, entry->offset, entry->stored_size,
        entry->loaded_offset,  entry->size, entry->crc,    entry->address};
    for (size_t i = 0; i < KILN_COUNT(fields); i++)
        kiln_put_le32(at + 4 * i, fields[i]);
}

KilnBytes archive_write(Arena *arena, ArchiveMember *members, size_t count, bool compress) {
    sort_items(members, count, sizeof *members, by_load_order);
    KilnWriter file = arena_writer(arena);
    size_t name_offset = KILN_ARCHIVE_HEADER_SIZE + KILN_ARCHIVE_ENTRY_SIZE * count;
    kiln_write_padded(&file, KILN_ARCHIVE_MAGIC, name_offset, 0);
    size_t content_size = 0;
    for (size_t i = 0; i < count; i++) {
        kiln_write_bytes(&file, members[i].name, strlen(members[i].name) + 1);
        content_size += members[i].bytes.size + KILN_ARCHIVE_ALIGNMENT;
    }
    const size_t directory_size = file.size;
    file.grow(&file, content_size + KILN_ARCHIVE_SECTOR);

    size_t loaded_size = directory_size;
    for (size_t i = 0; i < count; i++) {
        kiln_write_align(&file, KILN_ARCHIVE_ALIGNMENT);
        KilnArchiveEntry entry = {
            .kind = members[i].kind,
            .offset = (uint32_t)file.size,
            .loaded_offset = (uint32_t)KILN_ROUND_UP(loaded_size, KILN_ARCHIVE_ALIGNMENT),
            .size = (uint32_t)members[i].bytes.size,
            .address = members[i].address,
        };
        entry.stored_size = (uint32_t)store(&file, members[i].bytes, compress);
        entry.crc = libdeflate_crc32(0, file.data + entry.offset, entry.stored_size);
        put_entry(file.data + KILN_ARCHIVE_HEADER_SIZE + KILN_ARCHIVE_ENTRY_SIZE * i, name_offset,
                  &entry);
        name_offset += strlen(members[i].name) + 1;
        loaded_size = entry.loaded_offset + kiln_archive_room(&entry);
    }
    kiln_write_align(&file, KILN_ARCHIVE_SECTOR);

    kiln_put_le32(file.data + KILN_ARCHIVE_AT_VERSION, KILN_ARCHIVE_VERSION);
    kiln_put_le32(file.data + KILN_ARCHIVE_AT_COUNT, (uint32_t)count);
    kiln_put_le32(file.data + KILN_ARCHIVE_AT_DIRECTORY_SIZE, (uint32_t)directory_size);
    kiln_put_le32(file.data + KILN_ARCHIVE_AT_FILE_SIZE, (uint32_t)file.size);
    kiln_put_le32(file.data + KILN_ARCHIVE_AT_LOADED_SIZE,
                  (uint32_t)KILN_MAX(loaded_size, file.size));
    kiln_put_le32(file.data + KILN_ARCHIVE_AT_CRC,
                  libdeflate_crc32(0, file.data + KILN_ARCHIVE_AT_COUNT,
                                   directory_size - KILN_ARCHIVE_AT_COUNT));
    return kiln_written(&file);
}
