// The drive's controller: one command, or one try at one block.
#ifndef KILN_N64DD_ASIC_H
#define KILN_N64DD_ASIC_H

#include "runtime/n64dd/disk_thread.h"

// What must hold for a command to count, each including the one before.
typedef enum {
    ASIC_NEEDS_DRIVE,
    ASIC_NEEDS_NO_RESET,
    ASIC_NEEDS_DISK,
    ASIC_NEEDS_SAME_DISK
} AsicNeeds;

typedef struct {
    KilnDdPlace place;
    uint32_t sector_bytes;
    uint8_t *in; // one of these two, or neither for a seek alone
    const uint8_t *out;
} AsicTransfer;

void kiln_dd_asic_set_timing(const KilnDdAsic *asic);

// Reads the status, and does nothing else.
KilnDdError kiln_dd_asic_check(const KilnDdAsic *asic, AsicNeeds needs);

// `result` may be NULL.
KilnDdError kiln_dd_asic_command(const KilnDdAsic *asic, AsicNeeds needs, uint32_t command,
                                 uint32_t argument, uint32_t *result);

KilnDdError kiln_dd_asic_transfer(KilnDdAsic *asic, const AsicTransfer *transfer);

#endif
