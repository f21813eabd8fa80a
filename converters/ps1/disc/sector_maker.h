// The sectors of a data track, made on demand from a disc's plan and its source files.
#ifndef KILN_PS1_DISC_SECTOR_MAKER_H
#define KILN_PS1_DISC_SECTOR_MAKER_H

#include "converters/base/input.h"
#include "converters/ps1/disc/disc.h"

enum { MAKER_RUN_SECTORS = 32 }; // read from a source at once

typedef struct {
    Job *job;
    const Disc *disc;
    const DiscEntry *open; // the extent that `source` is of
    Source source;
    uint8_t *stored;
} SectorMaker;

// The disc has been laid out.
SectorMaker sector_maker(Job *job, const Disc *disc);
bool sector_maker_read(SectorMaker *maker, uint32_t lba, uint32_t count, uint8_t *sectors);
void sector_maker_close(SectorMaker *maker);

bool disc_fail_changed(Job *job, const char *path);

#endif
