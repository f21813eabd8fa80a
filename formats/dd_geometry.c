#include "formats/dd_geometry.h"

enum { BANDS = 8, BLOCKS_PER_TRACK = 2 };

static const uint16_t band_cylinders[BANDS + 1] = {0, 158, 316, 465, 614, 763, 912, 1061, 1175};

// By band plus head: head 1 runs one step slower than head 0.
static const uint8_t sector_bytes[BANDS + 1] = {232, 216, 208, 192, 176, 160, 144, 128, 112};

// The order in which LBAs visit the zones, and how many of those are read-only.
static const struct {
    uint8_t zones[KILN_DD_ZONES];
    uint8_t rom_zones;
} types[KILN_DD_TYPES] = {
    {{0, 1, 2, 9, 8, 3, 4, 5, 6, 7, 15, 14, 13, 12, 11, 10}, 5},
    {{0, 1, 2, 3, 10, 9, 8, 4, 5, 6, 7, 15, 14, 13, 12, 11}, 7},
    {{0, 1, 2, 3, 4, 11, 10, 9, 8, 5, 6, 7, 15, 14, 13, 12}, 9},
    {{0, 1, 2, 3, 4, 5, 12, 11, 10, 9, 8, 6, 7, 15, 14, 13}, 11},
    {{0, 1, 2, 3, 4, 5, 6, 13, 12, 11, 10, 9, 8, 7, 15, 14}, 13},
    {{0, 1, 2, 3, 4, 5, 6, 7, 14, 13, 12, 11, 10, 9, 8, 15}, 15},
    {{0, 1, 2, 3, 4, 5, 6, 7, 15, 14, 13, 12, 11, 10, 9, 8}, 16},
};

unsigned kiln_dd_zone_tracks(unsigned zone) {
    return (unsigned)(band_cylinders[zone % BANDS + 1] - band_cylinders[zone % BANDS]);
}

static int zone_blocks(unsigned zone) {
    return BLOCKS_PER_TRACK * (int)(kiln_dd_zone_tracks(zone) - KILN_DD_SPARE_TRACKS);
}

static uint32_t zone_block_bytes(unsigned zone) {
    return KILN_DD_SECTORS * (uint32_t)sector_bytes[zone % BANDS + zone / BANDS];
}

typedef struct {
    unsigned zone;
    int first_lba, end_lba;
} Stretch;

static Stretch stretch_around(unsigned type, int lba) {
    Stretch stretch = {.end_lba = KILN_DD_FIRST_LBA};
    for (unsigned i = 0; i < KILN_DD_ZONES && stretch.end_lba <= lba; i++) {
        stretch.zone = types[type].zones[i];
        stretch.first_lba = stretch.end_lba;
        stretch.end_lba += zone_blocks(stretch.zone);
    }
    return stretch;
}

int kiln_dd_ram_lba(unsigned type) {
    int lba = KILN_DD_FIRST_LBA;
    for (unsigned i = 0; i < types[type].rom_zones; i++)
        lba += zone_blocks(types[type].zones[i]);
    return lba;
}

uint32_t kiln_dd_block_bytes(unsigned type, int lba) {
    return zone_block_bytes(stretch_around(type, lba).zone);
}

uint32_t kiln_dd_bytes_between(unsigned type, int lba, int end) {
    uint32_t bytes = 0;
    int first = KILN_DD_FIRST_LBA;
    for (unsigned i = 0; i < KILN_DD_ZONES && first < end; i++) {
        const unsigned zone = types[type].zones[i];
        const int next = first + zone_blocks(zone);
        const int shared = KILN_MIN(next, end) - KILN_MAX(first, lba);
        if (shared > 0)
            bytes += (uint32_t)shared * zone_block_bytes(zone);
        first = next;
    }
    return bytes;
}

int kiln_dd_blocks_for(unsigned type, int lba, uint32_t bytes) {
    int at = lba;
    while (bytes && at < KILN_DD_END_LBA) {
        const Stretch stretch = stretch_around(type, at);
        const uint32_t block = zone_block_bytes(stretch.zone);
        const uint32_t taken = KILN_MIN(bytes, (uint32_t)(stretch.end_lba - at) * block);
        at += (int)KILN_DIVIDE_UP(taken, block);
        bytes -= taken;
    }
    return bytes ? -1 : at - lba;
}

KilnDdPlace kiln_dd_place(unsigned type, const KilnDdDefects *defects, int lba) {
    const Stretch stretch = stretch_around(type, lba);
    const unsigned zone = stretch.zone;
    const unsigned head = zone / BANDS;
    // Head 0 works inwards and head 1 outwards.
    unsigned track =
        (unsigned)(head ? stretch.end_lba - 1 - lba : lba - stretch.first_lba) / BLOCKS_PER_TRACK;
    for (unsigned i = 0; i < defects->counts[zone]; i++)
        track += defects->tracks[zone][i] <= track;
    // Every other track starts with its second half, which gives the head time to move.
    const unsigned phase = (unsigned)(lba - KILN_DD_FIRST_LBA) % 4;
    return (KilnDdPlace){.head = head,
                         .cylinder = band_cylinders[zone % BANDS] + track,
                         .block = phase == 1 || phase == 2};
}

uint32_t kiln_dd_physical_offset(KilnDdPlace place) {
    unsigned band = 0;
    while (band_cylinders[band + 1] <= place.cylinder)
        band++;
    const unsigned zone = band + BANDS * place.head;
    uint32_t offset = 0;
    for (unsigned earlier = 0; earlier < zone; earlier++)
        offset += BLOCKS_PER_TRACK * kiln_dd_zone_tracks(earlier) * zone_block_bytes(earlier);
    const unsigned track = place.cylinder - band_cylinders[band];
    return offset + (BLOCKS_PER_TRACK * track + place.block) * zone_block_bytes(zone);
}
