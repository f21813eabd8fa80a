// A 64DD disk, whatever holds it: an image file, or files that are being laid out. Blocks are
// fetched when they are asked for, so no step holds the whole disk in memory.
#ifndef KILN_N64DD_DISK_DISK_H
#define KILN_N64DD_DISK_DISK_H

#include "converters/base/input.h"
#include "converters/base/output.h"
#include "formats/dd_directory.h"
#include "formats/dd_system.h"

typedef struct {
    bool stored;         // false for a block that is known to be zeros
    const uint8_t *edit; // stands in for what is stored
} DdBlock;

typedef struct DdDisk DdDisk;
struct DdDisk {
    const char *path;
    KilnDdSystem system;
    union {
        KilnDdId id;
        uint8_t id_record[KILN_DD_LARGEST_SECTOR];
    };
    bool (*read_stored)(Job *job, const DdDisk *disk, int lba, uint8_t *block);
    void *storage;
    Source save; // stands in for the whole RAM area, if it has a path
    DdBlock blocks[KILN_DD_BLOCKS];
};

static inline DdBlock *dd_block(DdDisk *disk, int lba) {
    return &disk->blocks[lba - KILN_DD_FIRST_LBA];
}

static inline uint32_t dd_block_bytes(const DdDisk *disk, int lba) {
    return kiln_dd_block_bytes(disk->system.type, lba);
}

static inline int dd_ram_lba(const DdDisk *disk) {
    return kiln_dd_ram_lba(disk->system.type);
}

// Whether a block is known to be zeros without reading it.
bool dd_is_blank(const DdDisk *disk, int lba);

bool dd_all_zeros(KilnBytes bytes);

// kiln_crc32() at the host's speed.
uint32_t dd_crc32(uint32_t crc, KilnBytes bytes);

bool dd_read_block(Job *job, const DdDisk *disk, int lba, uint8_t *block);

// These take `size` bytes from the start of a block on. The bytes must lie on the disk.
bool dd_read_bytes(Job *job, const DdDisk *disk, int lba, uint32_t size, uint8_t **bytes);
bool dd_read_crc32(Job *job, const DdDisk *disk, int lba, uint32_t size, uint32_t *crc);
bool dd_read_to_file(Job *job, const DdDisk *disk, int lba, uint32_t size, const char *path,
                     uint32_t *crc);

// Replaces blocks from `lba` on, padding the last with zeros.
void dd_write_bytes(Arena *arena, DdDisk *disk, int lba, KilnBytes bytes);

static inline const char *dd_checksum_name(KilnDdChecksum checksum) {
    return checksum == KILN_DD_CLASSIC ? "classic" : "crc32";
}

// `status` is KILN_NOT_FOUND if the disk has no Kiln directory. Fails only if it cannot read.
bool dd_read_directory(Job *job, const DdDisk *disk, KilnDdDirectory *directory,
                       KilnStatus *status);

// The same, where a damaged directory is an error, and a disk with none gives NULL bytes.
bool dd_open_directory(Job *job, const DdDisk *disk, KilnDdDirectory *directory);

// Reads every copy of a slot, and sets one pass for each.
bool dd_read_slot(Job *job, const DdDisk *disk, const KilnDdEntry *slot, KilnDdSlotPass *copies);

#endif
