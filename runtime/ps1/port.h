// The serial port that the pads and the memory cards share. A device answers each byte while it is
// sent, and acknowledges each but the last of an exchange.
#ifndef KILN_RUNTIME_PS1_PORT_H
#define KILN_RUNTIME_PS1_PORT_H

#include "formats/bytes.h"

// Starts an exchange with the devices in socket 0 or 1. `on_acknowledge`, unless it is NULL, is
// called by the interrupt handler.
void kiln_port_select(unsigned socket, void (*on_acknowledge)(void));
void kiln_port_release(void);

// Ends the calls of `on_acknowledge`, but not the exchange.
void kiln_port_stop_interrupts(void);

void kiln_port_send(uint8_t byte);

// Waits for the answer to the byte that was sent. With no device it is FFh.
uint8_t kiln_port_receive(void);

bool kiln_port_await_acknowledge(uint32_t microseconds);

// Set once a card is in use. Called each frame before and after the pads have the port.
extern void (*kiln_before_pads)(void), (*kiln_after_pads)(void);

#endif
