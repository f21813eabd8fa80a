#include "converters/read/sheet/font_table.h"

#include <inttypes.h>

#include "converters/base/text.h"

FontTable *font_table_new(Atlas *atlas) {
    FontTable *table = ARENA_NEW(atlas->job->arena, FontTable, 1);
    table->atlas = atlas;
    return table;
}

bool font_table_add_glyph(FontTable *table, uint32_t code, Image *picture, int64_t x, int64_t y,
                          int64_t advance) {
    Arena *arena = table->atlas->job->arena;
    atlas_trim(table->atlas, picture, &x, &y);
    FontGlyph entry = {
        .glyph = {.code = code, .x = (int16_t)x, .y = (int16_t)y, .advance = (int16_t)advance},
        .order = table->glyphs.count};
    if (!atlas_add(table->atlas, picture, text_format(arena, "char %" PRId32, (int32_t)code),
                   &entry.piece))
        return false;
    LIST_PUSH(arena, &table->glyphs, entry);
    return true;
}

void font_table_add_pair(FontTable *table, uint32_t first, uint32_t second, int64_t amount) {
    LIST_PUSH(table->atlas->job->arena, &table->pairs,
              (FontPair){.kerning = {first, second, (int16_t)amount}, .order = table->pairs.count});
}

static int compare_glyphs(const void *first, const void *second) {
    const FontGlyph *a = first, *b = second;
    return a->glyph.code != b->glyph.code ? ORDER(a->glyph.code, b->glyph.code)
                                          : ORDER(b->order, a->order);
}

static uint64_t codes_of(const FontPair *pair) {
    return (uint64_t)pair->kerning.first << 32 | pair->kerning.second;
}

static int compare_pairs(const void *first, const void *second) {
    const FontPair *a = first, *b = second;
    return codes_of(a) != codes_of(b) ? ORDER(codes_of(a), codes_of(b)) : ORDER(b->order, a->order);
}

static void write_table(Arena *arena, const Sheet *sheet, KilnWriter *writer) {
    FontTable *table = sheet->content;
    LIST_SORT(&table->glyphs, compare_glyphs);
    LIST_SORT(&table->pairs, compare_pairs);
    LIST(KilnGlyph) glyphs = {0};
    LIST(KilnKerning) kernings = {0};
    for (size_t i = 0; i < table->glyphs.count; i++) {
        FontGlyph *entry = &table->glyphs.items[i];
        entry->glyph.rect = sheet->rects[entry->piece];
        if (!i || entry->glyph.code != entry[-1].glyph.code)
            LIST_PUSH(arena, &glyphs, entry->glyph);
    }
    for (size_t i = 0; i < table->pairs.count; i++) {
        const FontPair *pair = &table->pairs.items[i];
        if (pair->kerning.amount && (!i || codes_of(pair) != codes_of(pair - 1)))
            LIST_PUSH(arena, &kernings, pair->kerning);
    }
    kiln_font_write(writer, &(KilnFontContent){.page_count = sheet->page_count,
                                               .glyph_count = glyphs.count,
                                               .kerning_count = kernings.count,
                                               .line_height = (uint16_t)table->line_height,
                                               .base = (uint16_t)KILN_MAX(table->base, 0),
                                               .glyphs = glyphs.items,
                                               .kernings = kernings.items});
}

bool font_table_finish(FontTable *table) {
    Sheet *sheet = table->atlas->sheet;
    sheet->is_font = true;
    sheet->write_table = write_table;
    sheet->content = table;
    sheet->extension = KILN_FONT_EXTENSION;
    return atlas_pack(table->atlas);
}
