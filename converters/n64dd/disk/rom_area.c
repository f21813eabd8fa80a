#include "converters/n64dd/disk/rom_area.h"

#include <string.h>

// A file's CRC is gathered as its blocks go by, and the directory lies after the files, so writing
// the disk in LBA order reads each file once.
typedef struct {
    const char *path;
    KilnDdEntry *entry;
    uint32_t summed; // bytes that the entry's CRC covers so far
} File;

typedef struct {
    DdListing listing;
    File *files;                   // one for each item
    File *owners[KILN_DD_END_LBA]; // NULL for the directory
    const File *open_file;
    Source source;
    KilnDdEntry directory_extent;
    KilnBytes directory; // once it is final
} RomArea;

static int by_name(const void *a, const void *b) {
    return strcmp(((const KilnDdEntry *)a)->name, ((const KilnDdEntry *)b)->name);
}

KilnBytes dd_encode_directory(Arena *arena, const DdListing *listing) {
    const size_t count = listing->items->count;
    KilnDdEntry *entries = ARENA_NEW(arena, KilnDdEntry, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = listing->claims[i].entry;
    sort_items(entries, count, sizeof *entries, by_name);
    KilnWriter writer = arena_writer(arena);
    kiln_dd_directory_write(&writer, entries, (unsigned)count, (uint32_t)listing->boot.size,
                            dd_crc32(0, listing->boot));
    arena_release(arena, entries);
    return kiln_written(&writer);
}

static bool read_from_file(Job *job, RomArea *area, File *file, uint32_t offset, uint8_t *buffer,
                           uint32_t size) {
    if (area->open_file != file) {
        source_close(&area->source);
        area->open_file = file;
        if (!source_open(job, file->path, &area->source))
            return false;
        if (area->source.size != file->entry->size)
            return job_fail(job, file->path, "changed while the disk was being written");
    }
    if (!source_read(job, &area->source, offset, buffer, size))
        return false;
    if (offset == file->summed) {
        file->entry->crc = dd_crc32(file->entry->crc, (KilnBytes){buffer, size});
        file->summed += size;
    }
    return true;
}

static bool finish_directory(Job *job, RomArea *area) {
    uint8_t buffer[64 * 1024];
    for (File *file = area->files; file < area->files + area->listing.items->count; file++)
        while (!file->entry->copies && file->summed < file->entry->size)
            if (!read_from_file(
                    job, area, file, file->summed, buffer,
                    KILN_MIN((uint32_t)sizeof buffer, file->entry->size - file->summed)))
                return false;
    area->directory = dd_encode_directory(job->arena, &area->listing);
    return true;
}

static bool read_stored(Job *job, const DdDisk *disk, int lba, uint8_t *block) {
    RomArea *area = disk->storage;
    File *file = area->owners[lba];
    const KilnDdEntry *entry = file ? file->entry : &area->directory_extent;
    const uint32_t offset = kiln_dd_bytes_between(disk->system.type, entry->lba, lba);
    const uint32_t size = KILN_MIN(dd_block_bytes(disk, lba), entry->size - offset);
    memset(block + size, 0, dd_block_bytes(disk, lba) - size);
    if (file)
        return read_from_file(job, area, file, offset, block, size);
    if (!area->directory.data && !finish_directory(job, area))
        return false;
    memcpy(block, area->directory.data + offset, size);
    return true;
}

static void store(DdDisk *disk, const KilnDdEntry *entry, File *file) {
    RomArea *area = disk->storage;
    for (int lba = entry->lba; lba < entry->lba + entry->blocks; lba++) {
        area->owners[lba] = file;
        dd_block(disk, lba)->stored = true;
        disk->system.rom_end = KILN_MAX(disk->system.rom_end, lba + 1);
    }
}

void dd_store_rom_area(Arena *arena, DdDisk *disk, const DdListing *listing,
                       const KilnDdEntry *directory) {
    RomArea *area = ARENA_NEW(arena, RomArea, 1);
    area->listing = *listing;
    area->files = ARENA_NEW(arena, File, listing->items->count);
    area->directory_extent = *directory;
    disk->read_stored = read_stored;
    disk->storage = area;
    for (size_t i = 0; i < listing->items->count; i++) {
        File *file = &area->files[i];
        *file = (File){.path = listing->items->items[i].path, .entry = &listing->claims[i].entry};
        if (!file->entry->copies)
            store(disk, file->entry, file);
    }
    store(disk, directory, NULL);
}
