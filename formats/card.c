// The layout is that of psx-spx, "Memory Card Data Format".
#include "formats/card.h"

#include "formats/crc32.h"

enum { SIZE_AT = 4, NEXT_AT = 8, NAME_AT = 10, SUM_AT = KILN_CARD_SECTOR_BYTES - 1 };
enum { VERSION_AT = 4, GENERATION_AT = 8, DATA_SIZE_AT = 12, DATA_CRC_AT = 16, HEADER_CRC_AT = 20 };

static void put_text(uint8_t *at, const char *text) {
    while (*text)
        *at++ = (uint8_t)*text++;
}

uint8_t kiln_card_sum(const uint8_t *bytes, size_t size) {
    uint8_t sum = 0;
    while (size--)
        sum ^= *bytes++;
    return sum;
}

KilnCardEntry kiln_card_entry(const uint8_t sector[KILN_CARD_SECTOR_BYTES]) {
    KilnCardEntry entry = {.state = kiln_le32(sector),
                           .size = kiln_le32(sector + SIZE_AT),
                           .next = kiln_le16(sector + NEXT_AT)};
    for (size_t i = 0; i < KILN_CARD_NAME_LIMIT && sector[NAME_AT + i]; i++)
        entry.name[i] = (char)sector[NAME_AT + i];
    return entry;
}

void kiln_card_put_entry(uint8_t sector[KILN_CARD_SECTOR_BYTES], const KilnCardEntry *entry) {
    __builtin_memset(sector, 0, KILN_CARD_SECTOR_BYTES);
    kiln_put_le32(sector, entry->state);
    kiln_put_le32(sector + SIZE_AT, entry->size);
    kiln_put_le16(sector + NEXT_AT, entry->next);
    put_text(sector + NAME_AT, entry->name);
    sector[SUM_AT] = kiln_card_sum(sector, SUM_AT);
}

void kiln_card_put_blank(uint8_t sector[KILN_CARD_SECTOR_BYTES], uint32_t index) {
    KilnCardEntry entry = {.state = index < KILN_CARD_FIRST_BROKEN ? KILN_BLOCK_FREE : UINT32_MAX,
                           .next = KILN_NO_BLOCK};
    if (!index)
        entry = (KilnCardEntry){.state = kiln_le16((const uint8_t *)KILN_CARD_MAGIC)};
    kiln_card_put_entry(sector, &entry);
}

KilnCardFile kiln_card_file(const KilnCardEntry entries[KILN_CARD_BLOCKS], uint32_t first) {
    KilnCardFile file = {.whole = true};
    uint32_t block = first;
    do {
        const KilnCardEntry *const entry = &entries[block];
        const uint32_t state = entry->next == KILN_NO_BLOCK ? KILN_BLOCK_LAST : KILN_BLOCK_MIDDLE;
        file.whole &= block == first || entry->state == state;
        file.blocks[file.count++] = (uint8_t)block;
        file.mask |= (uint16_t)(1U << block);
        block = entry->next;
    } while (block < KILN_CARD_BLOCKS && !(file.mask >> block & 1) &&
             entries[block].state != KILN_BLOCK_FIRST);
    file.whole &= block == KILN_NO_BLOCK &&
                  entries[first].size == file.count * (uint32_t)KILN_CARD_BLOCK_BYTES;
    return file;
}

uint32_t kiln_card_free_blocks(const KilnCardEntry entries[KILN_CARD_BLOCKS]) {
    uint32_t free = (1U << KILN_CARD_BLOCKS) - 1;
    for (uint32_t block = 0; block < KILN_CARD_BLOCKS; block++)
        if (entries[block].state == KILN_BLOCK_FIRST)
            free &= ~(uint32_t)kiln_card_file(entries, block).mask;
    return free;
}

uint32_t kiln_icon_frames(KilnBytes file) {
    if (!kiln_has_text(file, 0, KILN_ICON_MAGIC) || file.size < KILN_CARD_SECTOR_BYTES)
        return 0;
    const uint32_t frames = file.data[KILN_ICON_FRAMES_AT] - (uint32_t)KILN_ICON_FRAMES_BASE;
    return frames <= KILN_ICON_MOST_FRAMES && frames < file.size / KILN_CARD_SECTOR_BYTES ? frames
                                                                                          : 0;
}

uint16_t kiln_icon_wide_character(char character) {
    static const char marks[] = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    static const uint8_t codes[] = {0x40, 0x49, 0x68, 0x94, 0x90, 0x93, 0x95, 0x66, 0x69,
                                    0x6A, 0x96, 0x7B, 0x43, 0x7C, 0x44, 0x5E, 0x46, 0x47,
                                    0x83, 0x81, 0x84, 0x48, 0x97, 0x6D, 0x5F, 0x6E, 0x4F,
                                    0x51, 0x4D, 0x6F, 0x62, 0x70, 0x60};
    if (character >= '0' && character <= '9')
        return (uint16_t)(0x824F + character - '0');
    if (character >= 'A' && character <= 'Z')
        return (uint16_t)(0x8260 + character - 'A');
    if (character >= 'a' && character <= 'z')
        return (uint16_t)(0x8281 + character - 'a');
    for (size_t i = 0; i < sizeof codes; i++)
        if (marks[i] == character)
            return (uint16_t)(0x8100 + codes[i]);
    return 0;
}

KilnStatus kiln_save_header(const uint8_t sector[KILN_CARD_SECTOR_BYTES], uint32_t blocks,
                            KilnSaveHeader *header) {
    const KilnBytes fields = {sector, HEADER_CRC_AT};
    if (!kiln_has_text(fields, 0, KILN_SAVE_MAGIC))
        return KILN_WRONG_FORMAT;
    if (kiln_crc32(0, fields) != kiln_le32(sector + HEADER_CRC_AT))
        return KILN_BAD_CHECKSUM;
    if (kiln_le32(sector + VERSION_AT) > KILN_SAVE_VERSION)
        return KILN_NEWER_VERSION;
    *header = (KilnSaveHeader){.generation = kiln_le32(sector + GENERATION_AT),
                               .size = kiln_le32(sector + DATA_SIZE_AT),
                               .crc = kiln_le32(sector + DATA_CRC_AT)};
    return header->size <= kiln_save_capacity(blocks) ? KILN_OK : KILN_DAMAGED;
}

void kiln_save_put_header(uint8_t sector[KILN_CARD_SECTOR_BYTES], const KilnSaveHeader *header) {
    __builtin_memset(sector, 0, KILN_CARD_SECTOR_BYTES);
    put_text(sector, KILN_SAVE_MAGIC);
    kiln_put_le32(sector + VERSION_AT, KILN_SAVE_VERSION);
    kiln_put_le32(sector + GENERATION_AT, header->generation);
    kiln_put_le32(sector + DATA_SIZE_AT, header->size);
    kiln_put_le32(sector + DATA_CRC_AT, header->crc);
    kiln_put_le32(sector + HEADER_CRC_AT, kiln_crc32(0, (KilnBytes){sector, HEADER_CRC_AT}));
}
