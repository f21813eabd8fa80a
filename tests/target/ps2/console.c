// Stands in for the console round a game, and prints what its first chain sends to the GIF. The
// linker puts plain memory where the registers are.
#include "runtime/ps2/kernel.h"
#include "runtime/ps2/kiln_ps2.h"
#include "tests/target/ps2/dmac.h"

static uint32_t dma[DMAC_REGISTER_WORDS] __attribute__((section(".dma")));
static volatile uint64_t display[0x2000 / 8] __attribute__((section(".display")));
static uint32_t calls; // the numbers of the kernel's calls, a byte each

void kiln_ps2_kernel(uint32_t first, uint32_t second, uint32_t third, uint32_t number) {
    (void)first, (void)second, (void)third;
    calls = calls << 8 | number;
}

__typeof__(kiln_ps2_send) __real_kiln_ps2_send, __wrap_kiln_ps2_send;

KilnStatus __wrap_kiln_ps2_send(KilnPs2Chain *chain) {
    static uint32_t gif[1 << 16];
    const KilnStatus status = __real_kiln_ps2_send(chain);
    CHECK(status == KILN_OK && calls == 0x710264 && display[0] != 0);
    test_output(gif, dmac_run(dma, 0, false, gif, sizeof gif));
    test_exit(0);
}

void run_tests(void) {
    main();
    test_exit(1);
}
