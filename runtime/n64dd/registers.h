// The drive's registers, as offsets on the PI bus. Only the high half of each word is used.
// LuigiBlood's 64DD wiki (github.com/LuigiBlood/64dd) and mupen64plus's dd_controller.c give them.
#ifndef KILN_N64DD_REGISTERS_H
#define KILN_N64DD_REGISTERS_H

enum {
    DD_PARITY_BUFFER = 0x000,
    DD_SECTOR_BUFFER = 0x400,
    DD_DATA = 0x500,
    DD_COMMAND = 0x508, // written
    DD_STATUS = 0x508,  // read
    DD_TRACK = 0x50C,
    DD_TRANSFER = 0x510,
    DD_SEQUENCER = 0x518,
    DD_SECTOR_BYTES = 0x528,
    DD_SECTOR_SHAPE = 0x530,
    DD_SEQUENCER_RAM = 0x580,
};

// The values below are all for that high half.
enum {
    DD_SEEK_TO_READ = 0x01,
    DD_SEEK_TO_WRITE = 0x02,
    DD_RECALIBRATE = 0x03,
    DD_SLEEP = 0x04,
    DD_SPIN_UP = 0x05,
    DD_CLEAR_CHANGED = 0x08,
    DD_CLEAR_RESET = 0x09,
    DD_SET_TYPE = 0x0B,
    DD_ERROR_DETAIL = 0x0C,
    DD_STANDBY = 0x0D,
    DD_RETRY_LOCK = 0x0E,
    DD_SET_CLOCK = 0x0F, // three commands: year and month, day and hour, minute and second
    DD_GET_CLOCK = 0x12, // the same
};

enum {
    DD_STATUS_SECTOR_WANTED = 1 << 14,
    DD_STATUS_PARITY_READY = 1 << 12,
    DD_STATUS_TRANSFER_ERROR = 1 << 11,
    DD_STATUS_TRANSFER_INTERRUPT = 1 << 10,
    DD_STATUS_COMMAND_INTERRUPT = 1 << 9,
    DD_STATUS_DISK_IN = 1 << 8,
    DD_STATUS_BUSY = 1 << 7,
    DD_STATUS_WAS_RESET = 1 << 6,
    DD_STATUS_WRITE_PROTECTED = 1 << 2,
    DD_STATUS_COMMAND_ERROR = 1 << 1,
    DD_STATUS_DISK_CHANGED = 1 << 0,
};

// The answer to DD_ERROR_DETAIL.
enum {
    DD_DETAIL_SELF_TEST = 1 << 0,
    DD_DETAIL_NO_REFERENCE = 1 << 1,
    DD_DETAIL_NOT_READY = 1 << 2,
    DD_DETAIL_SEEK = 1 << 3,
    DD_DETAIL_FORMAT = 1 << 5,
};

enum {
    DD_TRACK_HEAD = 1 << 12,
    DD_TRACK_LOCKED = 3 << 13,
    DD_SEQUENCER_ENABLE = 1 << 14,

    // Written to DD_TRANSFER, whose low byte is the first sector.
    DD_TRANSFER_START = 1 << 15,
    DD_TRANSFER_READ = 1 << 14,
    DD_TRANSFER_RESET = 1 << 12,
    DD_TRANSFER_ACKNOWLEDGE_COMMAND = 1 << 8,

    // Read from it.
    DD_TRANSFER_ERROR = 1 << 10,
    DD_TRANSFER_SEQUENCER_FAULT = 1 << 9,
    DD_TRANSFER_BAD_SECTOR = 3 << 5, // both bits: more than the first-level code can correct

    DD_PARITY_SECTORS = 4,
    DD_SECTORS_PER_HALF_TRACK = 90, // data, parity and a gap
};

#endif
