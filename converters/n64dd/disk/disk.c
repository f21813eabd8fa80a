#include "converters/n64dd/disk/disk.h"

#include <libdeflate.h>
#include <string.h>

static bool comes_from_save(const DdDisk *disk, int lba) {
    return disk->save.path && lba >= dd_ram_lba(disk);
}

bool dd_is_blank(const DdDisk *disk, int lba) {
    const DdBlock *block = &disk->blocks[lba - KILN_DD_FIRST_LBA];
    return !block->stored && !block->edit;
}

bool dd_all_zeros(KilnBytes bytes) {
    return !bytes.size ||
           (!bytes.data[0] && memcmp(bytes.data, bytes.data + 1, bytes.size - 1) == 0);
}

uint32_t dd_crc32(uint32_t crc, KilnBytes bytes) {
    return bytes.size ? libdeflate_crc32(crc, bytes.data, bytes.size) : crc;
}

bool dd_read_block(Job *job, const DdDisk *disk, int lba, uint8_t *block) {
    const uint32_t size = dd_block_bytes(disk, lba);
    const DdBlock *known = &disk->blocks[lba - KILN_DD_FIRST_LBA];
    if (known->edit)
        memcpy(block, known->edit, size);
    else if (!known->stored)
        memset(block, 0, size);
    else if (comes_from_save(disk, lba))
        return source_read(job, &disk->save,
                           kiln_dd_bytes_between(disk->system.type, dd_ram_lba(disk), lba), block,
                           size);
    else
        return disk->read_stored(job, disk, lba, block);
    return true;
}

typedef bool (*Sink)(Job *job, void *context, KilnBytes piece);

static bool stream(Job *job, const DdDisk *disk, int lba, uint32_t size, Sink sink, void *context) {
    uint8_t block[KILN_DD_LARGEST_BLOCK];
    for (; size; lba++) {
        const uint32_t piece = KILN_MIN(size, dd_block_bytes(disk, lba));
        if (!dd_read_block(job, disk, lba, block) || !sink(job, context, (KilnBytes){block, piece}))
            return false;
        size -= piece;
    }
    return true;
}

bool dd_read_bytes(Job *job, const DdDisk *disk, int lba, uint32_t size, uint8_t **bytes) {
    *bytes = arena_resize(job->arena, NULL, (size_t)size + KILN_DD_LARGEST_BLOCK, 1);
    for (uint32_t done = 0; done < size; done += dd_block_bytes(disk, lba++))
        if (!dd_read_block(job, disk, lba, *bytes + done))
            return false;
    return true;
}

static bool add_to_crc(Job *job, void *crc, KilnBytes piece) {
    (void)job;
    *(uint32_t *)crc = dd_crc32(*(uint32_t *)crc, piece);
    return true;
}

bool dd_read_crc32(Job *job, const DdDisk *disk, int lba, uint32_t size, uint32_t *crc) {
    *crc = 0;
    return stream(job, disk, lba, size, add_to_crc, crc);
}

typedef struct {
    Output *output;
    uint32_t *crc;
} Copy;

static bool add_to_copy(Job *job, void *context, KilnBytes piece) {
    const Copy *copy = context;
    return add_to_crc(job, copy->crc, piece) && output_write(job, copy->output, piece);
}

bool dd_read_to_file(Job *job, const DdDisk *disk, int lba, uint32_t size, const char *path,
                     uint32_t *crc) {
    Copy copy = {.output = output_open(job, path), .crc = crc};
    *crc = 0;
    return stream(job, disk, lba, size, add_to_copy, &copy) && output_close(job, copy.output);
}

static bool add_to_slot(Job *job, void *pass, KilnBytes block) {
    (void)job;
    kiln_dd_slot_read(pass, block);
    return true;
}

bool dd_read_slot(Job *job, const DdDisk *disk, const KilnDdEntry *slot, KilnDdSlotPass *copies) {
    const unsigned type = disk->system.type;
    for (unsigned copy = 0; copy < slot->copies; copy++) {
        const int lba = kiln_dd_copy_lba(slot, type, copy);
        const uint32_t size =
            kiln_dd_bytes_between(type, lba, kiln_dd_copy_lba(slot, type, copy + 1));
        copies[copy] =
            (KilnDdSlotPass){.checksum = slot->checksum, .size = size, .crc32 = dd_crc32};
        if (!stream(job, disk, lba, size, add_to_slot, &copies[copy]))
            return false;
    }
    return true;
}

void dd_write_bytes(Arena *arena, DdDisk *disk, int lba, KilnBytes bytes) {
    for (size_t done = 0; done < bytes.size; done += dd_block_bytes(disk, lba++)) {
        const size_t size = dd_block_bytes(disk, lba);
        const KilnBytes piece = {bytes.data + done, KILN_MIN(size, bytes.size - done)};
        *dd_block(disk, lba) = (DdBlock){0};
        if (!dd_all_zeros(piece))
            dd_block(disk, lba)->edit =
                memcpy(ARENA_NEW(arena, uint8_t, size), piece.data, piece.size);
    }
}

bool dd_read_directory(Job *job, const DdDisk *disk, KilnDdDirectory *directory,
                       KilnStatus *status) {
    const int lba = kiln_dd_id_directory(&disk->id);
    *directory = (KilnDdDirectory){0};
    *status = lba < 0 ? KILN_NOT_FOUND : KILN_DAMAGED;
    if (lba < 0 || lba >= dd_ram_lba(disk))
        return true;
    uint8_t first[KILN_DD_LARGEST_BLOCK];
    uint32_t size = 0;
    uint8_t *bytes;
    if (!dd_read_block(job, disk, lba, first))
        return false;
    *status = kiln_dd_directory_size((KilnBytes){first, dd_block_bytes(disk, lba)},
                                     disk->system.type, lba, &size);
    if (*status != KILN_OK)
        return true;
    if (!dd_read_bytes(job, disk, lba, size, &bytes))
        return false;
    *status = kiln_dd_directory_view((KilnBytes){bytes, size}, disk->system.type, directory);
    if (*status != KILN_OK)
        *directory = (KilnDdDirectory){0};
    return true;
}

bool dd_open_directory(Job *job, const DdDisk *disk, KilnDdDirectory *directory) {
    KilnStatus status;
    return dd_read_directory(job, disk, directory, &status) &&
           (status == KILN_OK || status == KILN_NOT_FOUND ||
            job_fail(job, disk->path, "its directory %s", kiln_status_text(status)));
}
