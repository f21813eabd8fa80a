// Two threads on a bare console: the game, and the disk thread, which runs as soon as it is woken.
// A drive that is never slow, as in an emulator, would never let the disk thread sleep, so while
// both can run they take turns by the timer.
#include "runtime/n64dd/bare_metal.h"

#include "runtime/n64dd/cpu.h"
#include "runtime/n64dd/disk_thread.h"

enum {
    TURN_TICKS = 93750, // 2 ms
    LONG_TURN_TICKS = 8 * TURN_TICKS,
    STACK_BYTES = 8192,
    REGISTER_A0 = 4,
    REGISTER_GP = 28,
};

enum { GAME, DISK };

static volatile struct {
    int64_t *frames[2];
    // Kept for each thread, because an interrupt can still arrive just as one turns them off.
    uint32_t interrupts_on[2];
    int running;
    bool favours_game;
    bool asleep, woken, awaits_drive; // the disk thread
    uint32_t were_on;                 // interrupts, before the lock
    void (*on_interrupt)(void);
} port;

static int64_t disk_stack[STACK_BYTES / sizeof(int64_t)];

// The drive's interrupt stays raised until the disk thread answers it, so it is heard only while
// that thread waits for it.
static uint32_t with_interrupt_mask(uint32_t status) {
    return (status & ~(uint32_t)(DRIVE_INTERRUPT | TIMER_INTERRUPT)) |
           (port.awaits_drive ? DRIVE_INTERRUPT : 0) | (port.asleep ? 0 : TIMER_INTERRUPT);
}

int64_t *kiln_dd_on_exception(int64_t *frame, bool asked) {
    const uint32_t cause = COP0_READ(COP0_CAUSE);
    const uint32_t status = COP0_READ(COP0_STATUS);
    const uint32_t pending = cause & status;
    const int stopped = port.running;
    port.frames[stopped] = frame;
    port.interrupts_on[stopped] = status & STATUS_INTERRUPTS_ON;
    // Any exception but an interrupt is a crash. Stopping here leaves the registers for a debugger.
    if (!asked && cause & CAUSE_CODE)
        for (;;) {
        }
    if (pending & RCP_INTERRUPT)
        port.on_interrupt();

    if (port.asleep && (port.woken || (port.awaits_drive && cause & DRIVE_INTERRUPT))) {
        port.asleep = port.woken = port.awaits_drive = false;
        port.running = DISK;
    } else if (port.asleep) {
        port.running = GAME;
    } else if (asked) {
        port.running = DISK;
    } else if (pending & TIMER_INTERRUPT) {
        port.running = !stopped;
    }
    if (port.running != stopped || cause & TIMER_INTERRUPT)
        COP0_WRITE(COP0_COMPARE,
                   COP0_READ(COP0_COUNT) +
                       (port.running == GAME && port.favours_game ? LONG_TURN_TICKS : TURN_TICKS));
    COP0_WRITE(COP0_STATUS, with_interrupt_mask(status & ~(uint32_t)STATUS_INTERRUPTS_ON) |
                                port.interrupts_on[port.running]);
    return port.frames[port.running];
}

static void lock(void *context) {
    (void)context;
    const uint32_t status = COP0_READ(COP0_STATUS);
    COP0_WRITE(COP0_STATUS, status & ~(uint32_t)STATUS_INTERRUPTS_ON);
    port.were_on = status & STATUS_INTERRUPTS_ON;
}

static void unlock(void *context) {
    (void)context;
    COP0_WRITE(COP0_STATUS, with_interrupt_mask(COP0_READ(COP0_STATUS)) | port.were_on);
}

static void sleep_thread(void *context, bool for_drive) {
    lock(context);
    port.awaits_drive = for_drive;
    port.asleep = true;
    unlock(context);
    kiln_dd_yield();
}

static void wake_thread(void *context) {
    (void)context;
    port.woken = true;
    // An exception handler reschedules on its way out, and a game that has turned interrupts off
    // does not expect to be stopped.
    const uint32_t mode = COP0_READ(COP0_STATUS) & (STATUS_IN_EXCEPTION | STATUS_INTERRUPTS_ON);
    if (mode == STATUS_INTERRUPTS_ON && port.frames[DISK])
        kiln_dd_yield();
}

static void install_vector(void) {
    uint32_t *const vector = (uint32_t *)0x80000180;
    __builtin_memcpy(vector, kiln_dd_vector, sizeof kiln_dd_vector);
    // Writes the line back from the data cache, and drops it from the instruction cache.
    __asm__ volatile("cache 0x19, 0(%0); cache 0x10, 0(%0)" : : "r"(vector) : "memory");
}

static void start_thread(void *context, void (*body)(void *argument), void *argument) {
    enum { ARGUMENT_DOUBLEWORDS = 2 }; // that o32 has a caller set aside
    int64_t *frame = disk_stack + KILN_COUNT(disk_stack) - ARGUMENT_DOUBLEWORDS - FRAME_REGISTERS;
    intptr_t global_pointer;
    __asm__("move %0, $gp" : "=r"(global_pointer));
    frame[FRAME_PC] = (intptr_t)body;
    frame[REGISTER_A0] = (intptr_t)argument;
    frame[REGISTER_GP] = global_pointer;

    lock(context);
    port.frames[DISK] = frame;
    port.interrupts_on[DISK] = STATUS_INTERRUPTS_ON;
    port.asleep = true;
    install_vector();
    const uint32_t kept =
        COP0_READ(COP0_STATUS) & ~(uint32_t)(ALL_INTERRUPTS | STATUS_BOOT_VECTORS);
    COP0_WRITE(COP0_STATUS, kept | STATUS_INTERRUPTS_ON | (port.on_interrupt ? RCP_INTERRUPT : 0));
    wake_thread(context);
}

KilnDdThreads kiln_dd_bare_metal_threads(void (*on_interrupt)(void)) {
    port.on_interrupt = on_interrupt;
    return (KilnDdThreads){.context = NULL,
                           .start = start_thread,
                           .sleep = sleep_thread,
                           .wake = wake_thread,
                           .lock = lock,
                           .unlock = unlock};
}

void kiln_dd_favour_game(void) {
    port.favours_game = true;
}
