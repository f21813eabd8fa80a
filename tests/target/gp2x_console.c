// Stands in for the GP2X round a game, by the linker's --wrap. A frame is a reading of the buttons.
// The sound device has room for a 60th of a second in each, and Start is pressed in the 290th.
#include "runtime/gp2x/hardware.h"

enum { FRAMES = 290, GETOSPACE = 0x500C, BYTES_A_SECOND = 4 * 22050 };

__typeof__(kiln_gp2x_read) __real_kiln_gp2x_read, __wrap_kiln_gp2x_read;
__typeof__(kiln_linux_ioctl) __wrap_kiln_linux_ioctl;

static int frame;

uint32_t __wrap_kiln_gp2x_read(const KilnGp2x *gp2x, Register offset) {
    static uint32_t sync;
    frame += offset == BUTTON_PINS;
    if (offset == BUTTON_PINS && frame >= FRAMES)
        return ~(uint32_t)KILN_GP2X_START;
    if (offset == BUTTON_PINS || offset == STICK_PINS || offset == VOLUME_PINS)
        return UINT16_MAX;
    return offset == SYNC_PINS ? sync ^= UINT16_MAX : __real_kiln_gp2x_read(gp2x, offset);
}

int __wrap_kiln_linux_ioctl(int file, uint32_t request, void *argument) {
    if ((request & UINT16_MAX) == GETOSPACE)
        ((int *)argument)[3] = frame * BYTES_A_SECOND / 60 - kiln_linux_lseek(file, 0, 1);
    return 0;
}
