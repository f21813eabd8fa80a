// Takes the machine over from the BIOS: exceptions, interrupts, time, and stopping with a message.
#include "runtime/ps1/internal.h"

enum { EXCEPTION_VECTOR_WORDS = 4, BIOS_FLUSH_CACHE = 0x44 };
enum { INTERRUPT = 0, SYSTEM_CALL = 8 }; // kinds of exception

extern const uint32_t kiln_exception_vector[EXCEPTION_VECTOR_WORDS];
extern uint8_t __bss_end[], __free_end[];
const uint32_t *kiln_handle_exception(uint32_t cause, const uint32_t *address);

void (*volatile kiln_on_field)(void);

static volatile uint32_t vblanks;
static volatile uint32_t scanlines; // at the last vblank; the timer holds only the low 16 bits
static bool polling;                // interrupts are off, and are served while waiting instead

static uint32_t scanlines_now(void) {
    const uint32_t then = scanlines;
    return then + (uint16_t)(scanline_count() - then);
}

static void serve_interrupts(void) {
    const uint32_t pending = IRQ_STATUS & IRQ_MASK;
    IRQ_STATUS = ~pending;
    if (pending & IRQ_VBLANK) {
        vblanks++;
        scanlines = scanlines_now();
        if (kiln_on_field)
            kiln_on_field();
        if (kiln_on_vblank)
            kiln_on_vblank();
    }
    if (pending & IRQ_PORT && kiln_on_port)
        kiln_on_port();
    // At vblank too, which keeps its timeouts running.
    if (pending & (IRQ_VBLANK | IRQ_CD) && kiln_on_cd)
        kiln_on_cd();
}

// Returns the address to resume at.
const uint32_t *kiln_handle_exception(uint32_t cause, const uint32_t *address) {
    const unsigned kind = cause >> 2 & 31;
    if (kind == SYSTEM_CALL && polling) { // see kiln_take_over()
        polling = false;
        return address + 1;
    }
    if (kind != INTERRUPT)
        kiln_fail("Exception %u at %08X", kind, (unsigned)(uintptr_t)address);
    serve_interrupts();
    // A GTE command that an interrupt strikes has been carried out all the same.
    return *address >> 25 == 0x25 ? address + 1 : address;
}

static void flush_instruction_cache(void) {
    register uint32_t function __asm__("$9") = BIOS_FLUSH_CACHE;
    __asm__ volatile("addiu $sp, -16; li $10, 0xA0; jalr $10; addiu $sp, 16"
                     : "+r"(function)
                     :
                     : "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$10", "$11", "$12", "$13", "$14",
                       "$15", "$24", "$25", "$31", "hi", "lo", "memory");
}

static void start_polling(void) {
    polling = true;
    set_cpu_status(CPU_GTE_ON);
}

void kiln_take_over(void) {
    start_polling();
    volatile uint32_t *const vector = (volatile uint32_t *)0x80000080;
    for (size_t i = 0; i < EXCEPTION_VECTOR_WORDS; i++)
        vector[i] = kiln_exception_vector[i];
    flush_instruction_cache();

    start_counting_scanlines();
    IRQ_MASK = IRQ_VBLANK | IRQ_CD;
    IRQ_STATUS = 0;

    // An emulator that imitates the BIOS keeps exceptions to itself, and PCSX-Reloaded loses the
    // stack pointer in an interrupt. So they are turned on only if a system call reaches the
    // vector.
    __asm__ volatile("move $4, $0; syscall" ::: "$2", "$4", "memory");
    if (!polling)
        set_cpu_status(CPU_GTE_ON | CPU_HARDWARE_IRQ | CPU_INTERRUPTS_ON);
}

void kiln_serve_if_polling(void) {
    if (polling)
        serve_interrupts();
}

void kiln_await_vblank(void) {
    for (const uint32_t before = vblanks; vblanks == before;)
        kiln_serve_if_polling();
}

uint32_t kiln_vblanks(void) {
    return vblanks;
}

uint32_t kiln_microseconds(void) {
    const uint32_t line_time = kiln_frame.pal ? 64 << 16 : 4165180; // 16.16; NTSC's is 63.556
    return (uint32_t)((uint64_t)scanlines_now() * line_time >> 16);
}

KilnMemory kiln_free_memory(void) {
    return (KilnMemory){__bss_end, __free_end};
}

void kiln_fail(const char *format, ...) {
    kiln_on_cd = kiln_on_vblank = NULL;
    if (!kiln_frame.slots) // a screen to say it on, in the memory that the BIOS no longer needs
        kiln_init(&(KilnSetup){.packet_bytes = 27 * 1024, .depth_slots = 1},
                  &(KilnMemory){(uint8_t *)0x80002000, (uint8_t *)0x80010000});
    start_polling();
    spu_set_pair(SPU_MASTER_VOLUME, 0);

    static char text[TEXT_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    kiln_format_list(text, sizeof text, format, arguments);
    va_end(arguments);

    for (;;) {
        kiln_rectangle(KILN_TOP_OVERLAY, (KilnArea){0, 0, kiln_frame.width, kiln_frame.height},
                       KILN_RGB(96, 0, 0), KILN_SOLID);
        kiln_debug_text(16, 24, "%s", text);
        kiln_show_frame();
    }
}

void kiln_must(KilnStatus status, const char *what) {
    const KilnShortfall lack = kiln_shortfall();
    if (status == KILN_NO_ROOM && lack.unit)
        kiln_fail("%u %s needed, %u free\n%s", (unsigned)lack.needed, lack.unit,
                  (unsigned)lack.free, what);
    if (status != KILN_OK)
        kiln_fail("%s\n%s", what, kiln_status_text(status));
}
