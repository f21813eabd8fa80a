#include "runtime/n64dd/pi.h"

#include "runtime/n64dd/cpu.h"

typedef struct {
    uint32_t latency, pulse, page, release;
} Timing;

typedef struct {
    uint32_t memory_address, bus_address;
    uint32_t length_out, length_in; // less one; writing either starts a DMA
    uint32_t status;
    Timing domains[2];
} Pi;

#define PI ((volatile Pi *)UNCACHED(0x04600000))

enum {
    DRIVE_BASE = 0x05000000,
    PI_BUSY = 3,
    PI_INTERRUPT_PENDING = 8,
    PI_CLEAR_INTERRUPT = 2,
};

void kiln_dd_pi_wait(void) {
    while (PI->status & PI_BUSY) {
    }
}

bool kiln_dd_pi_is_interrupting(void) {
    return COP0_READ(COP0_CAUSE) & DRIVE_INTERRUPT;
}

void kiln_dd_pi_set_timing(void) {
    kiln_dd_pi_wait();
    volatile Timing *timing = &PI->domains[1];
    timing->latency = 3;
    timing->pulse = 6;
    timing->page = 6;
    timing->release = 2;
}

uint32_t kiln_dd_pi_read(uint32_t offset) {
    kiln_dd_pi_wait();
    return *(volatile uint32_t *)UNCACHED(DRIVE_BASE + offset);
}

void kiln_dd_pi_write(uint32_t offset, uint32_t value) {
    kiln_dd_pi_wait();
    *(volatile uint32_t *)UNCACHED(DRIVE_BASE + offset) = value;
}

static void copy(volatile uint32_t *length, uint32_t offset, const void *memory, uint32_t size) {
    flush_data_cache(memory, size);
    kiln_dd_pi_wait();
    const bool game_has_interrupt = PI->status & PI_INTERRUPT_PENDING;
    PI->memory_address = physical_address(memory);
    PI->bus_address = DRIVE_BASE + offset;
    *length = size - 1;
    kiln_dd_pi_wait();
    if (!game_has_interrupt)
        PI->status = PI_CLEAR_INTERRUPT;
    __asm__ volatile("" ::: "memory");
}

void kiln_dd_pi_copy_in(uint32_t offset, void *memory, uint32_t size) {
    copy(&PI->length_in, offset, memory, size);
}

void kiln_dd_pi_copy_out(uint32_t offset, const void *memory, uint32_t size) {
    copy(&PI->length_out, offset, memory, size);
}
