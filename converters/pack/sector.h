// Sealing and verifying raw sectors of 2352 bytes. formats/cd.h has their layout.
#ifndef KILN_PACK_SECTOR_H
#define KILN_PACK_SECTOR_H

#include "formats/cd.h"

typedef struct {
    uint8_t file, channel, submode, coding;
} Subheader;

// Stores both copies.
void sector_put_subheader(uint8_t *sector, Subheader subheader);

// Stores the sync pattern, the address and the mode, 2.
void sector_put_header(uint8_t *sector, uint32_t lba);

// Completes a Mode 2 sector whose subheader and data are in place: its header, its EDC and, unless
// the submode says Form 2, its ECC. Nothing from the subheader on depends on `lba`.
void sector_seal(uint8_t *sector, uint32_t lba);

// The same for a Mode 1 sector, whose codes cover its address.
void sector_seal_mode1(uint8_t *sector, uint32_t lba);

// Redoes a sealed Form 1 sector's ECC over its real address, as some mastering tools do.
void sector_cover_address(uint8_t *sector);

bool is_all_zeros(const uint8_t *bytes, size_t size);

// Whether most of the sync pattern is there: true of a damaged data sector, but not of sound.
bool sector_resembles_data(const uint8_t *sector);

enum {
    SECTOR_BAD_SYNC = 1 << 0,
    SECTOR_BAD_ADDRESS = 1 << 1,
    SECTOR_BAD_MODE = 1 << 2,
    SECTOR_BAD_SUBHEADER = 1 << 3,
    SECTOR_BAD_EDC = 1 << 4,
    SECTOR_BAD_P = 1 << 5, // P and Q are judged only where the EDC vouches for the data
    SECTOR_BAD_Q = 1 << 6,
    SECTOR_DAMAGED = (1 << 7) - 1,

    // Legal, and met on pressed discs.
    SECTOR_NO_EDC = 1 << 7,
    SECTOR_ECC_COVERS_ADDRESS = 1 << 8,
};

// The SECTOR_ bits that hold for a sector that should be of `mode`, 1 or 2, and lie at `lba`.
unsigned sector_verify(const uint8_t *sector, uint32_t lba, unsigned mode);

#endif
