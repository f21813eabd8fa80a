// The layout of a raw CD sector, and how its address is written.
#ifndef KILN_FORMATS_CD_H
#define KILN_FORMATS_CD_H

#include "formats/bytes.h"

KILN_BEGIN_C

enum {
    KILN_CD_SECTOR_BYTES = 2352,
    KILN_CD_MODE2_BYTES = 2336, // from the subheader on: a sector of an XA or STR file
    KILN_CD_FORM1_BYTES = 2048,
    KILN_CD_FORM2_BYTES = 2324,

    KILN_CD_SYNC_BYTES = 12,
    KILN_CD_SUBHEADER_BYTES = 4, // file, channel, submode, coding; stored twice
    KILN_CD_P_BYTES = 172,
    KILN_CD_Q_BYTES = 104,

    KILN_CD_SECTORS_PER_SECOND = 75,
    KILN_CD_LEAD_SECTORS = 150, // LBA 0 has the address 00:02:00
    KILN_CD_AUDIO_FRAMES = 588, // 16-bit stereo pairs in a sector
    KILN_CD_AUDIO_RATE = 44100,
    KILN_CD_TRACK_LIMIT = 99,
    KILN_CD_R_MINUTES = 80, // the longest ordinary blank

    KILN_CD_RIFF_BYTES = 44, // what Windows puts before a stream that it copies off a CD
};

// Offsets in a raw sector.
enum {
    KILN_CD_ADDRESS_AT = 12,
    KILN_CD_MODE_AT = 15,
    KILN_CD_SUBHEADER_AT = 16,
    KILN_CD_SUBMODE_AT = 18,
    KILN_CD_DATA_AT = 24,
    KILN_CD_FORM1_EDC_AT = 2072,
    KILN_CD_P_AT = 2076,
    KILN_CD_Q_AT = 2248,
    KILN_CD_FORM2_EDC_AT = 2348,
    KILN_CD_MODE1_DATA_AT = 16,
    KILN_CD_MODE1_EDC_AT = 2064,
};

// The bits of the submode.
enum {
    KILN_CD_END_OF_RECORD = 0x01,
    KILN_CD_VIDEO = 0x02,
    KILN_CD_AUDIO = 0x04,
    KILN_CD_DATA = 0x08,
    KILN_CD_TRIGGER = 0x10,
    KILN_CD_FORM2 = 0x20,
    KILN_CD_REAL_TIME = 0x40,
    KILN_CD_END_OF_FILE = 0x80,
};

#define KILN_CD_SYNC "\x00\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x00"

static inline uint8_t kiln_to_bcd(uint32_t value) {
    return (uint8_t)(value / 10 << 4 | value % 10);
}

static inline uint32_t kiln_from_bcd(uint8_t bcd) {
    return (bcd >> 4) * 10U + (bcd & 15U);
}

// Minute, second and frame in BCD, as a sector's header and the drive's commands hold them.
static inline void kiln_cd_put_address(uint8_t address[3], uint32_t lba) {
    const uint32_t frames = lba + KILN_CD_LEAD_SECTORS;
    address[0] = kiln_to_bcd(frames / KILN_CD_SECTORS_PER_SECOND / 60);
    address[1] = kiln_to_bcd(frames / KILN_CD_SECTORS_PER_SECOND % 60);
    address[2] = kiln_to_bcd(frames % KILN_CD_SECTORS_PER_SECOND);
}

static inline uint32_t kiln_cd_address_lba(const uint8_t address[3]) {
    const uint32_t seconds = kiln_from_bcd(address[0]) * 60 + kiln_from_bcd(address[1]);
    return seconds * KILN_CD_SECTORS_PER_SECOND + kiln_from_bcd(address[2]) - KILN_CD_LEAD_SECTORS;
}

KILN_END_C

#endif
