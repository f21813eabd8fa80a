// Loads a count from the card, and saves the next one while it shows frames and reads the pad.
#include "tests/target/ps1/report.h"

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KilnSave save = {.name = "BASLUS-00000TEST", .icon = read_file("SAVE.ICN", &memory)};
    KILN_MUST(kiln_init(&(KilnSetup){.width = 256, .height = 4}, &memory));
    uint8_t counts[300] = {0};
    kiln_card_load(&save, counts, sizeof counts);
    const KilnStatus status = kiln_card_wait();
    for (size_t i = 0; i < sizeof counts; i++)
        EXPECT(counts[i], counts[0]);
    report("load %s: %u", status == KILN_OK ? "worked" : kiln_status_text(status), counts[0]);
    if (status == KILN_CARD_UNFORMATTED) {
        kiln_card_format(0);
        EXPECT(kiln_card_wait(), KILN_OK);
    }

    __builtin_memset(counts, counts[0] + 1, sizeof counts);
    EXPECT(kiln_card_save(&save, counts, sizeof counts), KILN_OK);
    EXPECT(kiln_card_check(0), KILN_BUSY);
    kiln_show_frame();
    while (kiln_card_poll() == KILN_BUSY) {
        const uint32_t start = kiln_microseconds();
        while (kiln_microseconds() - start < 14000) // a game that needs nearly all of its frame
            continue;
        kiln_show_frame();
        EXPECT(kiln_frame_cost().vblanks, 1);
        EXPECT(kiln_pad(0).held, KILN_CROSS);
    }
    EXPECT(kiln_card_poll(), KILN_OK);

    save.slot = 1;
    kiln_card_load(&save, counts, sizeof counts);
    EXPECT(kiln_card_wait(), KILN_NOT_FOUND);
    finish();
}
