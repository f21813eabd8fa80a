// A DMA controller for the tests, written from the hardware's description. It shares nothing with
// the runtime.
#ifndef KILN_TESTS_DMAC_H
#define KILN_TESTS_DMAC_H

#include <stdint.h>

#include "tests/target/freestanding.h"

enum { DMAC_REGISTER_WORDS = 0x10000 / 4, DMAC_CHCR = 0xA000 / 4, DMAC_TADR = 0xA030 / 4 };

// Runs the chain that channel 2's registers describe, over memory whose physical address 0 is at
// `ram`, and leaves the channel idle. Gives the bytes that reached `gif`. If `paged`, a transfer
// that crosses a 4 KiB page fails the test.
size_t dmac_run(uint32_t *registers, uintptr_t ram, bool paged, uint32_t *gif, size_t capacity);

void test_display(void);

// The entry point calls this.
void run_tests(void);

#endif
