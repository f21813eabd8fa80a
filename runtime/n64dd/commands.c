// What each command does. Every block passes through the thread's own buffer, so the game's
// buffers need no alignment, no spare room and no care of the cache.
#include "formats/crc32.h"
#include "runtime/n64dd/thread.h"

// Blocks of the RAM area that end in a checksum, in one copy or two.
typedef struct {
    unsigned copies;
    int starts[3]; // of each copy, and after the last, its end
    KilnDdChecksum checksum;
    uint32_t readable, writable; // bytes
} Slot;

static uint32_t block_bytes(const KilnDd *dd, int lba) {
    return kiln_dd_block_bytes(dd->type, lba);
}

static void show_progress(KilnDd *dd, int lba, uint32_t done, uint32_t total) {
    kiln_dd_lock(dd);
    dd->status.lba = lba;
    dd->status.done = done;
    dd->status.total = total;
    kiln_dd_unlock(dd);
}

static KilnDdError read_block(KilnDd *dd, int lba, uint32_t done, uint32_t total) {
    show_progress(dd, lba, done, total);
    return dd->current->cancelled ? KILN_DD_CANCELLED
                                  : dd->config.drive.read(dd->config.drive.context, lba, dd->block);
}

// The bytes must lie in the ROM area. `crc` may be NULL.
static KilnDdError read_rom(KilnDd *dd, int lba, uint32_t offset, uint32_t size, uint8_t *buffer,
                            uint32_t *crc) {
    for (; size && offset >= block_bytes(dd, lba); lba++)
        offset -= block_bytes(dd, lba);
    for (uint32_t done = 0; done < size; lba++, offset = 0) {
        const KilnDdError error = read_block(dd, lba, done, size);
        if (error)
            return error;
        const KilnBytes piece = {dd->block + offset,
                                 KILN_MIN(block_bytes(dd, lba) - offset, size - done)};
        __builtin_memcpy(buffer + done, piece.data, piece.size);
        if (crc)
            *crc = kiln_crc32(*crc, piece);
        done += (uint32_t)piece.size;
    }
    return KILN_DD_OK;
}

static KilnDdError read_directory(KilnDd *dd) {
    const int lba = kiln_dd_id_directory(&dd->id);
    if (kiln_dd_directory(dd))
        return KILN_DD_OK;
    if (lba < 0 || lba >= kiln_dd_ram_lba(dd->type))
        return KILN_DD_NOT_FOUND;
    uint32_t size;
    KilnDdError error = read_block(dd, lba, 0, 0);
    if (error)
        return error;
    const KilnBytes first = {dd->block, block_bytes(dd, lba)};
    if (kiln_dd_directory_size(first, dd->type, lba, &size) != KILN_OK)
        return KILN_DD_BAD_CHECKSUM;
    if (size > dd->config.directory_capacity)
        return KILN_DD_TOO_LARGE;
    uint8_t *bytes = dd->config.directory;
    const uint32_t in_first = KILN_MIN(size, (uint32_t)first.size);
    __builtin_memcpy(bytes, first.data, in_first);
    error = read_rom(dd, lba, in_first, size - in_first, bytes + in_first, NULL);
    if (error)
        return error;
    KilnDdDirectory directory;
    const KilnStatus status =
        kiln_dd_directory_view((KilnBytes){bytes, size}, dd->type, &directory);
    if (status != KILN_OK)
        return status == KILN_NEWER_VERSION ? KILN_DD_NEWER_DISK : KILN_DD_BAD_CHECKSUM;
    kiln_dd_lock(dd);
    dd->directory = directory;
    kiln_dd_unlock(dd);
    return KILN_DD_OK;
}

static KilnDdError look_up(KilnDd *dd, const char *name, KilnDdEntry *entry) {
    const KilnDdError error = name ? read_directory(dd) : KILN_DD_BAD_COMMAND;
    if (error)
        return error;
    return kiln_dd_directory_find(&dd->directory, name, entry) ? KILN_DD_OK : KILN_DD_NOT_FOUND;
}

// The command's file, or else all of the ROM area from its LBA on.
static KilnDdError locate(KilnDd *dd, const KilnDdCommand *command, KilnDdEntry *entry) {
    if (command->name)
        return look_up(dd, command->name, entry);
    if (command->lba < 0 || command->lba >= KILN_DD_END_LBA)
        return KILN_DD_BAD_LBA;
    *entry = (KilnDdEntry){
        .lba = command->lba,
        .size = kiln_dd_bytes_between(dd->type, command->lba, kiln_dd_ram_lba(dd->type))};
    return KILN_DD_OK;
}

static KilnDdError deliver(KilnDd *dd, KilnDdCommand *command, int lba, uint32_t offset,
                           uint32_t size, uint32_t *crc) {
    if (size > command->capacity)
        return KILN_DD_TOO_LARGE;
    const KilnDdError error = read_rom(dd, lba, offset, size, command->buffer, crc);
    command->received = error ? 0 : size;
    return error;
}

static KilnDdError read_file(KilnDd *dd, KilnDdCommand *command) {
    KilnDdEntry file;
    KilnDdError error = look_up(dd, command->name, &file);
    if (error || file.copies)
        return error ? error : KILN_DD_NOT_FOUND;
    uint32_t crc = 0;
    error = deliver(dd, command, file.lba, 0, file.size, &crc);
    return error || crc == file.crc ? error : KILN_DD_BAD_CHECKSUM;
}

static KilnDdError read_bytes(KilnDd *dd, KilnDdCommand *command) {
    KilnDdEntry file;
    const KilnDdError error = locate(dd, command, &file);
    if (error || file.copies)
        return error ? error : KILN_DD_UNVERIFIABLE;
    if (command->offset > file.size || command->size > file.size - command->offset)
        return command->name ? KILN_DD_TOO_LARGE : KILN_DD_UNVERIFIABLE;
    return deliver(dd, command, file.lba, command->offset, command->size, NULL);
}

static KilnDdSlotPass new_pass(const KilnDd *dd, const Slot *slot, unsigned copy) {
    return (KilnDdSlotPass){
        .checksum = slot->checksum,
        .size = kiln_dd_bytes_between(dd->type, slot->starts[copy], slot->starts[copy + 1]),
        .crc32 = kiln_crc32};
}

// Reads a copy, into `buffer` unless that is NULL. An unreadable block only leaves it not intact.
static KilnDdError read_copy(KilnDd *dd, const Slot *slot, unsigned copy, KilnDdSlotPass *pass,
                             uint8_t *buffer) {
    *pass = new_pass(dd, slot, copy);
    for (int lba = slot->starts[copy]; lba < slot->starts[copy + 1]; lba++) {
        const KilnDdError error = read_block(dd, lba, pass->offset, pass->size);
        if (error)
            return error == KILN_DD_UNREADABLE ? KILN_DD_OK : error;
        const KilnBytes block = {dd->block, block_bytes(dd, lba)};
        if (buffer && pass->offset < slot->readable)
            __builtin_memcpy(buffer + pass->offset, block.data,
                             KILN_MIN(block.size, slot->readable - pass->offset));
        kiln_dd_slot_read(pass, block);
    }
    return KILN_DD_OK;
}

static KilnDdError write_copy(KilnDd *dd, const Slot *slot, unsigned copy, uint32_t generation) {
    KilnDdSlotPass pass = new_pass(dd, slot, copy);
    pass.generation = generation;
    KilnDdError error = KILN_DD_OK;
    for (int lba = slot->starts[copy]; lba < slot->starts[copy + 1] && !error; lba++) {
        show_progress(dd, lba, pass.offset, pass.size);
        kiln_dd_slot_write(&pass, dd->current->data, dd->block, block_bytes(dd, lba));
        error = dd->config.drive.write(dd->config.drive.context, lba, dd->block);
    }
    return error;
}

// Every copy is written, so that one which reads again some day cannot pass for the newest.
static KilnDdError write_afresh(KilnDd *dd, const Slot *slot) {
    KilnDdError error = KILN_DD_OK;
    for (unsigned copy = 0; copy < slot->copies && !error; copy++)
        error = write_copy(dd, slot, copy, 0);
    return error;
}

// The newest intact copy is never touched, so a power cut leaves it, or else the finished new one.
static KilnDdError save(KilnDd *dd, const Slot *slot) {
    if (dd->current->data.size > slot->writable)
        return KILN_DD_TOO_LARGE;
    if (slot->copies == 1)
        return write_afresh(dd, slot);
    KilnDdSlotPass copies[2];
    for (unsigned copy = 0; copy < 2; copy++) {
        const KilnDdError error = read_copy(dd, slot, copy, &copies[copy], NULL);
        if (error)
            return error;
    }
    const int newest = kiln_dd_slot_newest(copies, 2);
    return newest < 0 ? write_afresh(dd, slot)
                      : write_copy(dd, slot, !newest, copies[newest].generation + 1);
}

static KilnDdError load(KilnDd *dd, KilnDdCommand *command, const Slot *slot) {
    if (slot->readable > command->capacity || command->data.size > slot->writable)
        return KILN_DD_TOO_LARGE;
    KilnDdError error = dd->consent ? write_afresh(dd, slot) : KILN_DD_OK;
    if (!error && dd->consent) {
        command->rewritten = true;
        dd->consent = false;
    }
    KilnDdSlotPass copies[2] = {0};
    for (unsigned copy = 0; copy < slot->copies && !error; copy++)
        error = read_copy(dd, slot, copy, &copies[copy], copy ? NULL : command->buffer);
    // The buffer holds the first copy. The second may be newer, and may fail when it is read again.
    for (int held = 0, newest; !error; held = newest) {
        newest = kiln_dd_slot_newest(copies, slot->copies);
        if (newest < 0)
            return copies[0].offset < copies[0].size ? KILN_DD_UNREADABLE : KILN_DD_BAD_CHECKSUM;
        if (newest == held) {
            command->damaged_copies = slot->copies > 1 && !copies[!newest].intact;
            command->received = slot->readable;
            break;
        }
        error = read_copy(dd, slot, (unsigned)newest, &copies[newest], command->buffer);
    }
    return error;
}

static KilnDdError use_named_slot(KilnDd *dd, KilnDdCommand *command) {
    KilnDdEntry entry;
    const KilnDdError error = look_up(dd, command->name, &entry);
    if (error)
        return error;
    if (!entry.copies)
        return command->action == KILN_DD_SAVE ? KILN_DD_WRITE_PROTECTED : KILN_DD_NOT_FOUND;
    Slot slot = {.copies = entry.copies,
                 .starts = {0},
                 .checksum = entry.checksum,
                 .readable = entry.size,
                 .writable = entry.size};
    for (unsigned copy = 0; copy <= entry.copies; copy++)
        slot.starts[copy] = kiln_dd_copy_lba(&entry, dd->type, copy);
    return command->action == KILN_DD_SAVE ? save(dd, &slot) : load(dd, command, &slot);
}

// Blocks of the RAM area are treated as a slot with one copy.
static KilnDdError use_blocks(KilnDd *dd, KilnDdCommand *command) {
    const int lba = command->lba;
    const int ram_lba = kiln_dd_ram_lba(dd->type);
    const bool writes = command->action == KILN_DD_WRITE_BLOCKS;
    if (lba < 0 || command->blocks < 0 || command->blocks > KILN_DD_END_LBA - lba)
        return KILN_DD_BAD_LBA;
    if (command->checksum > KILN_DD_UNCHECKED)
        return KILN_DD_BAD_COMMAND;
    if (writes && lba < ram_lba)
        return KILN_DD_WRITE_PROTECTED;
    if (!command->blocks)
        return command->data.size ? KILN_DD_TOO_LARGE : KILN_DD_OK;
    const int end = lba + command->blocks;
    const uint32_t size = kiln_dd_bytes_between(dd->type, lba, end);
    if (lba < ram_lba)
        return end > ram_lba ? KILN_DD_UNVERIFIABLE : deliver(dd, command, lba, 0, size, NULL);
    const uint32_t trailer = command->checksum == KILN_DD_UNCHECKED ? 0 : kiln_dd_trailer_bytes(1);
    const Slot slot = {.copies = 1,
                       .starts = {lba, end},
                       .checksum = command->checksum,
                       .readable = size,
                       .writable = size - trailer};
    return writes ? save(dd, &slot) : load(dd, command, &slot);
}

static KilnDdError seek(KilnDd *dd, const KilnDdCommand *command) {
    KilnDdEntry place;
    const KilnDdError error = locate(dd, command, &place);
    return error ? error
                 : dd->config.drive.seek(dd->config.drive.context,
                                         KILN_MIN(place.lba, KILN_DD_END_LBA - 1));
}

KilnDdError kiln_dd_execute(KilnDd *dd, KilnDdCommand *command) {
    const KilnDdDrive *drive = &dd->config.drive;
    switch (command->action) {
    case KILN_DD_READ_ID:
        command->id = dd->id;
        return KILN_DD_OK;
    case KILN_DD_READ_DIRECTORY:
        return read_directory(dd);
    case KILN_DD_READ_FILE:
        return read_file(dd, command);
    case KILN_DD_READ_BYTES:
        return read_bytes(dd, command);
    case KILN_DD_READ_BLOCKS:
    case KILN_DD_WRITE_BLOCKS:
        return use_blocks(dd, command);
    case KILN_DD_LOAD:
    case KILN_DD_SAVE:
        return use_named_slot(dd, command);
    case KILN_DD_SEEK:
        return seek(dd, command);
    case KILN_DD_MOTOR:
        return command->motor <= KILN_DD_MOTOR_OFF ? drive->motor(drive->context, command->motor)
                                                   : KILN_DD_BAD_COMMAND;
    case KILN_DD_GET_CLOCK:
        return drive->get_clock(drive->context, &command->time);
    case KILN_DD_SET_CLOCK:
        return kiln_dd_time_is_valid(&command->time)
                   ? drive->set_clock(drive->context, &command->time)
                   : KILN_DD_BAD_TIME;
    }
    return KILN_DD_BAD_COMMAND;
}
