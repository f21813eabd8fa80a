// The parts of the memory card driver. Its jobs are chains of steps: each step asks for one sector
// to be moved, and names the step that follows.
#ifndef KILN_RUNTIME_PS1_CARD_H
#define KILN_RUNTIME_PS1_CARD_H

#include "runtime/ps1/kiln_card.h"

typedef void (*CardStep)(void);

// --- card_sector.c: moves sectors, between the readings of the pads

typedef struct {
    KilnStatus status; // the job's; a transfer that fails ends the job
    unsigned slot;
    bool may_be_new; // or else a card that has been out gives KILN_CARD_SWAPPED, and is not written
    bool seen[2];    // in each slot, a card whose going has not been reported
    bool is_new;     // as the last transfer found it
    uint8_t bytes[KILN_CARD_SECTOR_BYTES];
} CardLink;

extern CardLink kiln_card_link;

void kiln_card_read(uint32_t sector, CardStep next);
void kiln_card_write(uint32_t sector, CardStep next);

// --- card_directory.c

typedef struct {
    KilnCardEntry entries[KILN_CARD_BLOCKS];
    uint16_t broken[KILN_CARD_BROKEN_LIMIT];
    uint32_t broken_count;
    KilnCard facts;
} CardDirectory;

extern CardDirectory kiln_card_directory;

// Starts a job by reading the directory. Only with `minds_swap` does a card that has been out fail.
void kiln_card_open(unsigned slot, bool minds_swap, CardStep next);

// The whole file of that name or, if a save that grew was cut off and left two, the larger. Its
// count is 0 if there is none.
KilnCardFile kiln_card_find(const char *name);

// Chooses `count` free blocks, or else none.
KilnCardFile kiln_card_allocate(uint32_t count);

// Where a file's sector is, or its replacement if the card lists it as broken.
uint32_t kiln_card_locate(const KilnCardFile *file, uint32_t index);

// Enters a file whose blocks have been written. Its first entry goes last, and makes it exist.
void kiln_card_enter(const char *name, const KilnCardFile *file, CardStep next);

// Deletes each file of that name but the one that starts at block `kept`.
void kiln_card_remove(const char *name, uint32_t kept, CardStep next);

// A step that ends the job well.
void kiln_card_succeed(void);

#endif
