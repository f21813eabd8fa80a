// The table of an MFS volume, Nintendo's file system for the RAM area of a 64DD disk. It fills the
// first three RAM blocks, and a backup the next three. Block numbers count from the first RAM
// block.
#ifndef KILN_FORMATS_MFS_H
#define KILN_FORMATS_MFS_H

#include "formats/dd_system.h"

KILN_BEGIN_C

enum {
    KILN_MFS_TABLE_BLOCKS = 3,
    KILN_MFS_FIRST_DATA_BLOCK = 2 * KILN_MFS_TABLE_BLOCKS,
    KILN_MFS_NAME_BYTES = 20, // Shift-JIS, padded with zeros
    KILN_MFS_EXTENSION_BYTES = 5,

    // A link is the number of a file's next block, or one of these.
    KILN_MFS_FREE = 0,
    KILN_MFS_UNMANAGED = 0xFFFD,
    KILN_MFS_UNUSABLE = 0xFFFE,
    KILN_MFS_LAST = 0xFFFF,

    // An entry's flags. One with neither of the first two is vacant.
    KILN_MFS_FOLDER = 0x8000,
    KILN_MFS_FILE = 0x4000,

    KILN_MFS_NO_PARENT = 0xFFFE, // the root's
};

typedef struct {
    uint8_t *table; // kiln_mfs_table_bytes() of them
    unsigned type;  // of the disk
} KilnMfs;

typedef struct {
    unsigned flags;
    unsigned parent;
    char company[2], game[4];
    unsigned first; // a file's first block, or a folder's ID
    uint32_t size;
    uint8_t name[KILN_MFS_NAME_BYTES];
    uint8_t extension[KILN_MFS_EXTENSION_BYTES];
    KilnDdTime time;
} KilnMfsEntry;

// For types 0 to 5, which have a RAM area.
uint32_t kiln_mfs_table_bytes(unsigned type);
unsigned kiln_mfs_block_count(unsigned type);
unsigned kiln_mfs_entry_count(unsigned type);

bool kiln_mfs_has_magic(const KilnMfs *mfs);
bool kiln_mfs_checksum_holds(const KilnMfs *mfs);
bool kiln_mfs_is_write_protected(const KilnMfs *mfs);
unsigned kiln_mfs_stated_type(const KilnMfs *mfs);
const uint8_t *kiln_mfs_name(const KilnMfs *mfs);

unsigned kiln_mfs_link(const KilnMfs *mfs, unsigned block);
void kiln_mfs_set_link(const KilnMfs *mfs, unsigned block, unsigned link);

void kiln_mfs_entry(const KilnMfs *mfs, unsigned index, KilnMfsEntry *entry);
void kiln_mfs_set_entry(const KilnMfs *mfs, unsigned index, const KilnMfsEntry *entry);

// An empty volume with no root folder yet.
void kiln_mfs_format(const KilnMfs *mfs, const uint8_t *name, const KilnDdTime *time);

// Ends a change: counts it, and sets the checksum.
void kiln_mfs_seal(const KilnMfs *mfs);

KILN_END_C

#endif
