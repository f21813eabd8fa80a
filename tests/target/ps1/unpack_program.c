// Counts the cycles that it takes to unpack 0.BS, 1.BS and so on, which are 320x240.
#include "runtime/ps1/mdec.h"
#include "tests/target/ps1/report.h"

// Timer 2 counts eighths of the CPU's clock in 16 bits, which is 15 ms; scanlines tell how often it
// went round.
enum { CLOCK_TIMER = 2, EIGHTHS = 2 << 8, LINE_CYCLES = 2152, ROUND = 8 << 16 };

int main(void) {
    start_counting_scanlines();
    TIMER_MODE(CLOCK_TIMER) = EIGHTHS;
    for (unsigned i = 0;; i++) {
        KilnMemory memory = kiln_free_memory();
        KilnFile found;
        char name[16];
        kiln_format(name, sizeof name, "%u.BS", i);
        kiln_file_read(&found, name, NULL, 0);
        if (kiln_file_wait(&found) != KILN_OK)
            finish();
        const KilnBytes file = read_file(name, &memory);
        MdecPicture picture = {.width = 320, .height = 240};
        MdecCodes codes;
        kiln_mdec_open(&picture, &codes, 1, file.size, kiln_take(&memory, 0));

        const uint16_t line = scanline_count(), start = TIMER_COUNT(CLOCK_TIMER);
        EXPECT(kiln_mdec_unpack(&picture, file, &codes), KILN_OK);
        const uint32_t part = 8U * (uint16_t)(TIMER_COUNT(CLOCK_TIMER) - start);
        const uint32_t rough = LINE_CYCLES * (uint32_t)(uint16_t)(scanline_count() - line);
        report("%u %u %u", i, (unsigned)(part + (rough + ROUND / 2 - part) / ROUND * ROUND),
               (unsigned)codes.count);
    }
}
