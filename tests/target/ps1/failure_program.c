// Draws the line that the red screen should open with, and then fails as if it had no screen yet.
#include "runtime/ps1/internal.h"
#include "tests/target/ps1/report.h"

int main(void) {
    KilnMemory memory = kiln_free_memory();
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    kiln_set_background(KILN_RGB(96, 0, 0));
    for (int frame = 0; frame < 16; frame++) {
        kiln_debug_text(16, 24, "214056 bytes of RAM needed, 1000 free");
        kiln_show_frame();
        if (frame == 3)
            report("drawn");
    }
    report("failing");
    kiln_frame.slots = NULL;
    KILN_MUST(kiln_init(&(KilnSetup){0}, &(KilnMemory){memory.next, memory.next + 1000}));
    return 0;
}
