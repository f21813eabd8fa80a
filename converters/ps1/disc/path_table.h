// Reads and checks the four copies of the table that lists a volume's directories.
#ifndef KILN_PS1_DISC_PATH_TABLE_H
#define KILN_PS1_DISC_PATH_TABLE_H

#include "converters/ps1/disc/volume.h"

typedef struct {
    KilnBytes name;
    uint32_t lba;
    size_t parent; // an index, lower than its own but for the root
} PathEntry;

typedef struct {
    uint32_t lba, sectors; // zeros if the copy is absent or misplaced
    bool is_whole;
    LIST(PathEntry) entries;
} PathTable;

bool path_table_read(const Volume *volume, unsigned copy, PathTable *table);

// Reports the first way in which a table differs from the directories themselves.
void path_table_check(const Volume *volume, const PathTable *table);

#endif
