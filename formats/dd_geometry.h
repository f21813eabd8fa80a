// Where the blocks of a Nintendo 64DD disk lie, and how large they are.
//
// An LBA is what a program passes to the drive: 0 is the first block of the boot program, and 4291
// the last of the disk. The 24 blocks of the system area come before it, as LBAs -24 to -1.
#ifndef KILN_FORMATS_DD_GEOMETRY_H
#define KILN_FORMATS_DD_GEOMETRY_H

#include "formats/bytes.h"

KILN_BEGIN_C

enum {
    KILN_DD_TYPES = 7,
    KILN_DD_SYSTEM_BLOCKS = 24,
    KILN_DD_FIRST_LBA = -KILN_DD_SYSTEM_BLOCKS,
    KILN_DD_END_LBA = 4292,
    KILN_DD_BLOCKS = KILN_DD_END_LBA - KILN_DD_FIRST_LBA,
    KILN_DD_SECTORS = 85, // of data in a block
    KILN_DD_LARGEST_SECTOR = 232,
    KILN_DD_LARGEST_BLOCK = KILN_DD_SECTORS * KILN_DD_LARGEST_SECTOR,
    KILN_DD_SMALLEST_BLOCK = KILN_DD_SECTORS * 112,
    KILN_DD_ZONES = 16,        // eight bands under each of two heads
    KILN_DD_SPARE_TRACKS = 12, // in each zone
};

// The tracks that the factory found bad, which LBAs step over. All zeros is an empty list.
typedef struct {
    uint8_t counts[KILN_DD_ZONES];
    uint8_t tracks[KILN_DD_ZONES][KILN_DD_SPARE_TRACKS]; // ascending, from the start of the zone
} KilnDdDefects;

typedef struct {
    unsigned head, cylinder;
    unsigned block; // which half of the track
} KilnDdPlace;

// Everywhere below, `type` is less than KILN_DD_TYPES and blocks lie on the disk.

// The first writable block. It is KILN_DD_END_LBA on type 6, which has none.
int kiln_dd_ram_lba(unsigned type);

uint32_t kiln_dd_block_bytes(unsigned type, int lba);

// The bytes in the blocks from `lba` up to, but not including, `end`.
uint32_t kiln_dd_bytes_between(unsigned type, int lba, int end);

// The fewest blocks from `lba` on that hold `bytes`, or -1 if the disk ends first.
int kiln_dd_blocks_for(unsigned type, int lba, uint32_t bytes);

unsigned kiln_dd_zone_tracks(unsigned zone); // spares included

KilnDdPlace kiln_dd_place(unsigned type, const KilnDdDefects *defects, int lba);

// Where a block starts when every track is laid out in physical order, as in a MAME image.
uint32_t kiln_dd_physical_offset(KilnDdPlace place);

KILN_END_C

#endif
