#include "tests/unit/n64dd_model.h"

#include <string.h>

#include "runtime/n64dd/pi.h"
#include "runtime/n64dd/registers.h"
#include "tests/support/unit.h"

enum { SPARE_TRACK = INT16_MAX };

Model model;

ModelDisk *model_disk_new(Job *job, const DdDisk *source) {
    ModelDisk *disk = ARENA_NEW(job->arena, ModelDisk, 1);
    disk->job = job;
    disk->source = source;
    for (unsigned i = 0; i < 4 * MODEL_CYLINDERS; i++)
        disk->lbas[i % 2][i / 4][i / 2 % 2] = SPARE_TRACK;
    for (int lba = KILN_DD_FIRST_LBA; lba < KILN_DD_END_LBA; lba++) {
        const KilnDdPlace place = kiln_dd_place(source->system.type, &source->system.defects, lba);
        disk->lbas[place.head][place.cylinder][place.block] = (int16_t)lba;
    }
    return disk;
}

uint8_t *model_block(ModelDisk *disk, int lba) {
    uint8_t **block = &disk->blocks[lba - KILN_DD_FIRST_LBA];
    if (!*block) {
        *block = ARENA_NEW(disk->job->arena, uint8_t, dd_block_bytes(disk->source, lba));
        assert_true(dd_read_block(disk->job, disk->source, lba, *block));
    }
    return *block;
}

void model_disk_restore(ModelDisk *disk) {
    for (int lba = KILN_DD_FIRST_LBA; lba < KILN_DD_END_LBA; lba++)
        if (disk->blocks[lba - KILN_DD_FIRST_LBA])
            assert_true(dd_read_block(disk->job, disk->source, lba, model_block(disk, lba)));
}

void model_power_on(ModelDisk *disk) {
    model =
        (Model){.clock = {0x9912, 0x1109, 0x3000}, .status = DD_STATUS_WAS_RESET, .powered = true};
    model_insert(disk);
}

void model_insert(ModelDisk *disk) {
    model.disk = disk;
    model.running = false;
    model.status &= ~(uint32_t)DD_STATUS_DISK_IN;
    model.status |= DD_STATUS_DISK_CHANGED | (disk ? DD_STATUS_DISK_IN : 0);
}

static void run_command(bool glitch) {
    const uint32_t command = model.last_command;
    const bool seeks = command == DD_SEEK_TO_READ || command == DD_SEEK_TO_WRITE;
    model.has_command = false;
    model.status &= ~(uint32_t)DD_STATUS_COMMAND_ERROR;
    model.status |= DD_STATUS_COMMAND_INTERRUPT;
    if (seeks && (glitch || model.seek_detail)) {
        model.status |= DD_STATUS_COMMAND_ERROR;
    } else if (seeks) {
        model.track = model.data | (model.never_locks ? 0 : DD_TRACK_LOCKED);
        model.seeked_to_write = command == DD_SEEK_TO_WRITE;
    } else if (command == DD_ERROR_DETAIL) {
        model.data = model.seek_detail ? model.seek_detail : DD_DETAIL_SEEK;
    } else if (command == DD_CLEAR_RESET) {
        model.status &= ~(uint32_t)(DD_STATUS_WAS_RESET | DD_STATUS_DISK_CHANGED);
    } else if (command == DD_CLEAR_CHANGED) {
        model.status &= ~(uint32_t)DD_STATUS_DISK_CHANGED;
    } else if (command == DD_SET_TYPE && model.disk) {
        assert_int_equal(model.data, 0x10 + model.disk->source->system.type);
    } else if (command - DD_SET_CLOCK < 3) {
        model.clock[command - DD_SET_CLOCK] = (uint16_t)model.data;
    } else if (command - DD_GET_CLOCK < 3) {
        model.data = model.clock[command - DD_GET_CLOCK];
    }
    model.recalibrations += command == DD_RECALIBRATE;
}

static bool can_transfer(void) {
    const KilnDdSystem *system = &model.disk->source->system;
    const bool short_sectors = system->development && model.lba < KILN_DD_UNREADABLE_LBA;
    const uint32_t sector_bytes =
        short_sectors ? kiln_dd_system_record_bytes(true)
                      : dd_block_bytes(model.disk->source, model.lba) / KILN_DD_SECTORS;
    if (!model.reading)
        return !model.never_writes && model.sector_bytes == sector_bytes;
    return model.sector_bytes == sector_bytes && (!model.bad_lba || model.lba != model.bad_lba) &&
           (model.lba != KILN_DD_UNREADABLE_LBA || system->development);
}

static void move_sector(bool glitch) {
    uint8_t *block = model_block(model.disk, model.lba);
    const uint32_t size = model.sector_bytes;
    model.status |= DD_STATUS_TRANSFER_INTERRUPT;
    if (glitch || !can_transfer()) {
        model.transfer_state = DD_TRANSFER_SEQUENCER_FAULT;
        model.running = false;
        return;
    }
    if (!model.reading && model.sector) {
        memcpy(block + (model.sector - 1) * size, model.buffer, size);
        model.powered = ++model.sectors_written != model.cut_after_sectors;
        model.bad_lba = model.lba == model.bad_lba ? 0 : model.bad_lba;
    }
    model.running = model.sector < KILN_DD_SECTORS;
    model.awaits_dma = model.running;
    if (model.running && model.reading)
        memcpy(model.buffer, block + model.sector * size, size);
    if (model.running)
        model.status |= DD_STATUS_SECTOR_WANTED;
    else if (model.reading)
        model.status |= DD_STATUS_PARITY_READY;
    model.sector++;
}

static bool is_writing_card(void) {
    return model.running && !model.reading && !model.awaits_dma &&
           model.sector == KILN_DD_SECTORS && model.frames_writing_card < model.card_frames;
}

bool model_advance(void) {
    if (is_writing_card()) {
        model.frames_writing_card++;
        return false;
    }
    if (!model.powered || (!model.has_command && (!model.running || model.awaits_dma)))
        return false;
    const Fault fault = model.steps++ == model.fault_step ? model.fault : FAULT_NONE;
    if (fault == FAULT_EJECT || fault == FAULT_SWAP)
        model_insert(fault == FAULT_SWAP ? model.other_disk : NULL);
    model.status |= fault == FAULT_RESET ? DD_STATUS_WAS_RESET : 0;
    model.unplugged |= fault == FAULT_UNPLUG;
    model.powered = fault != FAULT_POWER_CUT;
    if (fault != FAULT_NONE && fault != FAULT_GLITCH)
        model.has_command = model.running = false;
    else if (model.has_command)
        run_command(fault == FAULT_GLITCH);
    else
        move_sector(fault == FAULT_GLITCH);
    return kiln_dd_pi_is_interrupting();
}

static void control_transfer(uint32_t value) {
    if (value & DD_TRANSFER_ACKNOWLEDGE_COMMAND)
        model.status &= ~(uint32_t)DD_STATUS_COMMAND_INTERRUPT;
    if (value & DD_TRANSFER_RESET) {
        model.status &= ~(uint32_t)(DD_STATUS_SECTOR_WANTED | DD_STATUS_PARITY_READY |
                                    DD_STATUS_TRANSFER_INTERRUPT);
        model.running = model.awaits_dma = false;
        model.transfer_state = model.sector = model.frames_writing_card = 0;
    }
    if (!(value & DD_TRANSFER_START))
        return;
    model.reading = value & DD_TRANSFER_READ;
    model.running = true;
    model.transfers++;
    model.lba = model.disk->lbas[model.track / DD_TRACK_HEAD % 2][model.track % DD_TRACK_HEAD]
                                [(value & 0xFF) / DD_SECTORS_PER_HALF_TRACK];
    assert_int_not_equal(model.lba, SPARE_TRACK);
    assert_int_not_equal(model.reading, model.seeked_to_write);
    assert_true(model.reading || model.lba >= dd_ram_lba(model.disk->source));
}

void kiln_dd_pi_wait(void) {
    assert_false(model.bus_locked);
}

bool kiln_dd_pi_is_interrupting(void) {
    return model.status & (DD_STATUS_COMMAND_INTERRUPT | DD_STATUS_TRANSFER_INTERRUPT);
}

void kiln_dd_pi_set_timing(void) {
    assert_true(model.bus_locked);
}

uint32_t kiln_dd_pi_read(uint32_t offset) {
    assert_true(model.bus_locked);
    if (model.unplugged)
        return offset << 16 | offset;
    if (offset == DD_DATA)
        return model.data << 16;
    if (offset == DD_TRACK)
        return model.track << 16;
    if (offset != DD_STATUS)
        return model.transfer_state << 16;
    const uint32_t status = model.status;
    // As on the real drive, a transfer interrupt is seen only once.
    model.status &= ~(uint32_t)DD_STATUS_TRANSFER_INTERRUPT;
    if (is_writing_card())
        model.running = false;
    return status << 16;
}

void kiln_dd_pi_write(uint32_t offset, uint32_t value) {
    assert_true(model.bus_locked);
    value >>= 16;
    if (offset == DD_DATA) {
        model.data = value;
    } else if (offset == DD_COMMAND) {
        model.last_command = value;
        model.has_command = true;
    } else if (offset == DD_SECTOR_BYTES) {
        model.sector_bytes = value + 1;
    } else if (offset == DD_TRANSFER) {
        control_transfer(value);
    }
}

static void note_dma(uint32_t offset, const void *memory, uint32_t size) {
    assert_true(model.bus_locked);
    assert_int_equal((uintptr_t)memory % 8, 0);
    model.longest_dma = KILN_MAX(model.longest_dma, size);
    if (offset == DD_SECTOR_BUFFER) {
        assert_true(model.awaits_dma);
        assert_int_equal(size, model.sector_bytes);
        model.awaits_dma = false;
        model.status &= ~(uint32_t)DD_STATUS_SECTOR_WANTED;
    }
}

void kiln_dd_pi_copy_in(uint32_t offset, void *memory, uint32_t size) {
    note_dma(offset, memory, size);
    if (offset == DD_SECTOR_BUFFER)
        memcpy(memory, model.buffer, size);
    else
        memset(memory, 0, size);
}

void kiln_dd_pi_copy_out(uint32_t offset, const void *memory, uint32_t size) {
    note_dma(offset, memory, size);
    memcpy(offset == DD_SEQUENCER_RAM ? model.program : model.buffer, memory, size);
}
