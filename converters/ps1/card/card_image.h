// A memory card as a file holds it, and the files on it.
#ifndef KILN_PS1_CARD_CARD_IMAGE_H
#define KILN_PS1_CARD_CARD_IMAGE_H

#include "converters/base/arena.h"
#include "formats/card.h"

typedef struct {
    const uint8_t *bytes; // all of the card's
    KilnCardEntry entries[KILN_CARD_BLOCKS];
} CardImage;

// Whether a file of that size and start is a raw card, one behind the header of a DexDrive or a
// PSP, or one save behind its entry (.mcs).
bool card_image_recognise(KilnBytes head, uint64_t size);

// One save is put on a card of its own. A card that is not formatted gives KILN_CARD_UNFORMATTED.
KilnStatus card_image_open(Arena *arena, KilnBytes file, CardImage *card);

static inline const uint8_t *card_sector(const CardImage *card, size_t sector) {
    return card->bytes + sector * KILN_CARD_SECTOR_BYTES;
}

// Its blocks in order, with broken sectors replaced.
KilnBytes card_file_bytes(Arena *arena, const CardImage *card, const KilnCardFile *file);

// The data of the newest whole copy, as the runtime would load it. KILN_WRONG_FORMAT for a file
// that Kiln's runtime did not write.
KilnStatus card_save_data(KilnBytes file, KilnBytes *data);

#endif
