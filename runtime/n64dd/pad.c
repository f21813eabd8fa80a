// The pads, which the serial interface reaches through the PIF's 64 bytes.
#include "runtime/n64dd/console.h"

#define SI_MEMORY_ADDRESS REGISTER(0x04800000)
#define SI_READ REGISTER(0x04800004)
#define SI_WRITE REGISTER(0x04800010)
#define SI_STATUS REGISTER(0x04800018)

enum {
    SI_BUSY = 3,
    PIF_RAM = 0x1FC007C0,
    PIF_BYTES = 64,
    PIF_RUN_COMMANDS = 1, // in its last byte
    PIF_BOOT_IS_OVER = 8,
    END_OF_COMMANDS = 0xFE,

    // A port's command is padding, the counts of bytes out and in, its number, and then the answer.
    COMMAND_BYTES = 8,
    AT_COUNT_IN = 2,
    AT_ANSWER = 4,
    ANSWER_FAILED = 0xC0, // added to the count
};

static KilnN64Pad pads[KILN_N64_PORTS];

static void await_idle(void) {
    while (SI_STATUS & SI_BUSY) {
    }
    SI_STATUS = 0; // acknowledges its interrupt
}

// The PIF stops a console that has not said so within five seconds.
void kiln_n64_end_boot(void) {
    await_idle();
    REGISTER(PIF_RAM + PIF_BYTES - 4) = PIF_BOOT_IS_OVER;
    await_idle();
}

static void transfer(volatile uint32_t *direction, const uint8_t *bytes) {
    flush_data_cache(bytes, PIF_BYTES);
    SI_MEMORY_ADDRESS = physical_address(bytes);
    *direction = PIF_RAM;
    await_idle();
    __asm__ volatile("" ::: "memory");
}

void kiln_n64_read_pads(void) {
    static const uint8_t read_buttons[COMMAND_BYTES] = {0xFF, 1, 4, 0x01, 0xFF, 0xFF, 0xFF, 0xFF};
    static _Alignas(KILN_DD_CACHE_LINE) uint8_t bytes[PIF_BYTES];
    for (size_t port = 0; port < KILN_N64_PORTS; port++)
        __builtin_memcpy(bytes + COMMAND_BYTES * port, read_buttons, COMMAND_BYTES);
    bytes[COMMAND_BYTES * KILN_N64_PORTS] = END_OF_COMMANDS;
    bytes[PIF_BYTES - 1] = PIF_RUN_COMMANDS;
    transfer(&SI_WRITE, bytes);
    transfer(&SI_READ, bytes);

    for (size_t port = 0; port < KILN_N64_PORTS; port++) {
        const uint8_t *command = bytes + COMMAND_BYTES * port;
        const bool connected = !(command[AT_COUNT_IN] & ANSWER_FAILED);
        const uint32_t answer = connected ? kiln_be32(command + AT_ANSWER) : 0;
        const uint16_t held = (uint16_t)(answer >> 16), before = pads[port].held;
        pads[port] = (KilnN64Pad){.held = held,
                                  .pressed = (uint16_t)(held & ~before),
                                  .released = (uint16_t)(before & ~held),
                                  .x = (int8_t)(answer >> 8),
                                  .y = (int8_t)answer,
                                  .connected = connected};
    }
}

KilnN64Pad kiln_n64_pad(unsigned port) {
    return port < KILN_N64_PORTS ? pads[port] : (KilnN64Pad){0};
}
