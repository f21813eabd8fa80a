// The disk thread under every error, at every step.
#include <limits.h>
#include <string.h>

#include "runtime/n64dd/registers.h"
#include "tests/unit/n64dd_rig.h"

typedef enum { TRY_AGAIN, WAIT_FOR_DISK, BY_AREA, DROP, FATAL } Response;

// By number, as the errors are documented.
static const struct {
    Response response;
    uint8_t errors[20];
} table[] = {
    {TRY_AGAIN, {8, 35}},
    {WAIT_FOR_DISK, {42, 49, 47, 2}},
    {BY_AREA, {23}},
    {DROP, {34, 37}},
    {FATAL, {43, 5, 41, 44, 1, 3, 4, 11, 21, 22, 24, 25, 31, 32, 33, 36}},
};

typedef enum { READ_A_FILE, LOAD_A_SAVE, WRITE_A_SAVE, WRITE_TWO_COPIES } Work;

static const char *slot_of(Work work) {
    return work == WRITE_TWO_COPIES ? "small" : "single";
}

// Leaves the thread just started, so that the work begins with reading the ID and the directory.
static KilnDdCommand begin(Work work) {
    rig_start_afresh();
    if (work == LOAD_A_SAVE) {
        assert_int_equal(rig_do(rig_saving("single", 1)), KILN_DD_OK);
        rig_prepare();
        rig_switch_on();
        rig.calls = model.steps = 0;
    }
    if (work == READ_A_FILE)
        return rig_reading(KILN_DD_READ_FILE, "near");
    return work == LOAD_A_SAVE ? rig_reading(KILN_DD_LOAD, "single") : rig_saving(slot_of(work), 1);
}

static void assert_done(Work work, const KilnDdCommand *command) {
    assert_int_equal(kiln_dd_status(&rig.dd).state, KILN_DD_GOOD);
    assert_true(kiln_dd_finished(command));
    assert_int_equal(command->error, KILN_DD_OK);
    if (work == READ_A_FILE)
        assert_true(memcmp(rig.buffer, rig.bytes, NEAR_BYTES) == 0);
    else if (work == LOAD_A_SAVE)
        assert_true(memcmp(rig.buffer, rig.bytes + 1, SLOT_BYTES) == 0);
    else
        assert_int_equal(rig_loaded_version(slot_of(work)), 1);
}

static void assert_dead(const KilnDdCommand *command, KilnDdError error) {
    const KilnDdStatus status = kiln_dd_status(&rig.dd);
    assert_int_equal(status.state, KILN_DD_DEAD);
    assert_int_equal(status.error, error);
    assert_int_equal(status.message, KILN_DD_SAY_FATAL);
    assert_true(kiln_dd_finished(command));
    assert_int_equal(command->error, error);
    const unsigned steps = model.steps;
    assert_int_equal(rig_do((KilnDdCommand){KILN_DD_READ_ID}), error);
    assert_int_equal(model.steps, steps);
}

static void assert_frozen_until_consent(Work work, const KilnDdCommand *command) {
    const unsigned steps = model.steps;
    rig_frame();
    const KilnDdStatus status = kiln_dd_status(&rig.dd);
    assert_int_equal(status.state, KILN_DD_HALTED);
    assert_int_equal(status.error, KILN_DD_UNREADABLE);
    assert_int_equal(model.steps, steps);
    assert_true(kiln_dd_resume(&rig.dd, NULL));
    rig_settle();
    if (work != LOAD_A_SAVE) {
        assert_int_equal(status.message, KILN_DD_SAY_SAVE_FAILED);
        assert_done(work, command);
        return;
    }
    assert_int_equal(status.message, KILN_DD_SAY_SAVE_DAMAGED);
    assert_true(command->rewritten);
    assert_int_equal(rig_loaded_version("single"), 0);
}

static void inject(Work work, unsigned call, KilnDdError error, Response response) {
    enum { CALLS_BEFORE_RAM = 2 }; // the ID, then the directory
    KilnDdCommand command = begin(work);
    rig.fail_from = call;
    rig.failures = 1;
    rig.error = error;
    const KilnDdStatus status = rig_run(&command);
    if (response == WAIT_FOR_DISK) {
        assert_int_equal(status.state, KILN_DD_WAITING);
        assert_int_equal(status.error, error);
        assert_false(kiln_dd_finished(&command));
        rig_settle();
    }
    const bool in_ram = work != READ_A_FILE && call >= CALLS_BEFORE_RAM;
    // A save looks at both copies first, and one that is unreadable is simply the one to replace.
    const bool in_survey = work == WRITE_TWO_COPIES && call < CALLS_BEFORE_RAM + 2;
    if (response == FATAL || (response == BY_AREA && !in_ram)) {
        assert_dead(&command, error);
    } else if (response == BY_AREA && !in_survey) {
        assert_frozen_until_consent(work, &command);
    } else {
        if (response == DROP) {
            assert_int_equal(status.state, KILN_DD_GOOD);
            assert_int_equal(command.error, error);
            rig_run(&command);
        }
        assert_done(work, &command);
    }
}

static void every_error_at_every_call_ends_as_documented(void **state) {
    (void)state;
    for (Work work = READ_A_FILE; work <= WRITE_TWO_COPIES; work++) {
        KilnDdCommand command = begin(work);
        rig_run(&command);
        const unsigned calls = rig.calls;
        assert_true(calls >= 4);
        for (size_t row = 0; row < KILN_COUNT(table); row++)
            for (const uint8_t *error = table[row].errors; *error; error++)
                for (unsigned call = 0; call < calls; call++)
                    inject(work, call, (KilnDdError)*error, table[row].response);
    }
}

// The registers' own faults, at every command and every sector of a block read and a block written.
static void break_hardware(bool writes, Fault fault, unsigned step) {
    const int lba = rig_entry("single").lba;
    KilnDdCommand command = rig_reading(KILN_DD_READ_FILE, "far");
    if (writes)
        command = (KilnDdCommand){KILN_DD_WRITE_BLOCKS, .lba = lba, .blocks = 1,
                                  .data = {rig.bytes + step, FAR_BYTES}};
    if (kiln_dd_status(&rig.dd).state != KILN_DD_GOOD || !kiln_dd_directory(&rig.dd)) {
        rig_start_afresh();
        rig_do((KilnDdCommand){KILN_DD_READ_DIRECTORY});
    }
    model.fault = fault;
    model.fault_step = model.steps + step;
    const KilnDdStatus status = rig_run(&command);
    assert_true(model.steps > model.fault_step);
    if (fault == FAULT_RESET || fault == FAULT_UNPLUG || fault == FAULT_POWER_CUT) {
        static const KilnDdError errors[] = {[FAULT_RESET] = KILN_DD_DRIVE_RESET,
                                             [FAULT_UNPLUG] = KILN_DD_NO_DRIVE,
                                             [FAULT_POWER_CUT] = KILN_DD_COMMAND_PHASE};
        assert_dead(&command, errors[fault]);
        return;
    }
    if (fault != FAULT_GLITCH) {
        assert_int_equal(status.error,
                         fault == FAULT_EJECT ? KILN_DD_EJECTED : KILN_DD_DISK_CHANGED);
        const unsigned written = model.sectors_written;
        assert_int_equal(rig_settle().message,
                         fault == FAULT_EJECT ? KILN_DD_SAY_DO_NOT_EJECT : KILN_DD_SAY_WRONG_DISK);
        assert_int_equal(model.sectors_written, written);
        model_insert(rig.disk);
        rig_settle();
    }
    assert_true(kiln_dd_finished(&command));
    assert_int_equal(command.error, KILN_DD_OK);
    assert_true(memcmp(writes ? model_block(rig.disk, lba) : rig.buffer,
                       writes ? command.data.data : rig.bytes, FAR_BYTES) == 0);
}

static void every_hardware_fault_at_every_sector(void **state) {
    enum { STEPS_IN_A_BLOCK = 1 + KILN_DD_SECTORS + 1 };
    (void)state;
    rig_start_afresh();
    for (int writes = 0; writes < 2; writes++)
        for (Fault fault = FAULT_EJECT; fault <= FAULT_GLITCH; fault++)
            for (unsigned step = 0; step < STEPS_IN_A_BLOCK; step++)
                break_hardware(writes, fault, step);
}

static void a_power_cut_leaves_the_old_save_or_the_new(void **state) {
    (void)state;
    // After one save and after two, so that each copy is the one being written.
    for (unsigned old = 1; old <= 2; old++) {
        rig_start_afresh();
        for (unsigned version = 1; version <= old; version++)
            rig_do(rig_saving("double", version));
        const int lba = rig_entry("double").lba;
        static uint8_t before[4][KILN_DD_LARGEST_BLOCK];
        const uint32_t size = kiln_dd_block_bytes(0, lba);
        for (int i = 0; i < 4; i++)
            memcpy(before[i], model_block(rig.disk, lba + i), size);

        for (unsigned sectors = 0; sectors <= 2 * KILN_DD_SECTORS; sectors++) {
            for (int i = 0; i < 4; i++)
                memcpy(model_block(rig.disk, lba + i), before[i], size);
            KilnDdCommand save = rig_saving("double", 3);
            model.sectors_written = 0;
            model.cut_after_sectors = sectors;
            if (sectors)
                rig_run(&save);
            assert_int_equal(model.sectors_written, sectors);
            rig_prepare();
            rig_switch_on();
            assert_int_equal(rig_loaded_version("double"), sectors < 2 * KILN_DD_SECTORS ? old : 3);
        }
    }
}

static void the_save_after_a_power_cut_replaces_the_torn_copy(void **state) {
    (void)state;
    rig_start_afresh();
    rig_do(rig_saving("double", 1));
    for (unsigned version = 2; version <= 3; version++) {
        model.sectors_written = 0;
        model.cut_after_sectors = 100;
        rig_do(rig_saving("double", version));
        rig_prepare();
        rig_switch_on();
        assert_int_equal(rig_loaded_version("double"), 1);
    }
}

static void a_track_is_tried_64_times_and_recalibrated_every_8(void **state) {
    const struct {
        uint32_t detail;
        KilnDdError error;
    } seeks[] = {{DD_DETAIL_SEEK, 21},
                 {DD_DETAIL_NO_REFERENCE, 24},
                 {DD_DETAIL_NOT_READY, 1},
                 {DD_DETAIL_FORMAT, 11},
                 {0, 25}};
    (void)state;
    for (size_t i = 0; i < KILN_COUNT(seeks); i++) {
        rig_start_afresh();
        rig_do((KilnDdCommand){KILN_DD_READ_ID});
        model.seek_detail = seeks[i].detail;
        model.never_locks = true;
        assert_int_equal(rig_do((KilnDdCommand){KILN_DD_SEEK, .lba = 5}), seeks[i].error);
        assert_int_equal(model.recalibrations, 7);
    }
    for (int writes = 0; writes < 2; writes++) {
        rig_start_afresh();
        rig_do((KilnDdCommand){KILN_DD_READ_DIRECTORY});
        model.bad_lba = FAR_LBA;
        model.never_writes = true;
        model.transfers = 0;
        assert_int_equal(
            rig_do(writes ? rig_saving("single", 1) : rig_reading(KILN_DD_READ_FILE, "far")),
            writes ? KILN_DD_WRITE_FAULT : KILN_DD_UNREADABLE);
        assert_int_equal(model.transfers, 64);
    }
}

static KilnDdStatus switch_on_with(KilnDdError error, unsigned failures) {
    rig_prepare();
    rig.fail_from = 0;
    rig.failures = failures;
    rig.error = error;
    return rig_switch_on();
}

static void start_up_retries_a_reset_and_reports_what_is_missing(void **state) {
    (void)state;
    assert_int_equal(switch_on_with(KILN_DD_DRIVE_RESET, 29).state, KILN_DD_GOOD);
    assert_int_equal(switch_on_with(KILN_DD_DRIVE_RESET, UINT_MAX).state, KILN_DD_DEAD);
    assert_int_equal(rig.calls, 30);

    rig_prepare();
    model.unplugged = true;
    assert_int_equal(rig_switch_on().message, KILN_DD_SAY_NO_DRIVE);
    assert_int_equal(rig_do((KilnDdCommand){KILN_DD_READ_ID}), KILN_DD_NO_DRIVE);

    rig_prepare();
    rig.config.memory_bytes = 4 << 20;
    assert_int_equal(rig_switch_on().message, KILN_DD_SAY_NO_EXPANSION_PAK);
    assert_int_equal(kiln_dd_status(&rig.dd).error, 44);
}

static void a_failed_clock_halts_until_the_time_is_set(void **state) {
    (void)state;
    rig_prepare();
    model.clock[1] |= 0x8000;
    assert_int_equal(rig_switch_on().message, KILN_DD_SAY_SET_CLOCK);
    KilnDdCommand command = {KILN_DD_GET_CLOCK};
    assert_int_equal(rig_run(&command).state, KILN_DD_HALTED);
    assert_false(kiln_dd_resume(&rig.dd, NULL));
    assert_false(kiln_dd_resume(&rig.dd, &(KilnDdTime){2001, 2, 29}));
    assert_false(kiln_dd_finished(&command));
    assert_true(kiln_dd_resume(&rig.dd, &(KilnDdTime){2004, 2, 29, 23, 59, 58}));
    assert_int_equal(rig_settle().state, KILN_DD_GOOD);
    assert_memory_equal(model.clock, ((uint16_t[]){0x0402, 0x2923, 0x5958}), sizeof model.clock);
    assert_int_equal(command.time.year, 2004);
    assert_int_equal(command.time.second, 58);
}

static void a_summercart_is_left_alone_while_it_writes_its_card(void **state) {
    (void)state;
    rig_start_afresh();
    assert_int_equal(rig_loaded_version("single"), 0);
    model.card_frames = 5;
    model.transfers = 0;
    assert_int_equal(rig_do(rig_saving("single", 1)), KILN_DD_OK);
    assert_int_equal(model.transfers, rig_entry("single").blocks);
    assert_int_equal(rig_loaded_version("single"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_error_at_every_call_ends_as_documented),
        cmocka_unit_test(every_hardware_fault_at_every_sector),
        cmocka_unit_test(a_power_cut_leaves_the_old_save_or_the_new),
        cmocka_unit_test(the_save_after_a_power_cut_replaces_the_torn_copy),
        cmocka_unit_test(a_summercart_is_left_alone_while_it_writes_its_card),
        cmocka_unit_test(a_track_is_tried_64_times_and_recalibrated_every_8),
        cmocka_unit_test(start_up_retries_a_reset_and_reports_what_is_missing),
        cmocka_unit_test(a_failed_clock_halts_until_the_time_is_set),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
