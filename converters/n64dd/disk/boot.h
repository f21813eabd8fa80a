// The program that the drive's boot ROM loads from LBA 0, and enters at its first byte.
#ifndef KILN_N64DD_DISK_BOOT_H
#define KILN_N64DD_DISK_BOOT_H

#include "converters/n64dd/disk/plan.h"

typedef struct {
    KilnBytes bytes;
    uint32_t address;
} DdBoot;

// For a plan with no program it gives a loop that does nothing, since a disk must have one.
bool dd_load_boot(Job *job, const DdPlan *plan, DdBoot *boot);

#endif
