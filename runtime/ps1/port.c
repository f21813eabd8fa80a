// The registers are those of psx-spx, "Serial Interfaces (SIO)".
#include "runtime/ps1/port.h"

#include "runtime/ps1/hardware.h"

#define PORT_DATA IO8(0x040)
#define PORT_STATUS IO32(0x044)
#define PORT_MODE IO16(0x048)
#define PORT_CONTROL IO16(0x04A)
#define PORT_BAUD IO16(0x04E)

enum { RECEIVED = 1 << 1, ACKNOWLEDGING = 1 << 7, ACKNOWLEDGED = 1 << 9 };
enum {
    TRANSMIT = 1 << 0,
    SELECT = 1 << 1,
    CLEAR_ACKNOWLEDGE = 1 << 4,
    RESET = 1 << 6,
    LATCH_ACKNOWLEDGE = 1 << 12,
    SECOND_SOCKET = 1 << 13,
};
enum { EIGHT_BITS = 0x0D, BAUD_250K = 0x88 };
enum { SETTLE_CYCLES = 1000, LOOKS_A_MICROSECOND = 5, BYTE_MICROSECONDS = 100 };

void (*kiln_before_pads)(void), (*kiln_after_pads)(void);

static uint16_t control;

static bool await_status(uint32_t bit, uint32_t wanted, uint32_t microseconds) {
    for (uint32_t looks = microseconds * LOOKS_A_MICROSECOND; looks; looks--)
        if ((PORT_STATUS & bit) == wanted)
            return true;
    return false;
}

void kiln_port_select(unsigned socket, void (*on_acknowledge)(void)) {
    control = TRANSMIT | SELECT | LATCH_ACKNOWLEDGE | (socket ? SECOND_SOCKET : 0);
    PORT_CONTROL = RESET;
    PORT_MODE = EIGHT_BITS;
    PORT_BAUD = BAUD_250K;
    PORT_CONTROL = control;
    spin(SETTLE_CYCLES);
    (void)PORT_DATA; // empties the receiver
    if (on_acknowledge) {
        kiln_on_port = on_acknowledge;
        IRQ_STATUS = ~(uint32_t)IRQ_PORT; // the pads raised it
        IRQ_MASK |= IRQ_PORT;
    }
}

void kiln_port_stop_interrupts(void) {
    IRQ_MASK &= ~(uint32_t)IRQ_PORT;
    memory_barrier();
}

void kiln_port_release(void) {
    PORT_CONTROL = 0;
}

// The last acknowledgement is cleared before the byte goes out, so an interrupt at any point can
// only delay the exchange. The latch sets itself again for as long as the line is held.
void kiln_port_send(uint8_t byte) {
    await_status(ACKNOWLEDGING, 0, BYTE_MICROSECONDS);
    PORT_CONTROL = control | CLEAR_ACKNOWLEDGE;
    memory_barrier();
    PORT_DATA = byte;
}

uint8_t kiln_port_receive(void) {
    return await_status(RECEIVED, RECEIVED, BYTE_MICROSECONDS) ? PORT_DATA : 0xFF;
}

bool kiln_port_await_acknowledge(uint32_t microseconds) {
    return await_status(ACKNOWLEDGED, ACKNOWLEDGED, microseconds);
}
