// Gathers a font's glyphs and kerning pairs, whatever they were read from.
#ifndef KILN_READ_SHEET_FONT_TABLE_H
#define KILN_READ_SHEET_FONT_TABLE_H

#include "converters/read/sheet/atlas.h"
#include "formats/font.h"

typedef struct {
    KilnGlyph glyph;
    size_t piece, order;
} FontGlyph;

typedef struct {
    KilnKerning kerning;
    size_t order;
} FontPair;

// Of two records for one glyph or pair, the later is kept.
typedef struct {
    Atlas *atlas;
    int64_t line_height, base;
    LIST(FontGlyph) glyphs;
    LIST(FontPair) pairs;
} FontTable;

FontTable *font_table_new(Atlas *atlas);

// Takes over a glyph's picture, whose corner is at `x` and `y` from the pen at the top of the line.
bool font_table_add_glyph(FontTable *table, uint32_t code, Image *picture, int64_t x, int64_t y,
                          int64_t advance);

void font_table_add_pair(FontTable *table, uint32_t first, uint32_t second, int64_t amount);

// Packs the pages, and hands the table to the atlas's sheet.
bool font_table_finish(FontTable *table);

#endif
