// The register-level driver: it maps LBAs through the disk's defect list, and retries.
#include "runtime/n64dd/asic.h"
#include "runtime/n64dd/registers.h"

enum {
    TRACK_TRIES = 64,
    TRIES_PER_RECALIBRATION = 8,
    COPY_TRIES = 4, // for a system block, which has other copies
    CLOCK_FIELDS = 3,
};

static bool is_worth_retrying(KilnDdError error) {
    return error == KILN_DD_NOT_READY || error == KILN_DD_DATA_PHASE ||
           error == KILN_DD_UNKNOWN_FORMAT ||
           (error >= KILN_DD_SEEK_FAILED && error <= KILN_DD_TRACKING_LOST);
}

static AsicTransfer transfer_for(const KilnDdAsic *asic, int lba) {
    return (AsicTransfer){.place = kiln_dd_place(asic->system.type, &asic->system.defects, lba),
                          .sector_bytes =
                              kiln_dd_block_bytes(asic->system.type, lba) / KILN_DD_SECTORS};
}

static KilnDdError persist(KilnDdAsic *asic, const AsicTransfer *transfer, unsigned most_tries) {
    for (unsigned tries = 1;; tries++) {
        KilnDdError error = kiln_dd_asic_transfer(asic, transfer);
        if (!is_worth_retrying(error) || tries == most_tries)
            return error;
        if (tries % TRIES_PER_RECALIBRATION == 0) {
            error = kiln_dd_asic_command(asic, ASIC_NEEDS_SAME_DISK, DD_RECALIBRATE, 0, NULL);
            if (error && !is_worth_retrying(error))
                return error;
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the transfer
static KilnDdError read_records(KilnDdAsic *asic, int lba, uint32_t record_bytes, uint8_t *block) {
    AsicTransfer transfer = transfer_for(asic, lba);
    transfer.sector_bytes = record_bytes;
    transfer.in = block;
    const KilnDdError error = persist(asic, &transfer, COPY_TRIES);
    return error || kiln_dd_records_agree(block, record_bytes) ? error : KILN_DD_UNREADABLE;
}

// A retail disk has one block that cannot be read. Scratches could make a development disk look the
// same, so the other kind's copies are tried as well.
static KilnDdError read_system_data(KilnDdAsic *asic, uint8_t *block) {
    asic->system = (KilnDdSystem){0};
    AsicTransfer probe = transfer_for(asic, KILN_DD_UNREADABLE_LBA);
    probe.in = block;
    KilnDdError error = persist(asic, &probe, 1);
    if (error && !is_worth_retrying(error))
        return error;
    const bool seems_development = !error;
    for (unsigned i = 0; i < 2 * KILN_DD_SYSTEM_COPIES; i++) {
        const bool development = seems_development == (i < KILN_DD_SYSTEM_COPIES);
        error = read_records(asic, kiln_dd_system_lba(development, i % KILN_DD_SYSTEM_COPIES),
                             kiln_dd_system_record_bytes(development), block);
        if (error && error != KILN_DD_UNREADABLE)
            return error;
        KilnDdSystem system;
        if (!error && !kiln_dd_system_read(block, development, &system)) {
            asic->system = system;
            return KILN_DD_OK;
        }
    }
    return KILN_DD_UNKNOWN_FORMAT;
}

static KilnDdError map_disk(KilnDdAsic *asic, uint8_t *block) {
    enum { TYPE_BASE = 0x10 }; // the drive wants the byte as the disk stores it
    KilnDdError error = kiln_dd_asic_command(asic, ASIC_NEEDS_DISK, DD_CLEAR_CHANGED, 0, NULL);
    if (!error)
        error = read_system_data(asic, block);
    if (!error)
        error = kiln_dd_asic_command(asic, ASIC_NEEDS_SAME_DISK, DD_SET_TYPE,
                                     TYPE_BASE + asic->system.type, NULL);
    if (error)
        return error;
    error = KILN_DD_UNREADABLE;
    for (int copy = 0; copy < KILN_DD_ID_COPIES && error == KILN_DD_UNREADABLE; copy++)
        error = read_records(asic, KILN_DD_ID_LBA + copy, KILN_DD_LARGEST_SECTOR, block);
    __builtin_memcpy(&asic->id, block, sizeof asic->id);
    return error;
}

// It is called every frame while a wrong disk is in, so it reads a disk only once.
static KilnDdError identify(void *context, uint8_t *block, unsigned *type) {
    KilnDdAsic *asic = context;
    if (!asic->mapped || kiln_dd_asic_check(asic, ASIC_NEEDS_SAME_DISK)) {
        const KilnDdError error = map_disk(asic, block);
        asic->mapped = !error;
        if (error)
            return error;
    }
    __builtin_memcpy(block, &asic->id, sizeof asic->id);
    *type = asic->system.type;
    return KILN_DD_OK;
}

static KilnDdError reset(void *context) {
    KilnDdAsic *asic = context;
    asic->mapped = false;
    kiln_dd_asic_set_timing(asic);
    const KilnDdError error = kiln_dd_asic_command(asic, ASIC_NEEDS_DRIVE, DD_CLEAR_RESET, 0, NULL);
    return error ? error : kiln_dd_asic_check(asic, ASIC_NEEDS_NO_RESET);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through the transfer
static KilnDdError use_block(KilnDdAsic *asic, int lba, uint8_t *in, const uint8_t *out) {
    AsicTransfer transfer = transfer_for(asic, lba);
    transfer.in = in;
    transfer.out = out;
    const KilnDdError error =
        asic->mapped ? persist(asic, &transfer, TRACK_TRIES) : KILN_DD_DISK_CHANGED;
    asic->mapped &= error != KILN_DD_NO_DISK && error != KILN_DD_EJECTED;
    return error;
}

static KilnDdError read_block(void *context, int lba, uint8_t *block) {
    return use_block(context, lba, block, NULL);
}

static KilnDdError write_block(void *context, int lba, const uint8_t *block) {
    return use_block(context, lba, NULL, block);
}

static KilnDdError seek(void *context, int lba) {
    return use_block(context, lba, NULL, NULL);
}

static KilnDdError set_motor(void *context, KilnDdMotor motor) {
    static const uint8_t commands[] = {[KILN_DD_MOTOR_ON] = DD_SPIN_UP,
                                       [KILN_DD_MOTOR_STANDBY] = DD_STANDBY,
                                       [KILN_DD_MOTOR_OFF] = DD_SLEEP};
    const AsicNeeds needs = motor == KILN_DD_MOTOR_OFF ? ASIC_NEEDS_NO_RESET : ASIC_NEEDS_DISK;
    return kiln_dd_asic_command(context, needs, commands[motor], 0, NULL);
}

static KilnDdError get_clock(void *context, KilnDdTime *time) {
    uint8_t parts[2 * CLOCK_FIELDS];
    // Seconds first, as Nintendo's library does.
    for (uint32_t field = CLOCK_FIELDS; field-- > 0;) {
        uint32_t pair = 0;
        const KilnDdError error =
            kiln_dd_asic_command(context, ASIC_NEEDS_NO_RESET, DD_GET_CLOCK + field, 0, &pair);
        if (error)
            return error;
        parts[2 * field] = kiln_dd_from_bcd(pair >> 8);
        parts[2 * field + 1] = kiln_dd_from_bcd(pair);
    }
    const int year = parts[0] + (parts[0] >= KILN_DD_FIRST_YEAR % 100 ? 1900 : 2000);
    *time = (KilnDdTime){.year = (uint16_t)year,
                         .month = parts[1],
                         .day = parts[2],
                         .hour = parts[3],
                         .minute = parts[4],
                         .second = parts[5]};
    return kiln_dd_time_is_valid(time) ? KILN_DD_OK : KILN_DD_CLOCK_FAILED;
}

static KilnDdError set_clock(void *context, const KilnDdTime *time) {
    const unsigned pairs[CLOCK_FIELDS][2] = {
        {time->year, time->month}, {time->day, time->hour}, {time->minute, time->second}};
    KilnDdError error = KILN_DD_OK;
    for (uint32_t field = 0; field < CLOCK_FIELDS && !error; field++) {
        const uint32_t pair =
            (uint32_t)kiln_dd_to_bcd(pairs[field][0]) << 8 | kiln_dd_to_bcd(pairs[field][1]);
        error =
            kiln_dd_asic_command(context, ASIC_NEEDS_NO_RESET, DD_SET_CLOCK + field, pair, NULL);
    }
    return error;
}

KilnDdDrive kiln_dd_asic_drive(KilnDdAsic *asic, KilnDd *dd) {
    asic->dd = dd;
    return (KilnDdDrive){.context = asic,
                         .reset = reset,
                         .identify = identify,
                         .read = read_block,
                         .write = write_block,
                         .seek = seek,
                         .motor = set_motor,
                         .get_clock = get_clock,
                         .set_clock = set_clock};
}
