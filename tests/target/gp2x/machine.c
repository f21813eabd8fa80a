// The linker's --wrap sends the runtime's calls here.
#include "tests/target/gp2x/machine.h"

Machine machine;

__typeof__(kiln_gp2x_read) __real_kiln_gp2x_read, __wrap_kiln_gp2x_read;
__typeof__(kiln_gp2x_write) __real_kiln_gp2x_write, __wrap_kiln_gp2x_write;
__typeof__(kiln_linux_write) __real_kiln_linux_write, __wrap_kiln_linux_write;
__typeof__(kiln_linux_ioctl) __wrap_kiln_linux_ioctl;

void test_output(const void *data, size_t size) {
    __real_kiln_linux_write(1, data, size);
}

_Noreturn void test_exit(int status) {
    kiln_linux_exit(status);
}

uint32_t __wrap_kiln_gp2x_read(const KilnGp2x *gp2x, Register offset) {
    if (offset != 0x1182 || machine.sync_stuck)
        return __real_kiln_gp2x_read(gp2x, offset);
    return machine.sync_polls++ / 3 % 2 ? 0xFFEF : 0x0010;
}

void __wrap_kiln_gp2x_write(const KilnGp2x *gp2x, Register offset, uint32_t value) {
    CHECK(machine.write_count < KILN_COUNT(machine.writes));
    machine.writes[machine.write_count++] = (uint32_t)offset << 16 | (value & 0xFFFF);
    machine.polls_at_last_write = machine.sync_polls;
    __real_kiln_gp2x_write(gp2x, offset, value);
}

int __wrap_kiln_linux_ioctl(int file, uint32_t request, void *argument) {
    int *values = argument;
    if (file < 0)
        return -9;
    if (request == 0x8010500C) {
        values[3] = machine.room;
        return 0;
    }
    machine.sound_device = file;
    CHECK(machine.request_count < KILN_COUNT(machine.requests));
    machine.requests[machine.request_count][0] = request;
    machine.requests[machine.request_count++][1] = (uint32_t)*values;
    return 0;
}

int __wrap_kiln_linux_write(int file, const void *data, size_t size) {
    if (file != machine.sound_device)
        return machine.card_is_full ? -28 : __real_kiln_linux_write(file, data, size);
    CHECK((int)size <= machine.room); // more would block
    machine.room -= (int)size;
    for (const int16_t *sample = data; sample < (const int16_t *)data + size / 2; sample += 2) {
        CHECK(machine.played_frames < KILN_COUNT(machine.played));
        machine.played[machine.played_frames][0] = sample[0];
        machine.played[machine.played_frames++][1] = sample[1];
    }
    return (int)size;
}
