#include "tests/unit/n64dd_rig.h"

#include <limits.h>
#include <string.h>
#include <ucontext.h>

#include "converters/n64dd/disk/build.h"

enum { MOST_FRAMES = 10000, MOST_VERSIONS = 8 };

Rig rig;

static KilnDdDrive real_drive;
static KilnDdDirectory listing;

// --- Threads ---------------------------------------------------------------------------------

static struct {
    ucontext_t game, disk;
    void (*body)(void *argument);
    void *argument;
    bool woken;
    unsigned steps_left;
} port;

static void enter_thread(void) {
    port.body(port.argument);
}

static void start_thread(void *context, void (*body)(void *argument), void *argument) {
    static _Alignas(4096) uint8_t stack[128 * 1024];
    (void)context;
    port.body = body;
    port.argument = argument;
    getcontext(&port.disk);
    port.disk.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&port.disk, enter_thread, 0);
}

static void sleep_thread(void *context, bool for_drive) {
    (void)context;
    assert_false(model.bus_locked);
    if (for_drive && port.steps_left && model_advance()) {
        port.steps_left--;
        return;
    }
    while (!port.woken)
        swapcontext(&port.disk, &port.game);
    port.woken = false;
}

static void wake_thread(void *context) {
    (void)context;
    port.woken = true;
}

static void lock(void *context) {
    (void)context;
    assert_false(model.bus_locked);
    model.bus_locked = true;
}

static void unlock(void *context) {
    (void)context;
    model.bus_locked = false;
}

// --- A drive that answers with any error -----------------------------------------------------

static bool fails(void) {
    const unsigned call = rig.calls++;
    return call >= rig.fail_from && call - rig.fail_from < rig.failures;
}

static KilnDdError reset(void *context) {
    return fails() ? rig.error : real_drive.reset(context);
}

static KilnDdError identify(void *context, uint8_t *block, unsigned *type) {
    return fails() ? rig.error : real_drive.identify(context, block, type);
}

static KilnDdError read_block(void *context, int lba, uint8_t *block) {
    if (!fails())
        return real_drive.read(context, lba, block);
    memset(block, 0xEE, KILN_DD_LARGEST_BLOCK);
    return rig.error;
}

static KilnDdError write_block(void *context, int lba, const uint8_t *block) {
    return fails() ? rig.error : real_drive.write(context, lba, block);
}

static KilnDdError get_clock(void *context, KilnDdTime *time) {
    return fails() ? rig.error : real_drive.get_clock(context, time);
}

// --- Disks -----------------------------------------------------------------------------------

static ModelDisk *make_disk(Job *job, const char *game, DdRegion region) {
    DdItem items[] = {
        {"near", "near.bin", DD_ANY},
        {"far", "far.bin", FAR_LBA},
        {"double", .lba = DD_ANY, .copies = 2, .size = SLOT_BYTES},
        {"small", .lba = DD_ANY, .copies = 2, .size = SMALL_BYTES},
        {"single", .lba = DD_ANY, .copies = 1, .size = SLOT_BYTES},
        {"classic", .lba = DD_ANY, .copies = 1, .size = SLOT_BYTES, .checksum = KILN_DD_CLASSIC},
    };
    const DdPlan plan = {"rig", 0, region, game,
                         .items = {arena_copy(job->arena, items, sizeof items), KILN_COUNT(items)}};
    DdDisk *disk;
    assert_true(dd_build(job, &plan, &disk));
    // Bad tracks under both files and the slots.
    disk->system.defects = (KilnDdDefects){.counts = {[0] = 1, [3] = 1, [9] = 2},
                                           .tracks = {[0] = {13}, [3] = {1}, [9] = {3, 40}}};
    dd_write_system_area(job->arena, disk);
    assert_true(dd_open_directory(job, disk, &listing));
    return model_disk_new(job, disk);
}

int rig_set_up(void **state) {
    Job *job = *state = memory_job_new();
    random_fill(&(Random){64}, rig.bytes, sizeof rig.bytes);
    memory_job_add(job, "near.bin", (KilnBytes){rig.bytes, NEAR_BYTES});
    memory_job_add(job, "far.bin", (KilnBytes){rig.bytes, FAR_BYTES});
    rig.disk = make_disk(job, "GAME", DD_REGION_JAPAN);
    rig.other_disk = make_disk(job, "ELSE", DD_REGION_JAPAN);
    rig.development_disk = make_disk(job, "GAME", DD_REGION_DEVELOPMENT);
    return 0;
}

int rig_tear_down(void **state) {
    return tear_down_job(state);
}

KilnDdEntry rig_entry(const char *name) {
    KilnDdEntry entry;
    assert_true(kiln_dd_directory_find(&listing, name, &entry));
    return entry;
}

// --- The game's side -------------------------------------------------------------------------

void rig_prepare(void) {
    static uint8_t directory[1024];
    model_power_on(rig.disk);
    model.other_disk = rig.other_disk;
    rig.asic = (KilnDdAsic){0};
    real_drive = kiln_dd_asic_drive(&rig.asic, &rig.dd);
    rig.config = (KilnDdConfig){
        {NULL, start_thread, sleep_thread, wake_thread, lock, unlock},
        {real_drive.context, reset, identify, read_block, write_block, real_drive.seek,
         real_drive.motor, get_clock, real_drive.set_clock},
        KILN_DD_MEMORY_BYTES,
        "GAME",
        directory,
        sizeof directory,
    };
    rig.steps_per_frame = UINT_MAX;
    rig.calls = rig.failures = 0;
}

KilnDdStatus rig_switch_on(void) {
    kiln_dd_start(&rig.dd, &rig.config);
    return rig_settle();
}

void rig_start_afresh(void) {
    model_disk_restore(rig.disk);
    rig_prepare();
    assert_int_equal(rig_switch_on().state, KILN_DD_GOOD);
    rig.calls = model.steps = 0;
}

void rig_frame(void) {
    kiln_dd_tick(&rig.dd);
    port.steps_left = rig.steps_per_frame;
    swapcontext(&port.game, &port.disk);
}

KilnDdStatus rig_settle(void) {
    for (unsigned frame = 0; frame < MOST_FRAMES; frame++) {
        rig_frame();
        const KilnDdStatus status = kiln_dd_status(&rig.dd);
        if (status.state != KILN_DD_BUSY)
            return status;
    }
    fail_msg("the thread is still busy");
    return (KilnDdStatus){0};
}

KilnDdStatus rig_run(KilnDdCommand *command) {
    assert_true(kiln_dd_post(&rig.dd, command));
    return rig_settle();
}

KilnDdError rig_do(KilnDdCommand command) {
    rig_run(&command);
    assert_true(kiln_dd_finished(&command));
    return command.error;
}

KilnDdCommand rig_reading(KilnDdAction action, const char *name) {
    memset(rig.buffer, 0xAA, sizeof rig.buffer);
    return (KilnDdCommand){action, name, .buffer = rig.buffer, .capacity = sizeof rig.buffer};
}

KilnDdCommand rig_saving(const char *slot, unsigned version) {
    return (KilnDdCommand){KILN_DD_SAVE, slot,
                           .data = {rig.bytes + version, version ? rig_entry(slot).size : 0}};
}

unsigned rig_loaded_version(const char *slot) {
    const uint32_t size = rig_entry(slot).size;
    assert_int_equal(rig_do(rig_reading(KILN_DD_LOAD, slot)), KILN_DD_OK);
    for (unsigned version = 1; version < MOST_VERSIONS; version++)
        if (memcmp(rig.buffer, rig.bytes + version, size) == 0)
            return version;
    assert_true(dd_all_zeros((KilnBytes){rig.buffer, size}));
    return 0;
}
