#include "runtime/ps1/hardware.h"

void (*kiln_on_cd)(void), (*kiln_on_vblank)(void), (*kiln_on_port)(void);
volatile bool kiln_gpu_is_claimed;

bool kiln_await_bits(const volatile uint32_t *port, uint32_t mask, uint32_t wanted) {
    uint32_t looks = PATIENCE;
    while ((*port & mask) != wanted && --looks)
        continue;
    memory_barrier();
    return looks != 0;
}

void kiln_dma_start(uint32_t channel, const void *address, uint32_t blocks, uint32_t control) {
    const uint32_t cpu_status = hold_interrupts(); // the CD's interrupt starts transfers too
    DMA_PRIORITIES |= 8U << 4 * channel;
    DMA_ADDRESS(channel) = dma_address(address);
    DMA_BLOCKS(channel) = blocks;
    DMA_CONTROL(channel) = control | DMA_BUSY;
    set_cpu_status(cpu_status);
}

bool kiln_dma_finish(uint32_t channel) {
    const bool finished = kiln_await_bits(&DMA_CONTROL(channel), DMA_BUSY, 0);
    if (!finished)
        DMA_CONTROL(channel) = 0;
    return finished;
}

bool kiln_dma_blocks(uint32_t channel, uint32_t direction, const void *memory, size_t size,
                     size_t *moved) {
    const uint32_t blocks = is_word_aligned(memory) ? size / DMA_BLOCK_BYTES : 0;
    *moved = blocks * DMA_BLOCK_BYTES;
    if (blocks)
        kiln_dma_start(channel, memory, blocks << 16 | DMA_BLOCK_WORDS, direction | DMA_IN_BLOCKS);
    return kiln_dma_finish(channel);
}
