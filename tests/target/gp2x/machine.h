// What a plain file cannot imitate: vertical sync, the order of writes, and the sound driver.
#ifndef KILN_TESTS_GP2X_MACHINE_H
#define KILN_TESTS_GP2X_MACHINE_H

#include "runtime/gp2x/hardware.h"
#include "tests/target/freestanding.h"

typedef struct {
    uint32_t writes[1024]; // each a register's offset, then its value in the low half
    uint32_t write_count;
    uint32_t sync_polls; // the sync level is high for 3 polls, low for 3, and so on
    bool sync_stuck;
    uint32_t polls_at_last_write;

    uint32_t requests[4][2]; // of the sound device, each with its value
    uint32_t request_count;
    int sound_device; // its file, once it has been set up
    bool card_is_full;
    int room; // bytes
    int16_t played[2048][2];
    uint32_t played_frames;
} Machine;

extern Machine machine;

static inline void set_register(const KilnGp2x *gp2x, uint32_t offset, uint16_t value) {
    *(volatile uint16_t *)(gp2x->registers + offset) = value;
}

static inline uint32_t get_register(const KilnGp2x *gp2x, uint32_t offset) {
    return *(volatile uint16_t *)(gp2x->registers + offset);
}

void test_screen(KilnGp2x *gp2x);
void test_scenes(void);
void test_sound(KilnGp2x *gp2x);

#endif
