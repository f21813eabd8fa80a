// The VR4300's control registers, addresses and data cache.
#ifndef KILN_N64DD_CPU_H
#define KILN_N64DD_CPU_H

#include <stddef.h>
#include <stdint.h>

enum {
    COP0_COUNT = 9,
    COP0_COMPARE = 11,
    COP0_STATUS = 12,
    COP0_CAUSE = 13,

    STATUS_INTERRUPTS_ON = 1 << 0,
    STATUS_IN_EXCEPTION = 1 << 1,
    STATUS_BOOT_VECTORS = 1 << 22,
    // The same bit enables an interrupt in Status and reports it in Cause.
    RCP_INTERRUPT = 1 << 10,
    DRIVE_INTERRUPT = 1 << 11,
    TIMER_INTERRUPT = 1 << 15,
    ALL_INTERRUPTS = 0xFF << 8,

    CAUSE_CODE = 31 << 2,
};

#define COP0_READ(number)                                                                          \
    __extension__({                                                                                \
        uint32_t value;                                                                            \
        __asm__ volatile("mfc0 %0, $%1" : "=r"(value) : "i"(number));                              \
        value;                                                                                     \
    })

// The CPU heeds a write two instructions later.
#define COP0_WRITE(number, value)                                                                  \
    __asm__ volatile("mtc0 %0, $%1; nop; nop" : : "r"(value), "i"(number) : "memory")

// Through a signed type, so that the address is also right where pointers have 64 bits.
#define UNCACHED(physical) ((intptr_t)(int32_t)(0xA0000000U | (physical)))

static inline uint32_t physical_address(const volatile void *memory) {
    return (uint32_t)((uintptr_t)memory & 0x1FFFFFFF);
}

// DMA does not see the data cache. Operation 0x15 writes one of its lines back and forgets it.
static inline void flush_data_cache(const void *memory, size_t size) {
    enum { LINE_BYTES = 16 };
    const uintptr_t start = (uintptr_t)memory;
    for (uintptr_t line = start - start % LINE_BYTES; line < start + size; line += LINE_BYTES)
        __asm__ volatile("cache 0x15, 0(%0)" : : "r"(line) : "memory");
}

// Operation 0x01 does the same by a line's place in the cache, which holds 8 KiB.
static inline void flush_whole_data_cache(void) {
    for (intptr_t line = INT32_MIN; line < INT32_MIN + 8192; line += 16)
        __asm__ volatile("cache 0x01, 0(%0)" : : "r"(line) : "memory");
}

#endif
