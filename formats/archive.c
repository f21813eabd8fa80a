#include "formats/archive.h"

#include "formats/crc32.h"
#include "formats/lz4.h"

static const uint8_t *entry_fields(const KilnArchive *archive, uint32_t index) {
    return archive->directory.data + KILN_ARCHIVE_HEADER_SIZE + KILN_ARCHIVE_ENTRY_SIZE * index;
}

KilnArchiveEntry kiln_archive_entry(const KilnArchive *archive, uint32_t index) {
    const uint8_t *at = entry_fields(archive, index);
    const uint32_t kind = kiln_le32(at + 4);
    return (KilnArchiveEntry){
        .name = (const char *)archive->directory.data + kiln_le32(at),
        .kind = kind < KILN_ASSET_KINDS ? (KilnAssetKind)kind : KILN_ASSET_FILE,
        .offset = kiln_le32(at + 8),
        .stored_size = kiln_le32(at + 12),
        .loaded_offset = kiln_le32(at + 16),
        .size = kiln_le32(at + 20),
        .crc = kiln_le32(at + 24),
        .address = kiln_le32(at + 28),
    };
}

void kiln_archive_move_entry(uint8_t *buffer, uint32_t index, size_t loaded_offset, size_t size) {
    uint8_t *at = buffer + KILN_ARCHIVE_HEADER_SIZE + (size_t)KILN_ARCHIVE_ENTRY_SIZE * index;
    kiln_put_le32(at + 16, (uint32_t)loaded_offset);
    kiln_put_le32(at + 20, (uint32_t)size);
}

size_t kiln_archive_room(const KilnArchiveEntry *entry) {
    const bool packed = entry->stored_size != entry->size;
    return entry->size + (packed ? kiln_lz4_margin(entry->stored_size) : 0);
}

// Entries follow one another, both in the file and once loaded, and only ever move up.
static bool entries_are_valid(const KilnArchive *archive) {
    const KilnBytes file = {NULL, archive->file_size}, loaded = {NULL, archive->loaded_size};
    size_t stored_end = archive->directory.size, loaded_end = stored_end;
    for (uint32_t i = 0; i < archive->count; i++) {
        if (kiln_le32(entry_fields(archive, i)) >= archive->directory.size)
            return false;
        const KilnArchiveEntry entry = kiln_archive_entry(archive, i);
        const size_t room = kiln_archive_room(&entry);
        if (entry.stored_size > entry.size || room < entry.size || entry.offset < stored_end ||
            entry.loaded_offset < loaded_end || entry.loaded_offset < entry.offset ||
            (entry.offset | entry.loaded_offset) % KILN_ARCHIVE_ALIGNMENT ||
            !kiln_has(file, entry.offset, entry.stored_size) ||
            !kiln_has(loaded, entry.loaded_offset, room))
            return false;
        stored_end = entry.offset + entry.stored_size;
        loaded_end = entry.loaded_offset + room;
    }
    return true;
}

KilnStatus kiln_archive_open(KilnBytes bytes, KilnArchive *archive) {
    if (!kiln_has_text(bytes, 0, KILN_ARCHIVE_MAGIC))
        return KILN_WRONG_FORMAT;
    if (bytes.size < KILN_ARCHIVE_HEADER_SIZE)
        return KILN_TRUNCATED;
    const uint32_t version = kiln_le32(bytes.data + KILN_ARCHIVE_AT_VERSION);
    if (version != KILN_ARCHIVE_VERSION)
        return version ? KILN_NEWER_VERSION : KILN_DAMAGED;
    const uint32_t size = kiln_le32(bytes.data + KILN_ARCHIVE_AT_DIRECTORY_SIZE);
    archive->directory = (KilnBytes){bytes.data, size};
    archive->count = kiln_le32(bytes.data + KILN_ARCHIVE_AT_COUNT);
    archive->file_size = kiln_le32(bytes.data + KILN_ARCHIVE_AT_FILE_SIZE);
    archive->loaded_size = kiln_le32(bytes.data + KILN_ARCHIVE_AT_LOADED_SIZE);
    if (size < KILN_ARCHIVE_HEADER_SIZE || size > archive->file_size ||
        archive->file_size > archive->loaded_size ||
        archive->count > (size - KILN_ARCHIVE_HEADER_SIZE) / KILN_ARCHIVE_ENTRY_SIZE)
        return KILN_DAMAGED;
    if (size > bytes.size)
        return KILN_TRUNCATED;
    const KilnBytes covered = {bytes.data + KILN_ARCHIVE_AT_COUNT, size - KILN_ARCHIVE_AT_COUNT};
    if (kiln_crc32(0, covered) != kiln_le32(bytes.data + KILN_ARCHIVE_AT_CRC))
        return KILN_BAD_CHECKSUM;
    // The last byte ends the last name, so no name can run out of the directory.
    return !bytes.data[size - 1] && entries_are_valid(archive) ? KILN_OK : KILN_DAMAGED;
}

KilnStatus kiln_archive_find(const KilnArchive *archive, const char *name,
                             KilnArchiveEntry *entry) {
    for (uint32_t i = 0; i < archive->count; i++) {
        const char *stored =
            (const char *)archive->directory.data + kiln_le32(entry_fields(archive, i));
        size_t same = 0;
        while (name[same] && name[same] == stored[same])
            same++;
        if (name[same] == stored[same]) {
            *entry = kiln_archive_entry(archive, i);
            return KILN_OK;
        }
    }
    return KILN_NOT_FOUND;
}

KilnStatus kiln_archive_file(const KilnArchive *archive, const char *name, KilnBytes *file) {
    KilnArchiveEntry entry;
    const KilnStatus status = kiln_archive_find(archive, name, &entry);
    if (status == KILN_OK)
        *file = kiln_archive_bytes(archive, &entry);
    return status;
}

KilnStatus kiln_archive_expand(const KilnArchiveEntry *entry, const uint8_t *stored,
                               uint8_t *room) {
    uint8_t *const at_end = room + kiln_archive_room(entry) - entry->stored_size;
    if (at_end != stored)
        for (size_t i = entry->stored_size; i-- > 0;)
            at_end[i] = stored[i];
    if (entry->stored_size == entry->size)
        return KILN_OK;
    return kiln_lz4_unpack((KilnBytes){at_end, entry->stored_size}, room, entry->size);
}

KilnStatus kiln_archive_unpack_entry(const KilnArchiveEntry *entry, const uint8_t *stored,
                                     uint8_t *room) {
    if (kiln_crc32(0, (KilnBytes){stored, entry->stored_size}) != entry->crc)
        return KILN_BAD_CHECKSUM;
    return kiln_archive_expand(entry, stored, room);
}

KilnStatus kiln_archive_open_whole(KilnBytes file, size_t capacity, KilnArchive *archive) {
    const KilnStatus status = kiln_archive_open(file, archive);
    if (status != KILN_OK)
        return status;
    if (archive->file_size > file.size)
        return KILN_TRUNCATED;
    return archive->loaded_size > capacity ? KILN_NO_ROOM : KILN_OK;
}

KilnStatus kiln_archive_unpack(uint8_t *buffer, size_t file_size, size_t capacity,
                               KilnArchive *archive) {
    KilnStatus status = kiln_archive_open_whole((KilnBytes){buffer, file_size}, capacity, archive);
    if (status != KILN_OK)
        return status;
    // Last first, so that no entry lands on one that is still to be moved.
    for (uint32_t i = archive->count; i-- > 0 && status == KILN_OK;) {
        const KilnArchiveEntry entry = kiln_archive_entry(archive, i);
        status =
            kiln_archive_unpack_entry(&entry, buffer + entry.offset, buffer + entry.loaded_offset);
    }
    return status;
}
