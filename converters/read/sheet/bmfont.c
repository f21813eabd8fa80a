// A font from the records of a BMFont description.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/encoding.h"
#include "converters/read/sheet/bmfont_records.h"
#include "converters/read/sheet/font_table.h"

enum { LAST_CODE = 0x10FFFF, FALLBACK_ID = -1, OFFSET_LIMIT = 8192 };

// Padding, which may be negative, takes some writers' glyphs a little past the edge of their page.
enum { OVERHANG = 4 };

typedef struct {
    const char *key; // NULL ends a list
    int64_t low, high;
    int64_t *value;
    bool optional;
} Field;

// Some generators write fractions of a pixel, which are rounded, and some in their user's way.
static bool parse_number(Arena *arena, const char *text, double *number) {
    char *copy = text_copy(arena, text), *end;
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    *number = strtod(copy, &end);
    *number = *number == UINT32_MAX ? FALLBACK_ID : *number;
    const bool whole = end != copy && !*end;
    arena_release(arena, copy);
    return whole;
}

static bool read_fields(const Atlas *atlas, const BmfontRecord *record, const Field *fields) {
    for (const Field *field = fields; field->key; field++) {
        const char *text = bmfont_value(atlas->job->arena, record, field->key);
        if (!text && field->optional)
            continue;
        double number = 0;
        if (!text || !parse_number(atlas->job->arena, text, &number) ||
            !(number >= (double)field->low && number <= (double)field->high))
            return job_fail_at(atlas->job, atlas->path, record->line,
                               "this %s needs %s, a number from %" PRId64 " to %" PRId64,
                               record->tag, field->key, field->low, field->high);
        *field->value = (int64_t)(number + (number < 0 ? -0.5 : 0.5));
    }
    return true;
}

typedef struct {
    Atlas *atlas;
    FontTable *table;
    bool has_common;
    int64_t packed;
    const char *code_page; // of its ids, or NULL if they are Unicode
    Image pages[KILN_SHEET_PAGE_LIMIT];
} Font;

// Turns one channel into the alpha of white pixels.
static void make_stencil(Image *image, size_t channel) {
    for (size_t i = 0; i < image_area(image); i++)
        image->pixels[i] = (Rgba){255, 255, 255, ((const uint8_t *)&image->pixels[i])[channel]};
    image->indices = NULL;
    image->palette = NULL;
}

// BMFont's 8-bit pages have no alpha: they are grey glyphs on black.
static bool is_grey_on_black(const Image *image) {
    size_t black = 0;
    for (size_t i = 0; i < image_area(image); i++) {
        const Rgba pixel = image->pixels[i];
        if (pixel.a != 255 || pixel.r != pixel.g || pixel.r != pixel.b)
            return false;
        black += !pixel.r;
    }
    return 3 * black > image_area(image);
}

static bool read_page(Font *font, const BmfontRecord *record) {
    Atlas *atlas = font->atlas;
    int64_t id = 0;
    if (!read_fields(atlas, record,
                     (const Field[]){{"id", 0, KILN_SHEET_PAGE_LIMIT - 1, &id}, {0}}))
        return false;
    const char *file = bmfont_value(atlas->job->arena, record, "file");
    if (!file || font->pages[id].pixels)
        return job_fail_at(atlas->job, atlas->path, record->line,
                           "this page needs a file, and an id of its own");
    if (!atlas_load_image(atlas, atlas->path, record->line, file, &font->pages[id]))
        return false;
    if (is_grey_on_black(&font->pages[id]))
        make_stencil(&font->pages[id], offsetof(Rgba, r));
    return true;
}

static SheetRegion without_overhang(SheetRegion region, const Image *page, int64_t *x, int64_t *y) {
    int64_t right = region.x + region.width, bottom = region.y + region.height;
    if (KILN_MAX(right - page->width, bottom - page->height) > OVERHANG)
        return region;
    right = KILN_MIN(right, page->width);
    bottom = KILN_MIN(bottom, page->height);
    const int64_t left = KILN_MAX(region.x, 0), top = KILN_MAX(region.y, 0);
    *x += left - region.x;
    *y += top - region.y;
    return (SheetRegion){left, top, KILN_MAX(right - left, 0), KILN_MAX(bottom - top, 0)};
}

static bool read_glyph(Font *font, const BmfontRecord *record) {
    Atlas *atlas = font->atlas;
    SheetRegion region = {0};
    int64_t id = 0, x = 0, y = 0, advance = 0, page = 0, channels = 0;
    const Field fields[] = {{"id", FALLBACK_ID, LAST_CODE, &id},
                            {"x", -OVERHANG, IMAGE_SIDE_LIMIT, &region.x},
                            {"y", -OVERHANG, IMAGE_SIDE_LIMIT, &region.y},
                            {"width", -OVERHANG, IMAGE_SIDE_LIMIT, &region.width},
                            {"height", -OVERHANG, IMAGE_SIDE_LIMIT, &region.height},
                            {"xoffset", -OFFSET_LIMIT, OFFSET_LIMIT, &x, true},
                            {"yoffset", -OFFSET_LIMIT, OFFSET_LIMIT, &y, true},
                            {"xadvance", -OFFSET_LIMIT, OFFSET_LIMIT, &advance},
                            {"page", 0, KILN_SHEET_PAGE_LIMIT - 1, &page, true},
                            {"chnl", 0, 15, &channels, true},
                            {0}};
    if (!read_fields(atlas, record, fields))
        return false;
    if (!font->pages[page].pixels)
        return job_fail_at(atlas->job, atlas->path, record->line,
                           "this char is on page %" PRId64 ", which is not listed", page);
    const char *what = text_format(atlas->job->arena, "char %" PRId64, id);
    Image piece;
    if (!atlas_cut(atlas, &font->pages[page], without_overhang(region, &font->pages[page], &x, &y),
                   what, &piece))
        return false;
    // A packed font has a glyph in each channel, which bits 0 to 3 name in this order.
    static const size_t channel_order[] = {offsetof(Rgba, b), offsetof(Rgba, g), offsetof(Rgba, r),
                                           offsetof(Rgba, a)};
    for (unsigned bit = 0; font->packed && bit < KILN_COUNT(channel_order); bit++)
        if (channels == 1 << bit)
            make_stencil(&piece, channel_order[bit]);
    return font_table_add_glyph(font->table, (uint32_t)id, &piece, x, y, advance);
}

static bool read_kerning(Font *font, const BmfontRecord *record) {
    int64_t first = 0, second = 0, amount = 0;
    const Field fields[] = {{"first", FALLBACK_ID, LAST_CODE, &first},
                            {"second", FALLBACK_ID, LAST_CODE, &second},
                            {"amount", -OFFSET_LIMIT, OFFSET_LIMIT, &amount},
                            {0}};
    if (!read_fields(font->atlas, record, fields))
        return false;
    font_table_add_pair(font->table, (uint32_t)first, (uint32_t)second, amount);
    return true;
}

static bool read_common(Font *font, const BmfontRecord *record) {
    font->has_common = true;
    return read_fields(
        font->atlas, record,
        (const Field[]){{"lineHeight", 0, UINT16_MAX, &font->table->line_height},
                        {"base", -OFFSET_LIMIT, UINT16_MAX, &font->table->base, true},
                        {"packed", 0, 1, &font->packed, true},
                        {0}});
}

// --- Code pages

// A font that is not Unicode names one of Windows' character sets, or in binary gives its number.
// "ANSI" is the writer's own, and taken for the Western one.
static bool read_info(Font *font, const BmfontRecord *record) {
    static const char *const code_pages[][2] = {
        {"ANSI DEFAULT 0 1", "CP1252"},  {"MAC 77", "MACINTOSH"},   {"SHIFTJIS 128", "CP932"},
        {"HANGUL HANGEUL 129", "CP949"}, {"JOHAB 130", "JOHAB"},    {"GB2312 134", "CP936"},
        {"CHINESEBIG5 136", "CP950"},    {"GREEK 161", "CP1253"},   {"TURKISH 162", "CP1254"},
        {"VIETNAMESE 163", "CP1258"},    {"HEBREW 177", "CP1255"},  {"ARABIC 178", "CP1256"},
        {"BALTIC 186", "CP1257"},        {"RUSSIAN 204", "CP1251"}, {"THAI 222", "CP874"},
        {"EASTEUROPE 238", "CP1250"},    {"OEM 255", "CP437"},
    };
    Arena *arena = font->atlas->job->arena;
    const char *unicode = bmfont_value(arena, record, "unicode");
    const char *set = bmfont_value(arena, record, "charset");
    for (size_t i = 0;
         set && *set && unicode && strcmp(unicode, "0") == 0 && i < KILN_COUNT(code_pages); i++)
        if (text_in_list(set, code_pages[i][0]))
            font->code_page = code_pages[i][1];
    return true;
}

static void translate(const uint32_t *codes, uint32_t *code) {
    *code = *code <= UINT8_MAX ? codes[*code] : *code;
}

// BMFont writes only single bytes in a code page. A font with any larger id is from a program that
// says unicode=0 whatever it writes.
static void convert_to_unicode(const Font *font) {
    FontTable *table = font->table;
    for (size_t i = 0; i < table->glyphs.count; i++)
        if ((int32_t)table->glyphs.items[i].glyph.code > UINT8_MAX)
            return;
    uint32_t codes[UINT8_MAX + 1];
    for (unsigned id = 0; id <= UINT8_MAX; id++) {
        const uint8_t byte = (uint8_t)id;
        const KilnBytes wide =
            encoding_convert(font->atlas->job->arena, "UTF-32LE", font->code_page, BYTES_OF(byte));
        codes[id] = id >= 0x80 && wide.data && wide.size == 4 ? kiln_le32(wide.data) : id;
    }
    for (size_t i = 0; i < table->glyphs.count; i++)
        translate(codes, &table->glyphs.items[i].glyph.code);
    for (size_t i = 0; i < table->pairs.count; i++) {
        translate(codes, &table->pairs.items[i].kerning.first);
        translate(codes, &table->pairs.items[i].kerning.second);
    }
}

bool bmfont_read(Atlas *atlas, const cJSON *json) {
    // In this order, wherever they stand in the file.
    static const struct {
        const char *tag;
        bool (*read)(Font *font, const BmfontRecord *record);
    } readers[] = {{"info", read_info},
                   {"common", read_common},
                   {"page", read_page},
                   {"char", read_glyph},
                   {"kerning", read_kerning}};
    BmfontRecords records = {0};
    if (!bmfont_read_records(atlas, json, &records))
        return false;
    Font *font = ARENA_NEW(atlas->job->arena, Font, 1);
    font->atlas = atlas;
    font->table = font_table_new(atlas);
    for (size_t j = 0; j < KILN_COUNT(readers); j++)
        for (size_t i = 0; i < records.count; i++)
            if (text_same_any_case(records.items[i].tag, readers[j].tag) &&
                !readers[j].read(font, &records.items[i]))
                return false;
    if (!font->has_common || !font->table->glyphs.count)
        return job_fail(atlas->job, atlas->path,
                        "has no %s record, so it is not a whole BMFont file",
                        font->has_common ? "char" : "common");
    if (font->code_page)
        convert_to_unicode(font);
    return font_table_finish(font->table);
}
