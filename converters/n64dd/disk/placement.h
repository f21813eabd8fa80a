// Decides which blocks each thing on a new disk takes, and on which disk type.
#ifndef KILN_N64DD_DISK_PLACEMENT_H
#define KILN_N64DD_DISK_PLACEMENT_H

#include "converters/n64dd/disk/plan.h"

typedef struct {
    KilnDdEntry entry; // placing sets its `lba` and `blocks`; with copies, it goes in the RAM area
    int pin;           // or DD_ANY
} DdClaim;

typedef struct {
    DdClaim *claims; // pinned ones are placed first, then the rest in order, each as low as it fits
    size_t count;
    bool has_mfs;
    const uint32_t *mfs_sizes; // of the files that must then fit in the volume
    size_t mfs_count;
} DdDemand;

// Places the claims on `wanted`, or with DD_ANY on the type that leaves the most writable room.
// If they do not fit, the error gives the shortfall on every type.
bool dd_place(Job *job, const char *path, const DdDemand *demand, int wanted, unsigned *type);

#endif
