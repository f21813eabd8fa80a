#include "runtime/ps1/internal.h"

KilnStatus kiln_card_wait(void) {
    while (kiln_card_poll() == KILN_BUSY) {
        kiln_await_vblank();
        kiln_read_pads();
    }
    return kiln_card_poll();
}
