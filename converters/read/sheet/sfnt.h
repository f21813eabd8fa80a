// The container of TrueType and OpenType fonts, as the OpenType specification lays it out.
// stb_truetype trusts every offset in a font, so each that it will follow is checked here first.
#ifndef KILN_READ_SHEET_SFNT_H
#define KILN_READ_SHEET_SFNT_H

#include "converters/base/job.h"

typedef struct {
    // The file, followed by more zeros than offsets and counts of 16 bits can reach.
    const uint8_t *data;
    size_t start; // of the font; a collection gives its first
    KilnBytes glyf, loca, gpos;
    bool long_offsets;
    unsigned glyph_count;
} Sfnt;

bool sfnt_open(Job *job, const char *path, KilnBytes file, Sfnt *font);

// Whether a glyph's outline, and those that it is made of, are safe to read.
bool sfnt_glyph_valid(const Sfnt *font, unsigned glyph);

// A table's numbers, or 0 past its end.
static inline unsigned sfnt_u16(KilnBytes table, size_t at) {
    return kiln_has(table, at, 2) ? kiln_be16(table.data + at) : 0;
}

static inline uint32_t sfnt_u32(KilnBytes table, size_t at) {
    return kiln_has(table, at, 4) ? kiln_be32(table.data + at) : 0;
}

// From an offset to the table's end; empty if it lies outside.
static inline KilnBytes sfnt_from(KilnBytes table, size_t offset) {
    return kiln_slice(table, offset, table.size - KILN_MIN(offset, table.size));
}

#endif
