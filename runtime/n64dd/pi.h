// The drive as the console's peripheral interface reaches it. The tests link a model of the drive
// in place of pi.c. Offsets are those of registers.h, and the caller holds the bus lock.
#ifndef KILN_N64DD_PI_H
#define KILN_N64DD_PI_H

#include <stdbool.h>
#include <stdint.h>

// Needs no lock, and so lets a long transfer of the game's end before the lock is taken.
void kiln_dd_pi_wait(void);

// Whether the drive's interrupt line is raised. It needs no lock either.
bool kiln_dd_pi_is_interrupting(void);

void kiln_dd_pi_set_timing(void);

uint32_t kiln_dd_pi_read(uint32_t offset);
void kiln_dd_pi_write(uint32_t offset, uint32_t value);

// DMA. `memory` is aligned to 8 bytes, and shares no cache line with anything else in use.
void kiln_dd_pi_copy_in(uint32_t offset, void *memory, uint32_t size);
void kiln_dd_pi_copy_out(uint32_t offset, const void *memory, uint32_t size);

#endif
