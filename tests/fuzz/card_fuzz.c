// Icons and memory cards. An input is also taken as a directory, followed by the first block.
#include <string.h>

#include "formats/card.h"
#include "tests/support/memory_job.h"

extern const Format card_format, icon_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { DIRECTORY_BYTES = (KILN_CARD_FIRST_BROKEN + 1) * KILN_CARD_SECTOR_BYTES };
    static uint8_t card[KILN_CARD_BYTES];
    exercise_format(&icon_format, (KilnBytes){data, size});
    exercise_format(&card_format, (KilnBytes){data, size});
    if (size < DIRECTORY_BYTES || size > KILN_CARD_BYTES / 2)
        return 0;
    memset(card, 0, sizeof card);
    memcpy(card, data, DIRECTORY_BYTES);
    memcpy(card + KILN_CARD_BLOCK_BYTES, data + DIRECTORY_BYTES, size - DIRECTORY_BYTES);
    exercise_format(&card_format, (KilnBytes){card, sizeof card});
    return 0;
}
