// DMA channel 2, which feeds the GIF (ps2tek, "DMAC").
#include "runtime/ps2/kiln_ps2.h"

// Offsets from the port's `registers`.
enum { D2_CHCR = 0xA000, D2_QWC = 0xA020, D2_TADR = 0xA030, D_CTRL = 0xE000, D_STAT = 0xE010 };

enum {
    CHCR_FROM_MEMORY = 1 << 0,
    CHCR_CHAIN = 1 << 2,
    CHCR_RUNNING = 1 << 8,
    CTRL_ENABLE = 1 << 0,
    STAT_CHANNEL_2_DONE = 1 << 2, // writing 1 clears it
};

static volatile uint32_t *dma_register(const KilnPs2Port *port, unsigned offset) {
    return (volatile uint32_t *)(port->registers + offset);
}

bool kiln_ps2_busy(const KilnPs2Port *port) {
    return *dma_register(port, D2_CHCR) & CHCR_RUNNING;
}

void kiln_ps2_wait(const KilnPs2Port *port) {
    while (kiln_ps2_busy(port)) {
    }
    __asm__ volatile("" ::: "memory"); // the caller may now write to what was being sent
}

KilnStatus kiln_ps2_send(KilnPs2Chain *chain) {
    if (kiln_ps2_chain_end(chain) != KILN_OK)
        return chain->status;
    const KilnPs2Port *port = chain->port;
    kiln_ps2_wait(port);
    port->write_back(port->context);
    *dma_register(port, D_CTRL) |= CTRL_ENABLE;
    *dma_register(port, D_STAT) = STAT_CHANNEL_2_DONE;
    *dma_register(port, D2_QWC) = 0;
    *dma_register(port, D2_TADR) = port->physical(port->context, chain->start);
    __asm__ volatile("sync" ::: "memory");
    *dma_register(port, D2_CHCR) = CHCR_FROM_MEMORY | CHCR_CHAIN | CHCR_RUNNING;
    return KILN_OK;
}
