// What the files that work the console's own hardware share.
#ifndef KILN_N64DD_CONSOLE_H
#define KILN_N64DD_CONSOLE_H

#include "runtime/n64dd/cpu.h"
#include "runtime/n64dd/kiln_n64dd.h"

#define REGISTER(physical) (*(volatile uint32_t *)UNCACHED(physical))

// The MIPS interface, which gathers the RCP's interrupts.
#define MI_MODE REGISTER(0x04300000)
#define MI_INTERRUPTS REGISTER(0x04300008)
#define MI_MASK REGISTER(0x0430000C)

typedef enum { TV_PAL, TV_NTSC, TV_MPAL } TvType;

// The boot code leaves it at 0x80000300.
static inline TvType tv_type(void) {
    const uint32_t type = *(const volatile uint32_t *)(intptr_t)(int32_t)0x80000300;
    return type <= TV_MPAL ? (TvType)type : TV_NTSC;
}

// Set for a game that has sound. The second mixes what must be mixed now or, if the game is `idle`,
// a little of what can be; it then gives false if there was nothing.
extern void (*volatile kiln_n64_on_vblank)(void);
extern bool (*kiln_n64_mix)(bool idle);

// One turn of a loop that waits: the sound and the disk thread get the time.
void kiln_n64_idle(void);

// From video.c.
void kiln_n64_start_video(uint32_t interval);
void kiln_n64_video_interrupt(void);
void *kiln_n64_hidden_buffer(void); // waits until the frame before is on the screen
void kiln_n64_swap_buffers(void);

// From rdp.c. Draws all that has been asked for, and waits.
void kiln_n64_flush(void);

// From pad.c.
void kiln_n64_end_boot(void);
void kiln_n64_read_pads(void);

#endif
