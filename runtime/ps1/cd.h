// The CD drive's registers and commands, and the jobs that it can be given.
#ifndef KILN_RUNTIME_PS1_CD_H
#define KILN_RUNTIME_PS1_CD_H

#include "formats/cd.h"
#include "runtime/ps1/internal.h"

#define CD_STATUS IO8(0x800)
#define CD_BANK IO8(0x800)
#define CD_RESULT IO8(0x801)
#define CD_DATA IO8(0x802)
#define CD_COMMAND IO8(0x801)        // bank 0
#define CD_PARAMETER IO8(0x802)      // bank 0
#define CD_REQUEST IO8(0x803)        // bank 0
#define CD_EVENT_MASK IO8(0x802)     // bank 1
#define CD_EVENT IO8(0x803)          // bank 1
#define CD_LEFT_TO_LEFT IO8(0x802)   // bank 2
#define CD_LEFT_TO_RIGHT IO8(0x803)  // bank 2
#define CD_RIGHT_TO_RIGHT IO8(0x801) // bank 3
#define CD_RIGHT_TO_LEFT IO8(0x802)  // bank 3
#define CD_MIXER IO8(0x803)          // bank 3
#define CD_BUS_TIMING IO32(0x018)
#define COMMON_BUS_TIMING IO32(0x020)

enum { CD_NO_EVENT, CD_SECTOR_READY, CD_COMPLETED, CD_ACKNOWLEDGED, CD_TRACK_ENDED, CD_ERROR };

enum {
    CD_GET_STATUS = 0x01,
    CD_SET_LOCATION = 0x02,
    CD_PLAY = 0x03,
    CD_READ = 0x06,
    CD_PAUSE = 0x09,
    CD_INIT = 0x0A,
    CD_UNMUTE = 0x0C,
    CD_SET_FILTER = 0x0D,
    CD_SET_MODE = 0x0E,
    CD_GET_POSITION = 0x11,
    CD_GET_TRACK_START = 0x14,
    CD_STREAM = 0x1B,
};

enum {
    CD_MODE_AUDIO = 0x01,
    CD_MODE_STOP_AFTER_TRACK = 0x02,
    CD_MODE_FILTER = 0x08,
    CD_MODE_WITH_HEADER = 0x20,
    CD_MODE_XA = 0x40,
    CD_MODE_DOUBLE_SPEED = 0x80,
    CD_MODE_DATA = CD_MODE_DOUBLE_SPEED | CD_MODE_WITH_HEADER,
};

// A command is a word: its code, the number of its parameters, and up to two of those. The driver
// fills in those of CD_SET_LOCATION.
#define CD_WITH_ONE(code, first) ((code) | 1U << 8 | (uint32_t)(first) << 16)
#define CD_WITH_TWO(code, first, second)                                                           \
    ((code) | 2U << 8 | (uint32_t)(first) << 16 | (uint32_t)(second) << 24)

typedef enum { CD_GO_ON, CD_START_AGAIN, CD_DONE } CdVerdict;

typedef struct CdJob {
    // Called at each poll once all the commands have been taken. `bytes` is the drive's answer or,
    // for CD_SECTOR_READY, the header of the sector at `lba`.
    CdVerdict (*listen)(struct CdJob *job, uint8_t event, const uint8_t *bytes);
    uint32_t lba, size; // a job of size 0 only stops the drive
    uint8_t *to;
    uint32_t commands[5]; // ended by a zero
    bool wants_sectors;   // so that a silent drive is a fault
    bool skips; // `lba` follows the drive, past sectors of sound and past any that it cannot read
} CdJob;

// Drops whatever the drive was doing.
KilnStatus kiln_cd_begin(const CdJob *job);

// For a listener: sends a command if none is under way, and none was for `scanlines`.
void kiln_cd_ask(uint32_t command, uint32_t scanlines);

// For a listener: takes the next bytes of the sector, to word-aligned memory.
void kiln_cd_take(void *to, size_t size);

// Sends the drive's sound to the SPU.
void kiln_cd_route_sound(void);

#endif
