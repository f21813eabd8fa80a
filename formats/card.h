// A PlayStation memory card: 16 blocks of 64 sectors. The first block is the directory, and each
// file opens with a title and an icon. kiln-card(5) gives the bytes, and those of Kiln's saves.
#ifndef KILN_FORMATS_CARD_H
#define KILN_FORMATS_CARD_H

#include "formats/bytes.h"
#include "formats/status.h"

KILN_BEGIN_C

#define KILN_CARD_MAGIC "MC"
#define KILN_ICON_MAGIC "SC"
#define KILN_SAVE_MAGIC "KSAV"

enum {
    KILN_CARD_SECTOR_BYTES = 128,
    KILN_CARD_BLOCK_SECTORS = 64,
    KILN_CARD_BLOCK_BYTES = KILN_CARD_SECTOR_BYTES * KILN_CARD_BLOCK_SECTORS,
    // For files. They count from 0, and block n has its entry in sector n + 1.
    KILN_CARD_BLOCKS = 15,
    KILN_CARD_BYTES = (1 + KILN_CARD_BLOCKS) * KILN_CARD_BLOCK_BYTES,
    KILN_CARD_NAME_LIMIT = 20,

    // Each of these sectors names a broken one, which is replaced by the one this many further on.
    KILN_CARD_FIRST_BROKEN = 16,
    KILN_CARD_BROKEN_LIMIT = 20,
    KILN_CARD_TEST_SECTOR = 63,
};

// --- The directory

enum {
    KILN_BLOCK_FIRST = 0x51,
    KILN_BLOCK_MIDDLE = 0x52,
    KILN_BLOCK_LAST = 0x53,
    KILN_BLOCK_FREE = 0xA0,
    KILN_BLOCK_DELETED = 0x50, // added to one of the first three
    KILN_NO_BLOCK = 0xFFFF,
};

typedef struct {
    uint32_t state;
    uint32_t size; // this and the name only in a file's first entry
    uint16_t next;
    char name[KILN_CARD_NAME_LIMIT + 1];
} KilnCardEntry;

KilnCardEntry kiln_card_entry(const uint8_t sector[KILN_CARD_SECTOR_BYTES]);
void kiln_card_put_entry(uint8_t sector[KILN_CARD_SECTOR_BYTES], const KilnCardEntry *entry);

// The XOR of some bytes. A sector of the directory ends with that of the rest.
uint8_t kiln_card_sum(const uint8_t *bytes, size_t size);

// Sector `index` of a card with no files, for the first KILN_CARD_FORMATTED_SECTORS.
enum { KILN_CARD_FORMATTED_SECTORS = KILN_CARD_FIRST_BROKEN + KILN_CARD_BROKEN_LIMIT };
void kiln_card_put_blank(uint8_t sector[KILN_CARD_SECTOR_BYTES], uint32_t index);

typedef struct {
    uint8_t blocks[KILN_CARD_BLOCKS];
    uint8_t count;
    uint16_t mask; // a bit for each of them
    bool whole;    // the chain ends properly, at the file's size
} KilnCardFile;

// Follows the chain from a first block, as far as it goes without meeting itself or another file's
// first block.
KilnCardFile kiln_card_file(const KilnCardEntry entries[KILN_CARD_BLOCKS], uint32_t first);

// A bit for each block that no file's chain reaches.
uint32_t kiln_card_free_blocks(const KilnCardEntry entries[KILN_CARD_BLOCKS]);

// On the card, of a file's sector `index`.
static inline uint32_t kiln_card_file_sector(const KilnCardFile *file, uint32_t index) {
    return (file->blocks[index / KILN_CARD_BLOCK_SECTORS] + 1U) * KILN_CARD_BLOCK_SECTORS +
           index % KILN_CARD_BLOCK_SECTORS;
}

// --- A file's first sectors, which is also what `kiln icon` makes

enum {
    KILN_ICON_SIDE = 16,
    KILN_ICON_MOST_FRAMES = 3, // of a sector each, after the first
    KILN_ICON_FRAMES_AT = 2,   // plus KILN_ICON_FRAMES_BASE
    KILN_ICON_FRAMES_BASE = 0x10,
    KILN_ICON_BLOCKS_AT = 3,
    KILN_ICON_TITLE_AT = 4, // in Shift-JIS
    KILN_ICON_TITLE_BYTES = 64,
    KILN_ICON_PALETTE_AT = 0x60,
};

// 0 if the file does not open with a title and all of its frames.
uint32_t kiln_icon_frames(KilnBytes file);

// The full-width Shift-JIS for a printable ASCII character, since the BIOS shows no other well.
uint16_t kiln_icon_wide_character(char character);

// --- Kiln's saves

// After the title and icon, the file is halved. Each half is a sector of header and then a copy of
// the data. A save replaces the older copy, so the newer outlasts a card that is pulled out.
enum {
    KILN_SAVE_VERSION = 1,
    KILN_SAVE_COPIES = 2,
    KILN_SAVE_FIRST_SECTOR = 1 + KILN_ICON_MOST_FRAMES
};

typedef struct {
    uint32_t generation; // one more with each save
    uint32_t size, crc;  // of the data
} KilnSaveHeader;

static inline uint32_t kiln_save_copy_sectors(uint32_t blocks) {
    return (blocks * KILN_CARD_BLOCK_SECTORS - KILN_SAVE_FIRST_SECTOR) / KILN_SAVE_COPIES;
}

// In the file, of a copy's header.
static inline uint32_t kiln_save_copy_start(uint32_t blocks, uint32_t copy) {
    return KILN_SAVE_FIRST_SECTOR + copy * kiln_save_copy_sectors(blocks);
}

// 3712 bytes in one block, and 4096 more in each further one.
static inline uint32_t kiln_save_capacity(uint32_t blocks) {
    return (kiln_save_copy_sectors(blocks) - 1) * KILN_CARD_SECTOR_BYTES;
}

KilnStatus kiln_save_header(const uint8_t sector[KILN_CARD_SECTOR_BYTES], uint32_t blocks,
                            KilnSaveHeader *header);
void kiln_save_put_header(uint8_t sector[KILN_CARD_SECTOR_BYTES], const KilnSaveHeader *header);

KILN_END_C

#endif
