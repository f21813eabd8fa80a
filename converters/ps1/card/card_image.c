#include "converters/ps1/card/card_image.h"

#include <string.h>

#include "formats/crc32.h"

static const struct {
    const char *magic;
    size_t at, size;
} wrappers[] = {{"123-456-STD", 0, 3904}, {"PMV", 1, 128}};

static size_t header_bytes(KilnBytes head) {
    for (size_t i = 0; i < KILN_COUNT(wrappers); i++)
        if (kiln_has_text(head, wrappers[i].at, wrappers[i].magic))
            return wrappers[i].size;
    return 0;
}

static bool is_one_save(KilnBytes head, uint64_t size) {
    return size > KILN_CARD_BLOCK_BYTES && size < KILN_CARD_BYTES &&
           size % KILN_CARD_BLOCK_BYTES == KILN_CARD_SECTOR_BYTES &&
           kiln_le32(head.data) == KILN_BLOCK_FIRST;
}

bool card_image_recognise(KilnBytes head, uint64_t size) {
    const size_t start = header_bytes(head);
    return is_one_save(head, size) ||
           (size == start + KILN_CARD_BYTES && kiln_has_text(head, start, KILN_CARD_MAGIC));
}

// Only the name and the size in its entry mean anything away from its own card.
static const uint8_t *card_of_one_save(Arena *arena, KilnBytes save) {
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, KILN_CARD_BYTES);
    const uint32_t count = (uint32_t)(save.size / KILN_CARD_BLOCK_BYTES);
    for (uint32_t sector = 0; sector < KILN_CARD_FORMATTED_SECTORS; sector++)
        kiln_card_put_blank(bytes + sector * KILN_CARD_SECTOR_BYTES, sector);
    for (uint32_t block = 0; block < count; block++) {
        const bool last = block + 1 == count;
        KilnCardEntry entry = {.state = last ? KILN_BLOCK_LAST : KILN_BLOCK_MIDDLE};
        if (!block)
            entry = kiln_card_entry(save.data);
        entry.next = last ? KILN_NO_BLOCK : (uint16_t)(block + 1);
        kiln_card_put_entry(bytes + (1 + block) * KILN_CARD_SECTOR_BYTES, &entry);
    }
    memcpy(bytes + KILN_CARD_BLOCK_BYTES, save.data + KILN_CARD_SECTOR_BYTES,
           save.size - KILN_CARD_SECTOR_BYTES);
    return bytes;
}

KilnStatus card_image_open(Arena *arena, KilnBytes file, CardImage *card) {
    const size_t start = header_bytes(file);
    if (is_one_save(file, file.size))
        card->bytes = card_of_one_save(arena, file);
    else if (file.size == start + KILN_CARD_BYTES)
        card->bytes = file.data + start;
    else
        return file.size < start + KILN_CARD_BYTES ? KILN_TRUNCATED : KILN_WRONG_FORMAT;
    for (size_t block = 0; block < KILN_CARD_BLOCKS; block++)
        card->entries[block] = kiln_card_entry(card_sector(card, 1 + block));
    return kiln_has_text((KilnBytes){card->bytes, KILN_CARD_BYTES}, 0, KILN_CARD_MAGIC)
               ? KILN_OK
               : KILN_CARD_UNFORMATTED;
}

KilnBytes card_file_bytes(Arena *arena, const CardImage *card, const KilnCardFile *file) {
    KilnWriter bytes = arena_writer(arena);
    for (uint32_t index = 0; index < file->count * (uint32_t)KILN_CARD_BLOCK_SECTORS; index++) {
        size_t sector = kiln_card_file_sector(file, index);
        for (size_t i = 0; i < KILN_CARD_BROKEN_LIMIT && sector >= KILN_CARD_BLOCK_SECTORS; i++)
            if (kiln_le32(card_sector(card, KILN_CARD_FIRST_BROKEN + i)) == sector)
                sector = KILN_CARD_FORMATTED_SECTORS + i;
        kiln_write_bytes(&bytes, card_sector(card, sector), KILN_CARD_SECTOR_BYTES);
    }
    return kiln_written(&bytes);
}

KilnStatus card_save_data(KilnBytes file, KilnBytes *data) {
    const uint32_t blocks = (uint32_t)(file.size / KILN_CARD_BLOCK_BYTES);
    KilnStatus result = KILN_WRONG_FORMAT;
    uint32_t newest = 0;
    for (uint32_t copy = 0; copy < KILN_SAVE_COPIES; copy++) {
        const uint8_t *sector =
            file.data + kiln_save_copy_start(blocks, copy) * KILN_CARD_SECTOR_BYTES;
        KilnSaveHeader header = {0};
        KilnStatus status = kiln_save_header(sector, blocks, &header);
        const KilnBytes found = {sector + KILN_CARD_SECTOR_BYTES, header.size};
        if (status == KILN_OK && kiln_crc32(0, found) != header.crc)
            status = KILN_BAD_CHECKSUM;
        if (status == KILN_OK && (result != KILN_OK || header.generation > newest)) {
            newest = header.generation;
            *data = found;
        }
        if (result != KILN_OK && status != KILN_WRONG_FORMAT)
            result = status;
    }
    return result;
}
