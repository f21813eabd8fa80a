// Memory cards. kiln-ps1(3) says more.
//
// Each of the first five calls starts a job, which goes on in the background as frames are shown.
// They give KILN_BUSY, and do nothing, while another is under way.
#ifndef KILN_PS1_CARD_H
#define KILN_PS1_CARD_H

#include "formats/card.h"

KILN_BEGIN_C

typedef struct {
    // Up to 20 characters, by custom the region and the game's serial first: "BASLUS-00000SAVE1".
    const char *name;
    const char *title; // up to 32 characters of ASCII, or NULL for the icon's own
    KilnBytes icon;    // from `kiln icon`, or empty for a plain one
    unsigned slot;     // 0 or 1
} KilnSave;

// `data` is read as the job goes, so pass a copy of anything that will change. `save` need not
// stay.
KilnStatus kiln_card_save(const KilnSave *save, const void *data, size_t size);

// A shorter save leaves the rest of `to` as it is. After a failure, `to` may hold anything.
KilnStatus kiln_card_load(const KilnSave *save, void *to, size_t capacity);

KilnStatus kiln_card_delete(const KilnSave *save);

// Only looks at the card.
KilnStatus kiln_card_check(unsigned slot);

// Formats a card that is not formatted. Ask the player first.
KilnStatus kiln_card_format(unsigned slot);

// KILN_BUSY until the job ends, and then its result:
//
//     KILN_NO_CARD, KILN_CARD_UNFORMATTED, KILN_CARD_FULL
//     KILN_CARD_SWAPPED   the card was out since the last job; start again if the player agrees
//     KILN_NOT_FOUND      there is no save of that name
//     KILN_BAD_CHECKSUM   neither of its copies is whole
KilnStatus kiln_card_poll(void);

// The same, but it waits, with the last frame left on the screen.
KilnStatus kiln_card_wait(void);

typedef struct {
    uint32_t free_blocks;   // of 15
    uint32_t needed_blocks; // by the last save
    uint32_t size;          // of the save that was last loaded, or was too large to
} KilnCard;

// What the last job found.
KilnCard kiln_card(void);

KILN_END_C

#endif
