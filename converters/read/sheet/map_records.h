// The lists that formats/map_data.h reads, as they are being written.
#ifndef KILN_READ_SHEET_MAP_RECORDS_H
#define KILN_READ_SHEET_MAP_RECORDS_H

#include "converters/read/sheet/atlas.h"
#include "formats/map_data.h"

typedef struct {
    Atlas *atlas;
    KilnWriter lists[KILN_MAP_LISTS], names;
    Map name_offsets;
} MapRecords;

void map_records_init(MapRecords *records, Atlas *atlas);

size_t map_records_count(const MapRecords *records, KilnMapList list);

// Appends a record of as many words as the list's have. Fails if the list is full.
#define MAP_RECORDS_ADD(records, list, ...)                                                        \
    map_records_add(records, list, (const int64_t[]){__VA_ARGS__})
bool map_records_add(MapRecords *records, KilnMapList list, const int64_t *words);

// Each gives a word of a record. NULL is "", and a span is all that the list has from `first` on.
uint32_t map_name(MapRecords *records, const char *name);
uint32_t map_span(const MapRecords *records, KilnMapList list, size_t first);

static inline uint32_t map_pair(int64_t low, int64_t high) {
    return (uint16_t)low | (uint32_t)(uint16_t)high << 16;
}

// Cuts a picture into parts, with its corner at `x` and `y`, and releases it.
bool map_records_add_picture(MapRecords *records, Image *picture, int64_t x, int64_t y);

// Once the atlas is packed.
void map_records_write(const MapRecords *records, const Sheet *sheet, KilnWriter *writer);

#endif
