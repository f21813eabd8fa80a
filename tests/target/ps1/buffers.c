// Linked with a display.c that has an assets.h for a screen of 320x240. Fills both buffers.
#include "tests/target/ps1/report.h"

static void is_refused(KilnSetup setup, uint32_t needed) {
    KilnMemory memory = kiln_free_memory();
    EXPECT(kiln_init(&setup, &memory), KILN_NO_ROOM);
    EXPECT(kiln_shortfall().needed, needed);
}

int main(void) {
    KilnMemory memory = kiln_free_memory();
    is_refused((KilnSetup){.width = 368}, 368);
    is_refused((KilnSetup){.height = 256}, 256);
    is_refused((KilnSetup){.height = 512}, 512);
    KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
    kiln_set_background(KILN_RGB(0, 0, 255));
    for (int frame = 0; frame < 5; frame++) {
        kiln_rectangle(0, (KilnArea){.x = 319, .y = 239, .width = 1, .height = 1},
                       KILN_RGB(255, 0, 0), KILN_SOLID);
        kiln_show_frame();
    }
    finish();
}
