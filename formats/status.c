#include "formats/status.h"

#include "formats/bytes.h"

const char *kiln_status_text(KilnStatus status) {
    static const char *const texts[] = {
        [KILN_OK] = "is valid",
        [KILN_WRONG_FORMAT] = "is another kind of file",
        [KILN_TRUNCATED] = "is cut short",
        [KILN_DAMAGED] = "is damaged",
        [KILN_NEWER_VERSION] = "needs a newer Kiln",
        [KILN_BAD_CHECKSUM] = "fails its checksum",
        [KILN_NOT_FOUND] = "was not found",
        [KILN_NO_ROOM] = "does not fit",
        [KILN_BAD_ARGUMENT] = "was asked for wrongly",
        [KILN_BUSY] = "is not ready yet",
        [KILN_DEVICE_ERROR] = "met a hardware error",
        [KILN_NO_CARD] = "finds no memory card",
        [KILN_CARD_UNFORMATTED] = "finds a memory card that is not formatted",
        [KILN_CARD_SWAPPED] = "finds that the memory card was changed",
        [KILN_CARD_FULL] = "finds too few free blocks on the memory card",
    };
    return (size_t)status < KILN_COUNT(texts) ? texts[status] : "has an unknown status";
}
