#include "runtime/n64dd/disk_thread.h"

const char *kiln_dd_message_text(KilnDdMessage message) {
    static const char *const texts[] = {
        [KILN_DD_SAY_NOTHING] = "",
        [KILN_DD_SAY_INSERT_DISK] = "Please put the game disk in.",
        [KILN_DD_SAY_REINSERT_DISK] = "Please take the disk out\nand put it in again.",
        [KILN_DD_SAY_DO_NOT_EJECT] = "The disk was taken out while in use.\nPlease put it back in.",
        [KILN_DD_SAY_CHECKING_DISK] = "Checking the disk...",
        [KILN_DD_SAY_WRONG_DISK] = "This is a different disk.\nPlease take it out.",
        [KILN_DD_SAY_SAVE_DAMAGED] = "The saved data cannot be read.\nErase it and start afresh?",
        [KILN_DD_SAY_SAVE_FAILED] = "The data could not be saved.\nTry again?",
        [KILN_DD_SAY_SET_CLOCK] = "The drive's clock has stopped.\nPlease set the date and time.",
        [KILN_DD_SAY_NO_DRIVE] =
            "The disk drive does not answer.\nSwitch off and check its connection.",
        [KILN_DD_SAY_NO_EXPANSION_PAK] = "The Expansion Pak is missing.\nSwitch off and put it in.",
        [KILN_DD_SAY_FATAL] = "A disk error has occurred.\nSwitch off and see the manual.",
    };
    return (size_t)message < KILN_COUNT(texts) ? texts[message] : "";
}
