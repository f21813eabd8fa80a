#include "runtime/n64dd/asic.h"

#include "runtime/n64dd/pi.h"
#include "runtime/n64dd/registers.h"
#include "runtime/n64dd/thread.h"

enum {
    COMMAND_FRAMES = 20 * 60, // a seek may have to wait for the motor to spin up
    SECTOR_FRAMES = 60,       // many turns of the disk
};

static void take_bus(const KilnDdAsic *asic) {
    kiln_dd_pi_wait();
    if (asic->lock_bus)
        asic->lock_bus(asic->context);
    else
        kiln_dd_lock(asic->dd);
}

static void release_bus(const KilnDdAsic *asic) {
    if (asic->lock_bus)
        asic->unlock_bus(asic->context);
    else
        kiln_dd_unlock(asic->dd);
}

static uint32_t read_word(const KilnDdAsic *asic, uint32_t offset) {
    take_bus(asic);
    const uint32_t word = kiln_dd_pi_read(offset);
    release_bus(asic);
    return word;
}

static uint32_t get(const KilnDdAsic *asic, uint32_t offset) {
    return read_word(asic, offset) >> 16;
}

static void put(const KilnDdAsic *asic, uint32_t offset, uint32_t value) {
    take_bus(asic);
    kiln_dd_pi_write(offset, value << 16);
    release_bus(asic);
}

static void copy_in(const KilnDdAsic *asic, uint32_t offset, void *memory, uint32_t size) {
    take_bus(asic);
    kiln_dd_pi_copy_in(offset, memory, size);
    release_bus(asic);
}

static void copy_out(const KilnDdAsic *asic, uint32_t offset, const void *memory, uint32_t size) {
    take_bus(asic);
    kiln_dd_pi_copy_out(offset, memory, size);
    release_bus(asic);
}

void kiln_dd_asic_set_timing(const KilnDdAsic *asic) {
    take_bus(asic);
    kiln_dd_pi_set_timing();
    release_bus(asic);
}

// Reading the status may acknowledge a transfer interrupt, so each reading is kept and used.
static KilnDdError read_status(const KilnDdAsic *asic, AsicNeeds needs, uint32_t *status) {
    const uint32_t word = read_word(asic, DD_STATUS);
    *status = word >> 16;
    if (word & 0xFFFF) // an empty bus echoes the address
        return KILN_DD_NO_DRIVE;
    if (needs >= ASIC_NEEDS_NO_RESET && *status & DD_STATUS_WAS_RESET)
        return KILN_DD_DRIVE_RESET;
    if (needs >= ASIC_NEEDS_DISK && !(*status & DD_STATUS_DISK_IN))
        return KILN_DD_NO_DISK;
    if (needs >= ASIC_NEEDS_SAME_DISK && *status & DD_STATUS_DISK_CHANGED)
        return KILN_DD_DISK_CHANGED;
    return KILN_DD_OK;
}

KilnDdError kiln_dd_asic_check(const KilnDdAsic *asic, AsicNeeds needs) {
    uint32_t status;
    return read_status(asic, needs, &status);
}

// In a transfer the status is read only once the interrupt line has risen, or the time is up. The
// SummerCart64 takes any reading after a write's last sector for the end of the transfer, and then
// never interrupts (its sw/controller/src/dd.c, dd_process).
static KilnDdError await_interrupt(const KilnDdAsic *asic, AsicNeeds needs, uint32_t interrupt,
                                   uint32_t *status) {
    const bool is_command = interrupt == DD_STATUS_COMMAND_INTERRUPT;
    for (const uint32_t start = asic->dd->frames;; kiln_dd_sleep(asic->dd, true)) {
        const bool late = asic->dd->frames - start > (is_command ? COMMAND_FRAMES : SECTOR_FRAMES);
        if (!is_command && !late && !kiln_dd_pi_is_interrupting())
            continue;
        const KilnDdError error = read_status(asic, needs, status);
        if (error || *status & interrupt)
            return error == KILN_DD_NO_DISK ? KILN_DD_EJECTED : error;
        if (late)
            return is_command ? KILN_DD_COMMAND_PHASE : KILN_DD_DATA_PHASE;
    }
}

static KilnDdError await_idle(const KilnDdAsic *asic, AsicNeeds needs) {
    for (const uint32_t start = asic->dd->frames;; kiln_dd_sleep(asic->dd, false)) {
        uint32_t status;
        const KilnDdError error = read_status(asic, needs, &status);
        if (error || !(status & DD_STATUS_BUSY))
            return error;
        if (asic->dd->frames - start > COMMAND_FRAMES)
            return KILN_DD_COMMAND_PHASE;
    }
}

static KilnDdError exchange(const KilnDdAsic *asic, AsicNeeds needs, uint32_t command,
                            uint32_t argument, uint32_t *status) {
    KilnDdError error = await_idle(asic, needs);
    if (error)
        return error;
    // A command that an ejection cut short may have raised its interrupt since.
    put(asic, DD_TRANSFER, DD_TRANSFER_ACKNOWLEDGE_COMMAND);
    put(asic, DD_DATA, argument);
    put(asic, DD_COMMAND, command);
    error = await_interrupt(asic, needs, DD_STATUS_COMMAND_INTERRUPT, status);
    put(asic, DD_TRANSFER, DD_TRANSFER_ACKNOWLEDGE_COMMAND);
    return error;
}

static KilnDdError ask_why(const KilnDdAsic *asic) {
    static const struct {
        uint8_t bit, error;
    } causes[] = {
        {DD_DETAIL_SELF_TEST, KILN_DD_SELF_TEST_FAILED},
        {DD_DETAIL_NO_REFERENCE, KILN_DD_NO_REFERENCE},
        {DD_DETAIL_NOT_READY, KILN_DD_NOT_READY},
        {DD_DETAIL_SEEK, KILN_DD_SEEK_FAILED},
        {DD_DETAIL_FORMAT, KILN_DD_UNKNOWN_FORMAT},
    };
    uint32_t status;
    const KilnDdError error = exchange(asic, ASIC_NEEDS_NO_RESET, DD_ERROR_DETAIL, 0, &status);
    if (error)
        return error;
    const uint32_t detail = get(asic, DD_DATA);
    for (size_t i = 0; i < KILN_COUNT(causes); i++)
        if (detail & causes[i].bit)
            return (KilnDdError)causes[i].error;
    return KILN_DD_COMMAND_PHASE;
}

KilnDdError kiln_dd_asic_command(const KilnDdAsic *asic, AsicNeeds needs, uint32_t command,
                                 uint32_t argument, uint32_t *result) {
    uint32_t status;
    const KilnDdError error = exchange(asic, needs, command, argument, &status);
    if (error)
        return error;
    if (command == DD_SEEK_TO_WRITE && status & DD_STATUS_WRITE_PROTECTED)
        return KILN_DD_WRITE_PROTECTED;
    if (status & DD_STATUS_COMMAND_ERROR)
        return ask_why(asic);
    if (result)
        *result = get(asic, DD_DATA);
    return KILN_DD_OK;
}

static KilnDdError seek(const KilnDdAsic *asic, KilnDdPlace place, bool to_write) {
    const uint32_t track = place.head * DD_TRACK_HEAD | place.cylinder;
    KilnDdError error = kiln_dd_asic_command(
        asic, ASIC_NEEDS_SAME_DISK, to_write ? DD_SEEK_TO_WRITE : DD_SEEK_TO_READ, track, NULL);
    for (int tries = 0; !error; tries++) {
        if ((get(asic, DD_TRACK) & (DD_TRACK_LOCKED | (2 * DD_TRACK_HEAD - 1))) ==
            (DD_TRACK_LOCKED | track))
            break;
        error = tries ? KILN_DD_TRACKING_LOST
                      : kiln_dd_asic_command(asic, ASIC_NEEDS_SAME_DISK, DD_RETRY_LOCK, 0, NULL);
    }
    return error;
}

static void set_sector_size(KilnDdAsic *asic, const uint32_t *program, uint32_t sector_bytes) {
    enum { AT_SECTOR_BYTES = 0x12, OVERHEAD_BYTES = 7 };
    if (program) {
        for (unsigned i = 0; i < KILN_DD_SEQUENCER_WORDS; i++)
            kiln_put_be32(asic->scratch + 4 * i, program[i]);
        asic->scratch[AT_SECTOR_BYTES] = (uint8_t)(sector_bytes - 1);
        put(asic, DD_SEQUENCER, 0);
        copy_out(asic, DD_SEQUENCER_RAM, asic->scratch, 4 * KILN_DD_SEQUENCER_WORDS);
    }
    put(asic, DD_SECTOR_SHAPE,
        (DD_SECTORS_PER_HALF_TRACK - 1) << 8 | (sector_bytes + OVERHEAD_BYTES - 1));
    put(asic, DD_SECTOR_BYTES, sector_bytes - 1);
    if (program)
        put(asic, DD_SEQUENCER, DD_SEQUENCER_ENABLE);
}

// Also withdraws the transfer interrupt.
static void stop_transfer(const KilnDdAsic *asic) {
    put(asic, DD_TRANSFER, DD_TRANSFER_RESET);
    put(asic, DD_TRANSFER, 0);
}

// Waits for the next interrupt of a transfer, which must report no fault.
static KilnDdError await_step(const KilnDdAsic *asic, KilnDdError fault, uint32_t *status) {
    const KilnDdError error =
        await_interrupt(asic, ASIC_NEEDS_SAME_DISK, DD_STATUS_TRANSFER_INTERRUPT, status);
    if (error)
        return error;
    const uint32_t state = get(asic, DD_TRANSFER);
    const bool faulty = *status & DD_STATUS_TRANSFER_ERROR ||
                        state & (DD_TRANSFER_ERROR | DD_TRANSFER_SEQUENCER_FAULT) ||
                        (state & DD_TRANSFER_BAD_SECTOR) == DD_TRANSFER_BAD_SECTOR;
    return faulty ? fault : KILN_DD_OK;
}

static KilnDdError move_sectors(KilnDdAsic *asic, const AsicTransfer *transfer) {
    const KilnDdError fault = transfer->in ? KILN_DD_UNREADABLE : KILN_DD_WRITE_FAULT;
    const uint32_t size = transfer->sector_bytes;
    uint32_t status;
    for (uint32_t at = 0; at < KILN_DD_SECTORS * size; at += size) {
        const KilnDdError error = await_step(asic, fault, &status);
        if (error || !(status & DD_STATUS_SECTOR_WANTED))
            return error ? error : fault;
        if (transfer->in)
            copy_in(asic, DD_SECTOR_BUFFER, transfer->in + at, size);
        else
            copy_out(asic, DD_SECTOR_BUFFER, transfer->out + at, size);
    }
    // A write ends at the next interrupt. A read ends with its parity, which some emulators
    // announce only after an interrupt for each of its sectors.
    for (unsigned step = 0; step <= DD_PARITY_SECTORS; step++) {
        const KilnDdError error = await_step(asic, fault, &status);
        if (error || transfer->out)
            return error;
        if (status & DD_STATUS_PARITY_READY) {
            copy_in(asic, DD_PARITY_BUFFER, asic->scratch, DD_PARITY_SECTORS * size);
            return KILN_DD_OK;
        }
    }
    return KILN_DD_DATA_PHASE;
}

KilnDdError kiln_dd_asic_transfer(KilnDdAsic *asic, const AsicTransfer *transfer) {
    KilnDdError error = seek(asic, transfer->place, transfer->out);
    if (error || (!transfer->in && !transfer->out))
        return error;
    set_sector_size(asic, transfer->in ? asic->read_program : asic->write_program,
                    transfer->sector_bytes);
    stop_transfer(asic);
    put(asic, DD_TRANSFER,
        DD_TRANSFER_START | (transfer->in ? DD_TRANSFER_READ : 0) |
            transfer->place.block * DD_SECTORS_PER_HALF_TRACK);
    error = move_sectors(asic, transfer);
    stop_transfer(asic);
    return error;
}
