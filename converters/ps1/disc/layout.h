// Gives everything on a disc its LBA, by mkpsxiso's rules, and makes any of its sectors.
#ifndef KILN_PS1_DISC_LAYOUT_H
#define KILN_PS1_DISC_LAYOUT_H

#include "converters/ps1/disc/disc.h"

// Needs the size of each file and track. Fails if two things overlap or the disc is too full.
bool disc_lay_out(Job *job, Disc *disc);

// Makes sector `index` of an extent from `stored`, that sector's bytes of the source: as many as
// its stride, or fewer at the end.
void disc_make_sector(const Disc *disc, const DiscEntry *extent, uint32_t index, KilnBytes stored,
                      uint8_t *sector);

// The part of `bytes`, which start with one of the extent's sectors, that is sector `index`.
KilnBytes disc_stored_sector(const DiscEntry *extent, KilnBytes bytes, uint32_t index);

// Changes whenever a name, a size, a date or an LBA does.
uint64_t disc_layout_hash(const Disc *disc);

#endif
