// The system area of a 64DD disk: its system data and its disk ID. Each is one sector, repeated
// to fill a block, and each block is stored more than once.
#ifndef KILN_FORMATS_DD_SYSTEM_H
#define KILN_FORMATS_DD_SYSTEM_H

#include "formats/dd_geometry.h"

KILN_BEGIN_C

#define KILN_DD_REGION_JAPAN 0xE848D316U
#define KILN_DD_REGION_USA 0x2263EE56U
#define KILN_DD_REGION_NONE 0U // development

// The console's memory, into which the boot program must load.
#define KILN_DD_MEMORY_START 0x80000000U
#define KILN_DD_MEMORY_BYTES 0x800000U

enum {
    KILN_DD_SYSTEM_COPIES = 4,
    KILN_DD_ID_COPIES = 2,
    KILN_DD_ID_LBA = KILN_DD_FIRST_LBA + 14,
    KILN_DD_UNREADABLE_LBA = KILN_DD_FIRST_LBA + 12, // on a retail disk, by design
    KILN_DD_MOST_BOOT_BLOCKS = 438,
    KILN_DD_D64_RECORD_BYTES = 256,
};

typedef struct {
    bool development; // kept in other blocks and shorter sectors, with no room for the extents
    uint32_t region;
    unsigned type;
    int boot_blocks;
    uint32_t boot_address;
    KilnDdDefects defects;
    // The used parts of the two areas. Each end is one past a last block; no RAM is 0 and 0.
    int rom_end, ram_start, ram_end;
} KilnDdSystem;

// The first word of the other kind's copies. The SummerCart64's menu takes a zero there for a
// development disk before it verifies the block (N64FlashcartMenu, src/menu/disk_info.c).
#define KILN_DD_UNUSED_COPY 0xFFFFFFFFU

int kiln_dd_system_lba(bool development, unsigned copy);
uint32_t kiln_dd_system_record_bytes(bool development);

// Whether the 85 records in a block are all alike. That is all that vouches for a system block.
bool kiln_dd_records_agree(const uint8_t *block, uint32_t record_bytes);

// Fills a block with the record at its start.
void kiln_dd_repeat_record(uint8_t *block, uint32_t record_bytes);

// The readers give NULL, or the reason why the disk cannot be mapped from this record.
const char *kiln_dd_system_read(const uint8_t *record, bool development, KilnDdSystem *system);
const char *kiln_dd_system_read_d64(const uint8_t *record, KilnDdSystem *system);

// The writers expect a record of zeros.
void kiln_dd_system_write(const KilnDdSystem *system, uint8_t *record);
void kiln_dd_system_write_d64(const KilnDdSystem *system, uint8_t *record);

// Whether the extents lie inside their areas.
bool kiln_dd_extents_are_valid(const KilnDdSystem *system);

// The list for a flawless disk: empty for development, and for retail the last 12 tracks of each
// zone, which moves no block and suits the tools that insist on a full list.
void kiln_dd_default_defects(bool development, KilnDdDefects *defects);

typedef struct {
    uint16_t year;
    uint8_t month, day, hour, minute, second;
} KilnDdTime;

// The drive's clock keeps two digits of the year.
enum { KILN_DD_FIRST_YEAR = 1996, KILN_DD_LAST_YEAR = 2095 };

bool kiln_dd_time_is_valid(const KilnDdTime *time);

static inline uint8_t kiln_dd_to_bcd(unsigned value) {
    return (uint8_t)(value / 10 % 10 << 4 | value % 10);
}

static inline uint8_t kiln_dd_from_bcd(unsigned bcd) {
    return (uint8_t)((bcd >> 4 & 15) * 10 + (bcd & 15));
}

// The start of the ID record, byte for byte. Text is not terminated.
typedef struct {
    char game[4];
    uint8_t version;
    uint8_t disk_number;
    uint8_t has_mfs;
    uint8_t use;
    uint8_t factory_line[8];
    uint8_t time[8]; // BCD: 00 YY YY MM DD hh mm ss
    char company[2];
    uint8_t free[6]; // on a disk with a Kiln directory, "KILN" and its LBA
} KilnDdId;

KILN_STATIC_ASSERT(sizeof(KilnDdId) == 32, "the ID is read straight from the disk");

void kiln_dd_id_time(const KilnDdId *id, KilnDdTime *time);
void kiln_dd_id_set_time(KilnDdId *id, const KilnDdTime *time);

// -1 if the disk has no Kiln directory. The LBA may be any 16-bit number.
int kiln_dd_id_directory(const KilnDdId *id);
void kiln_dd_id_set_directory(KilnDdId *id, int lba);

KILN_END_C

#endif
