// A bitmap font's table, NAME.kfn.
//
//     header "KFNT", u16 line_height, base, u32 glyph_count, kerning_count, glyphs, kernings
//     glyph:   u32 code, rect, s16 x, y, advance, 0; in order of code
//     kerning: u32 first, second, s16 amount, 0; in order of first, then second
#ifndef KILN_FORMATS_FONT_H
#define KILN_FORMATS_FONT_H

#include "formats/sheet.h"

KILN_BEGIN_C

#define KILN_FONT_MAGIC "KFNT"
#define KILN_FONT_EXTENSION "kfn"

enum { KILN_GLYPH_BYTES = 20, KILN_KERNING_BYTES = 12 };

// The code of the glyph that stands in for missing ones, if the font has one.
#define KILN_GLYPH_FALLBACK UINT32_MAX

typedef struct {
    uint32_t code; // Unicode
    KilnSheetRect rect;
    int16_t x, y;    // of the rect, from the pen at the top of the line
    int16_t advance; // of the pen
} KilnGlyph;

typedef struct {
    uint32_t first, second; // codes
    int16_t amount;         // added to the pen between the two
} KilnKerning;

typedef struct {
    uint16_t page_count;
    uint16_t line_height, base; // base: from the top of the line to the baseline
    uint32_t glyph_count, kerning_count;
    const uint8_t *glyphs, *kernings;
} KilnFont;

// Checks every record, so that the calls below cannot fail for an index under its count.
KilnStatus kiln_font_view(KilnBytes file, KilnFont *font);

KilnGlyph kiln_font_glyph(const KilnFont *font, uint32_t index);
bool kiln_font_find(const KilnFont *font, uint32_t code, KilnGlyph *glyph);

// 0 for a pair that the font does not list.
int kiln_font_kerning(const KilnFont *font, uint32_t first, uint32_t second);

typedef struct {
    size_t page_count, glyph_count, kerning_count;
    uint16_t line_height, base;
    const KilnGlyph *glyphs; // both in the file's order
    const KilnKerning *kernings;
} KilnFontContent;

void kiln_font_write(KilnWriter *writer, const KilnFontContent *content);

KILN_END_C

#endif
