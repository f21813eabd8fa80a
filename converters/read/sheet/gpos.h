// Kerning from a font's GPOS table. stb_truetype misses most of it in today's fonts, which keep it
// behind extension lookups, and does not tell kerning from other features.
#ifndef KILN_READ_SHEET_GPOS_H
#define KILN_READ_SHEET_GPOS_H

#include "converters/read/sheet/sfnt.h"

// The subtables of pair adjustments that the feature "kern" uses, lookup by lookup.
typedef struct {
    KilnBytes bytes;
    unsigned lookup;
} PairTable;

typedef LIST(PairTable) PairTables;

PairTables gpos_kerning_tables(Arena *arena, KilnBytes gpos);

// Adds to each of `amounts` what comes between the glyph `first` and that one of `glyphs`, in the
// font's units. Gives how many pairs it looked up.
size_t gpos_kern(Arena *arena, const PairTables *tables, unsigned first, const unsigned *glyphs,
                 size_t count, int *amounts);

#endif
