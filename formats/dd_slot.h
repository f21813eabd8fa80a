// A save slot: whole blocks of the RAM area, of which the last four bytes are a checksum. In a slot
// with two copies, the four bytes before those count the saves, to tell which copy is newer.
#ifndef KILN_FORMATS_DD_SLOT_H
#define KILN_FORMATS_DD_SLOT_H

#include "formats/bytes.h"

KILN_BEGIN_C

// The first two are stored in directories.
typedef enum {
    KILN_DD_CRC32,
    KILN_DD_CLASSIC,   // the sum of every 256th byte, as in Nintendo's sample code
    KILN_DD_UNCHECKED, // for blocks that are not a slot, such as those of an MFS volume
} KilnDdChecksum;

// The bytes at the end of each copy that are not the game's.
static inline uint32_t kiln_dd_trailer_bytes(unsigned copies) {
    return copies > 1 ? 8 : 4;
}

// A pass over one copy, a block at a time and in order. Set the first three fields and zero the
// rest.
typedef struct {
    KilnDdChecksum checksum;
    uint32_t size;                                   // of all its blocks
    uint32_t (*crc32)(uint32_t crc, KilnBytes more); // kiln_crc32(), or a faster equal
    uint32_t offset;
    uint32_t sum;
    uint32_t generation; // to be written, or as read
    bool intact;         // set by reading the last block
} KilnDdSlotPass;

// Fills the next block from `contents`, which is the whole save, and with zeros past its end.
void kiln_dd_slot_write(KilnDdSlotPass *pass, KilnBytes contents, uint8_t *block, uint32_t size);

void kiln_dd_slot_read(KilnDdSlotPass *pass, KilnBytes block);

// Of copies that have been read, the newest intact one, or -1.
int kiln_dd_slot_newest(const KilnDdSlotPass *copies, unsigned count);

KILN_END_C

#endif
