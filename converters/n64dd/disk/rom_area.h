// The ROM area of a new disk, whose files are read only when its blocks are.
#ifndef KILN_N64DD_DISK_ROM_AREA_H
#define KILN_N64DD_DISK_ROM_AREA_H

#include "converters/n64dd/disk/placement.h"

// What a disk's directory lists.
typedef struct {
    const DdItems *items;
    DdClaim *claims; // one for each item
    KilnBytes boot;  // none unless the program is the user's
} DdListing;

// The directory as the claims stand. Its size is right from the start, its places once they have
// been chosen, and its CRCs once the files have been read.
KilnBytes dd_encode_directory(Arena *arena, const DdListing *listing);

// Makes the listing's files, and their directory, the disk's stored blocks.
void dd_store_rom_area(Arena *arena, DdDisk *disk, const DdListing *listing,
                       const KilnDdEntry *directory);

#endif
