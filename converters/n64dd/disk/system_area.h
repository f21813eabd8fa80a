// What a 64DD disk says of itself: its region, and how much of each area it uses.
#ifndef KILN_N64DD_DISK_SYSTEM_AREA_H
#define KILN_N64DD_DISK_SYSTEM_AREA_H

#include "converters/n64dd/disk/disk.h"

typedef enum { DD_REGION_UNSTATED, DD_REGION_JAPAN, DD_REGION_USA, DD_REGION_DEVELOPMENT } DdRegion;

// Rewrites every copy in the system area from `system` and `id`.
void dd_write_system_area(Arena *arena, DdDisk *disk);

// The disk's system data, with extents that take in every block that is not zeros.
bool dd_measure_extents(Job *job, const DdDisk *disk, KilnDdSystem *system);

// Also turns a retail disk into a development one, or back.
bool dd_set_region(Job *job, DdDisk *disk, DdRegion region);

// The word for a region in options and layouts, and back; an unknown word is DD_REGION_UNSTATED.
const char *dd_region_name(const KilnDdSystem *system);
DdRegion dd_region_named(const char *name);

#endif
