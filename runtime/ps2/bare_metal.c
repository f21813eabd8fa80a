#include "runtime/ps2/kernel.h"
#include "runtime/ps2/kiln_ps2.h"

// Main RAM is contiguous, and its cached and uncached views differ only in the top four bits. The
// scratchpad is not on the bus: DMA takes an offset in it, with the top bit set (ps2tek, "DMAC").
static uint32_t physical(void *context, const void *address) {
    enum { SCRATCHPAD_VIEW = 7, SCRATCHPAD_BYTES = 16 * 1024 };
    (void)context;
    const uint32_t seen = (uint32_t)(uintptr_t)address;
    return seen >> 28 == SCRATCHPAD_VIEW ? 1U << 31 | seen % SCRATCHPAD_BYTES : seen & 0x0FFFFFFF;
}

static void write_back(void *context) {
    (void)context;
    kiln_ps2_kernel(0, 0, 0, KERNEL_FLUSH_CACHE);
}

const KilnPs2Port kiln_ps2_bare_metal = {
    .physical = physical, .write_back = write_back, .registers = 0x10000000, .contiguous = true};
