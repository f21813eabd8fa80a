// The bytes of a disc's directories, path tables and volume descriptors. Each has the right size
// as soon as the records are sorted, and the right content once the LBAs are known.
#ifndef KILN_PS1_DISC_METADATA_H
#define KILN_PS1_DISC_METADATA_H

#include "converters/ps1/disc/disc.h"

enum { PATH_TABLE_LBA = KILN_ISO_DESCRIPTOR_LBA + 2, PATH_TABLE_COPIES = 4 };

// Puts a directory's children in the order of their records.
void metadata_sort(const Disc *disc, DiscEntry *directory);

KilnBytes metadata_directory(Arena *arena, const Disc *disc, const DiscEntry *directory);

// No more than 65535 directories.
KilnBytes metadata_path_table(Arena *arena, const Disc *disc, bool big_endian);

// The primary descriptor and the terminator.
KilnBytes metadata_descriptors(Arena *arena, const Disc *disc, uint32_t path_table_bytes);

// The size in a file's directory record.
uint32_t metadata_recorded_size(const DiscEntry *entry);

#endif
