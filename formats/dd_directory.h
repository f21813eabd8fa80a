// Kiln's own directory of a 64DD disk, which names its files and save slots. The disk ID says
// where it is. kiln-dd(1) gives the layout.
#ifndef KILN_FORMATS_DD_DIRECTORY_H
#define KILN_FORMATS_DD_DIRECTORY_H

#include "formats/dd_geometry.h"
#include "formats/dd_slot.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_DD_DIRECTORY_VERSION = 1,
    KILN_DD_MOST_ENTRIES = 16384, // more than there are blocks, since an empty file takes none
    KILN_DD_LONGEST_NAME = 255,
};

typedef struct {
    const char *name;
    int lba;
    int blocks;      // of the file, or of a slot's copies together
    uint32_t size;   // of the file, or of the game's part of a slot
    uint32_t crc;    // of a file, or of a slot's first contents unless they were zeros
    unsigned copies; // 0 for a file; 1 or 2 for a slot
    KilnDdChecksum checksum;
} KilnDdEntry;

typedef struct {
    KilnBytes bytes;
    unsigned type;
    unsigned count;
    uint32_t boot_size; // 0 if the disk has no program of the user's
    uint32_t boot_crc;
} KilnDdDirectory;

// The size of the directory at `lba`, from its first block.
KilnStatus kiln_dd_directory_size(KilnBytes first_block, unsigned type, int lba, uint32_t *size);

// Checks the CRC, and that every entry is in order and lies inside its area.
KilnStatus kiln_dd_directory_view(KilnBytes bytes, unsigned type, KilnDdDirectory *directory);

void kiln_dd_directory_entry(const KilnDdDirectory *directory, unsigned index, KilnDdEntry *entry);
bool kiln_dd_directory_find(const KilnDdDirectory *directory, const char *name, KilnDdEntry *entry);

// The blocks that an entry of this size and number of copies takes at its LBA, or -1 if the disk
// ends first.
int kiln_dd_entry_blocks(const KilnDdEntry *entry, unsigned type);

// Where a slot's copy starts, or for `copy` equal to its number of copies, where the slot ends.
// Copies may differ in their number of blocks, where a slot crosses into another zone.
int kiln_dd_copy_lba(const KilnDdEntry *slot, unsigned type, unsigned copy);

// `entries` are sorted by the bytes of their names. The writer starts empty.
void kiln_dd_directory_write(KilnWriter *writer, const KilnDdEntry *entries, unsigned count,
                             uint32_t boot_size, uint32_t boot_crc);

KILN_END_C

#endif
