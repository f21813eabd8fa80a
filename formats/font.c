#include "formats/font.h"

KilnGlyph kiln_font_glyph(const KilnFont *font, uint32_t index) {
    const uint8_t *at = font->glyphs + (size_t)index * KILN_GLYPH_BYTES;
    return (KilnGlyph){.code = kiln_le32(at),
                       .rect = kiln_sheet_rect(at + 4),
                       .x = (int16_t)kiln_le16(at + 12),
                       .y = (int16_t)kiln_le16(at + 14),
                       .advance = (int16_t)kiln_le16(at + 16)};
}

// Whether a kerning record comes before the pair of `first` and `second`.
static bool pair_precedes(const uint8_t *record, uint32_t first, uint32_t second) {
    return kiln_le32(record) != first ? kiln_le32(record) < first : kiln_le32(record + 4) < second;
}

static bool records_valid(const KilnFont *font) {
    for (uint32_t i = 0; i < font->glyph_count; i++) {
        const KilnGlyph glyph = kiln_font_glyph(font, i);
        if (!kiln_sheet_rect_valid(glyph.rect, font->page_count) ||
            (i && kiln_font_glyph(font, i - 1).code >= glyph.code))
            return false;
    }
    for (size_t i = 1; i < font->kerning_count; i++) {
        const uint8_t *at = font->kernings + i * KILN_KERNING_BYTES;
        if (!pair_precedes(at - KILN_KERNING_BYTES, kiln_le32(at), kiln_le32(at + 4)))
            return false;
    }
    return true;
}

KilnStatus kiln_font_view(KilnBytes file, KilnFont *font) {
    KilnReader reader = kiln_reader(file);
    uint16_t version;
    const KilnStatus status =
        kiln_sheet_read_header(&reader, KILN_FONT_MAGIC, &version, &font->page_count);
    if (status != KILN_OK)
        return status;
    font->line_height = kiln_read_le16(&reader);
    font->base = kiln_read_le16(&reader);
    font->glyph_count = kiln_read_le32(&reader);
    font->kerning_count = kiln_read_le32(&reader);
    font->glyphs = kiln_sheet_read_records(&reader, font->glyph_count, KILN_GLYPH_BYTES);
    font->kernings = kiln_sheet_read_records(&reader, font->kerning_count, KILN_KERNING_BYTES);
    if (reader.overrun)
        return KILN_TRUNCATED;
    return records_valid(font) ? KILN_OK : KILN_DAMAGED;
}

bool kiln_font_find(const KilnFont *font, uint32_t code, KilnGlyph *glyph) {
    uint32_t low = 0, high = font->glyph_count;
    // Most fonts start with an unbroken run of codes, in which the first look is right.
    uint32_t middle = high ? KILN_MIN(code - kiln_le32(font->glyphs), high - 1) : 0;
    for (; low < high; middle = low + (high - low) / 2) {
        const uint32_t found = kiln_le32(font->glyphs + (size_t)middle * KILN_GLYPH_BYTES);
        if (found == code) {
            *glyph = kiln_font_glyph(font, middle);
            return true;
        }
        if (found < code)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

int kiln_font_kerning(const KilnFont *font, uint32_t first, uint32_t second) {
    for (uint32_t low = 0, high = font->kerning_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const uint8_t *at = font->kernings + (size_t)middle * KILN_KERNING_BYTES;
        if (kiln_le32(at) == first && kiln_le32(at + 4) == second)
            return (int16_t)kiln_le16(at + 8);
        if (pair_precedes(at, first, second))
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}
