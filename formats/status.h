// What a view or a runtime call answers. Games store and compare these numbers: add at the end.
#ifndef KILN_FORMATS_STATUS_H
#define KILN_FORMATS_STATUS_H

#include "formats/language.h"

KILN_BEGIN_C

typedef enum {
    KILN_OK,
    KILN_WRONG_FORMAT,  // another kind of file
    KILN_TRUNCATED,     // ends before its own counts say it should
    KILN_DAMAGED,       // a field holds an impossible value
    KILN_NEWER_VERSION, // written by a later Kiln
    KILN_BAD_CHECKSUM,
    KILN_NOT_FOUND,
    KILN_NO_ROOM, // the caller's buffer, or the console's memory, is too small
    KILN_BAD_ARGUMENT,
    KILN_BUSY, // not finished: ask again
    KILN_DEVICE_ERROR,
    KILN_NO_CARD, // the memory card's slot is empty
    KILN_CARD_UNFORMATTED,
    KILN_CARD_SWAPPED, // it was taken out since the last call, and may be another
    KILN_CARD_FULL,
} KilnStatus;

// A few words that follow a file's name: "is cut short".
const char *kiln_status_text(KilnStatus status);

KILN_END_C

#endif
