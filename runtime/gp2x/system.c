// Taking over the machine and giving it back; buttons, time and the second core.
#include "runtime/gp2x/hardware.h"

#ifndef KILN_GP2X_MEMORY_DEVICE
#define KILN_GP2X_MEMORY_DEVICE "/dev/mem"
#endif
#ifndef KILN_GP2X_MENU_FOLDER
#define KILN_GP2X_MENU_FOLDER "/usr/gp2x"
#endif

#define REGISTERS 0xC0000000U
enum { REGISTER_BYTES = 0x10000 };
enum { PROTECT_READ_WRITE = 3, MAP_SHARED = 1, MAP_PRIVATE_ZEROS = 0x22 };
enum { CLOCK_940_ON = 1, HOLD_940 = 0x80, BANK_940 = UPPER_MEMORY >> 24, VECTOR_BYTES = 32 };

// The counter runs at 7,372,800 Hz, so 5 ms is the shortest whole number of both.
enum { PERIOD_TICKS = 36864, PERIOD_MILLISECONDS = 5 };

static const uint16_t saved_registers[] = {
    LAYER_CONTROL,   HORIZONTAL_SCALE,     VERTICAL_SCALE_LOW,   VERTICAL_SCALE_HIGH,
    LINE_BYTES,      ODD_FIELD_LOW,        ODD_FIELD_HIGH,       EVEN_FIELD_LOW,
    EVEN_FIELD_HIGH, INTERRUPT_ENABLE_920, INTERRUPT_ENABLE_940,
};
_Static_assert(sizeof saved_registers == sizeof((KilnGp2x *)0)->saved, "each is saved");

const char *const *kiln_linux_environment;

static uint8_t *map(uint32_t size, uint32_t flags, int file, uint32_t offset) {
    const uint32_t arguments[] = {0, size, PROTECT_READ_WRITE, flags, (uint32_t)file, offset};
    const uintptr_t address = kiln_linux_mmap(arguments);
    return address >= (uintptr_t)-4095 ? NULL : (uint8_t *)address;
}

static void unmap(const volatile uint8_t *address, uint32_t size) {
    if (address)
        kiln_linux_munmap((uintptr_t)address, size);
}

static void forget(KilnGp2x *gp2x) {
    kiln_gp2x_fill_words(gp2x, 0, sizeof *gp2x);
    gp2x->sound = -1;
}

static void release(KilnGp2x *gp2x) {
    unmap(gp2x->registers, REGISTER_BYTES);
    unmap(gp2x->shared, UPPER_BYTES);
    unmap(gp2x->canvas.pixels, KILN_GP2X_FRAME_BYTES);
    forget(gp2x);
}

KilnStatus kiln_gp2x_open(KilnGp2x *gp2x) {
    forget(gp2x);
    const int memory = kiln_linux_open(KILN_GP2X_MEMORY_DEVICE, OPEN_READ_WRITE);
    if (memory < 0)
        return KILN_DEVICE_ERROR;
    gp2x->registers = map(REGISTER_BYTES, MAP_SHARED, memory, REGISTERS);
    gp2x->shared = map(UPPER_BYTES, MAP_SHARED, memory, UPPER_MEMORY);
    gp2x->canvas.pixels = map(KILN_GP2X_FRAME_BYTES, MAP_PRIVATE_ZEROS, -1, 0);
    kiln_linux_close(memory);
    if (!gp2x->registers || !gp2x->shared || !gp2x->canvas.pixels) {
        release(gp2x);
        return KILN_DEVICE_ERROR;
    }
    for (size_t i = 0; i < KILN_COUNT(saved_registers); i++)
        gp2x->saved[i] = (uint16_t)kiln_gp2x_read(gp2x, saved_registers[i]);
    gp2x->period_tick = read_counter(gp2x);
    return KILN_OK;
}

void kiln_gp2x_close(KilnGp2x *gp2x) {
    if (!gp2x->registers)
        return;
    if (gp2x->second_core)
        kiln_gp2x_stop_940(gp2x);
    if (gp2x->sound >= 0)
        kiln_linux_close(gp2x->sound);
    if (gp2x->feed_stream)
        kiln_linux_close(gp2x->stream_file);
    for (size_t i = 0; i < KILN_COUNT(saved_registers); i++)
        kiln_gp2x_write(gp2x, saved_registers[i], gp2x->saved[i]);
    release(gp2x);
}

_Noreturn void kiln_gp2x_quit(KilnGp2x *gp2x) {
    static const char *const arguments[] = {"gp2xmenu", NULL};
    kiln_gp2x_close(gp2x);
    if (kiln_linux_chdir(KILN_GP2X_MENU_FOLDER) == 0)
        kiln_linux_execve(arguments[0], arguments, kiln_linux_environment);
    kiln_linux_exit(1);
}

uint32_t kiln_gp2x_buttons(const KilnGp2x *gp2x) {
    // A pressed button reads as 0. The stick's odd bits are the diagonals between the even ones.
    const uint32_t stick = ~kiln_gp2x_read(gp2x, STICK_PINS) & 0xFF, diagonals = stick & 0xAA;
    const uint32_t directions = stick | diagonals >> 1 | diagonals << 1 | diagonals >> 7;
    return (directions & 0x55) | (~kiln_gp2x_read(gp2x, BUTTON_PINS) & 0xFF00) |
           (~kiln_gp2x_read(gp2x, VOLUME_PINS) << 16 &
            (KILN_GP2X_VOLUME_DOWN | KILN_GP2X_VOLUME_UP | KILN_GP2X_CLICK));
}

// In units of which a period has `per_period`.
static uint32_t time_in(KilnGp2x *gp2x, uint32_t per_period) {
    const uint32_t ticks = read_counter(gp2x) - gp2x->period_tick;
    const uint32_t periods = ticks / PERIOD_TICKS;
    gp2x->period_tick += periods * PERIOD_TICKS;
    gp2x->periods += periods;
    return gp2x->periods * per_period + ticks % PERIOD_TICKS * per_period / PERIOD_TICKS;
}

uint32_t kiln_gp2x_milliseconds(KilnGp2x *gp2x) {
    return time_in(gp2x, PERIOD_MILLISECONDS);
}

uint32_t kiln_gp2x_tenths(KilnGp2x *gp2x) {
    return time_in(gp2x, 10 * PERIOD_MILLISECONDS);
}

void kiln_gp2x_stop_940(KilnGp2x *gp2x) {
    kiln_gp2x_write(gp2x, CONTROL_940, HOLD_940 | BANK_940);
    kiln_gp2x_write(gp2x, CLOCK_CONTROL,
                    kiln_gp2x_read(gp2x, CLOCK_CONTROL) & ~(uint32_t)CLOCK_940_ON);
    gp2x->second_core = false;
}

KilnStatus kiln_gp2x_start_940(KilnGp2x *gp2x, KilnBytes code) {
    if (code.size < VECTOR_BYTES)
        return KILN_BAD_ARGUMENT;
    if (code.size > KILN_GP2X_SHARED_BYTES)
        return KILN_NO_ROOM;
    kiln_gp2x_stop_940(gp2x);
    kiln_gp2x_write(gp2x, INTERRUPT_ENABLE_920, 0);
    kiln_gp2x_write(gp2x, INTERRUPT_ENABLE_940, 0);
    kiln_gp2x_write(gp2x, INTERRUPT_PENDING_920, 0xFFFF);
    kiln_gp2x_write(gp2x, INTERRUPT_PENDING_940, 0xFFFF);
    for (size_t i = 0; i < code.size; i++)
        gp2x->shared[i] = code.data[i];
    kiln_gp2x_write(gp2x, CONTROL_940, BANK_940);
    kiln_gp2x_write(gp2x, CLOCK_CONTROL, kiln_gp2x_read(gp2x, CLOCK_CONTROL) | CLOCK_940_ON);
    gp2x->second_core = true;
    return KILN_OK;
}
