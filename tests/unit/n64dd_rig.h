// The disk thread and the register-level driver over the model drive. The thread is a coroutine
// that runs during rig_frame(), so a test plays the game and every run is the same.
#ifndef KILN_TESTS_N64DD_RIG_H
#define KILN_TESTS_N64DD_RIG_H

#include "runtime/n64dd/disk_thread.h"
#include "tests/support/unit.h"
#include "tests/unit/n64dd_model.h"

// The disk holds the start of `rig.bytes` as the files "near" and, under head 1, "far"; and the
// slots "double" (two copies of two blocks), "small" (two of one), "single" and "classic".
enum { NEAR_BYTES = 45000, FAR_BYTES = 5000, FAR_LBA = 900, SLOT_BYTES = 20000, SMALL_BYTES = 100 };

typedef struct {
    KilnDd dd;
    KilnDdAsic asic;
    KilnDdConfig config;
    ModelDisk *disk, *other_disk, *development_disk;
    uint8_t bytes[NEAR_BYTES];
    uint8_t buffer[4 * KILN_DD_LARGEST_BLOCK];
    unsigned steps_per_frame; // that the drive takes

    // From its call number `fail_from` on, the drive answers `failures` calls with `error`.
    unsigned calls, fail_from, failures;
    KilnDdError error;
} Rig;

extern Rig rig;

int rig_set_up(void **state);
int rig_tear_down(void **state);

// A console that is ready to be switched on, with the disk in as it was left.
void rig_prepare(void);

// Starts the thread, and runs it until it is no longer busy.
KilnDdStatus rig_switch_on(void);

// Both of those, with the disk as it was made.
void rig_start_afresh(void);

void rig_frame(void);

// Runs frames until the thread is no longer busy.
KilnDdStatus rig_settle(void);

// Posts the command, and settles.
KilnDdStatus rig_run(KilnDdCommand *command);

// Runs a command that must finish, and gives its error.
KilnDdError rig_do(KilnDdCommand command);

// A command whose buffer is the rig's, cleared.
KilnDdCommand rig_reading(KilnDdAction action, const char *name);

// Saves bytes that depend on `version`; version 0 is the zeros of a new slot.
KilnDdCommand rig_saving(const char *slot, unsigned version);

// The version that a slot holds, which must be whole.
unsigned rig_loaded_version(const char *slot);

KilnDdEntry rig_entry(const char *name);

#endif
