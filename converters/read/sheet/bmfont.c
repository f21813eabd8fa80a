// AngelCode's BMFont descriptions. The XML and the text form hold the same records.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/xml.h"
#include "converters/read/sheet/atlas.h"
#include "formats/font.h"

enum { LAST_CODE = 0x10FFFF, FALLBACK_ID = -1, OFFSET_LIMIT = 8192 };

// An element, or a line of the form: tag key=value key="value".
typedef struct {
    const char *tag;
    unsigned line;
    const xmlNode *element;
    const char *pairs;
} Record;

typedef LIST(Record) Records;

static void collect_elements(Arena *arena, const xmlNode *parent, Records *records) {
    for (const xmlNode *at = xml_first(parent); at; at = xml_next(at)) {
        LIST_PUSH(arena, records, (Record){xml_name(at), xml_line(at), at});
        collect_elements(arena, at, records);
    }
}

static void collect_lines(Arena *arena, char *text, Records *records) {
    for (unsigned number = 1; text; number++) {
        char *line = text_cut(&text, strchr(text, '\n') ? "\n" : "\r");
        line += strspn(line, " \t");
        const char *tag = text_cut(&line, " \t");
        if (line)
            LIST_PUSH(arena, records, (Record){tag, number, .pairs = line});
    }
}

static bool read_records(const Atlas *atlas, Records *records) {
    Job *job = atlas->job;
    KilnBytes file;
    char *text;
    const xmlNode *root;
    if (!input_bytes(job, atlas->path, &file))
        return false;
    if (kiln_has_text(file, 0, "BMF"))
        return job_fail(job, atlas->path, "is a binary BMFont file; export it as XML or text");
    const Source source = source_in_memory(atlas->path, file);
    if (!source_text(job, &source, &text))
        return false;
    if (text[strspn(text, " \t\r\n")] != '<')
        collect_lines(job->arena, text, records);
    else if (xml_read(job, atlas->path, &root))
        collect_elements(job->arena, root, records);
    else
        return false;
    return true;
}

// NULL if the record has no such key.
static const char *value_of(Arena *arena, const Record *record, const char *key) {
    if (record->element)
        return xml_attribute(record->element, key);
    for (const char *at = record->pairs; *at;) {
        at += strspn(at, " \t\r");
        const size_t key_length = strcspn(at, "= \t\r");
        const bool found =
            key_length == strlen(key) && text_order_any_case(at, key, key_length) == 0;
        at += key_length + (at[key_length] == '=');
        const bool quoted = *at == '"';
        const size_t length = strcspn(at + quoted, quoted ? "\"" : " \t\r");
        if (found)
            return text_from_bytes(arena, (KilnBytes){(const uint8_t *)at + quoted, length});
        at += quoted + length;
        at += strspn(at, "\"");
    }
    return NULL;
}

typedef struct {
    const char *key; // NULL ends a list
    int64_t low, high;
    int64_t *value;
    bool optional;
} Field;

// Some generators write fractions of a pixel, which are rounded.
static bool read_fields(const Atlas *atlas, const Record *record, const Field *fields) {
    for (const Field *field = fields; field->key; field++) {
        const char *text = value_of(atlas->job->arena, record, field->key);
        if (!text && field->optional)
            continue;
        char *end = NULL;
        const double number = text ? strtod(text, &end) : 0;
        if (end == text || *end || !(number >= (double)field->low && number <= (double)field->high))
            return job_fail_at(atlas->job, atlas->path, record->line,
                               "this %s needs %s, a number from %" PRId64 " to %" PRId64,
                               record->tag, field->key, field->low, field->high);
        *field->value = (int64_t)(number + (number < 0 ? -0.5 : 0.5));
    }
    return true;
}

typedef struct {
    KilnGlyph glyph;
    size_t piece, order;
} Glyph;

typedef struct {
    KilnKerning kerning;
    size_t order;
} Kerning;

typedef struct {
    Atlas *atlas;
    bool has_common;
    int64_t line_height, base, packed;
    Image pages[KILN_SHEET_PAGE_LIMIT];
    LIST(Glyph) glyphs;
    LIST(Kerning) kernings;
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

static bool read_page(Font *font, const Record *record) {
    Atlas *atlas = font->atlas;
    int64_t id = 0;
    if (!read_fields(atlas, record,
                     (const Field[]){{"id", 0, KILN_SHEET_PAGE_LIMIT - 1, &id}, {0}}))
        return false;
    const char *file = value_of(atlas->job->arena, record, "file");
    if (!file || font->pages[id].pixels)
        return job_fail_at(atlas->job, atlas->path, record->line,
                           "this page needs a file, and an id of its own");
    if (!atlas_load_image(atlas, atlas->path, record->line, file, &font->pages[id]))
        return false;
    if (is_grey_on_black(&font->pages[id]))
        make_stencil(&font->pages[id], offsetof(Rgba, r));
    return true;
}

static bool read_glyph(Font *font, const Record *record) {
    Atlas *atlas = font->atlas;
    SheetRegion region = {0};
    int64_t id = 0, x = 0, y = 0, advance = 0, page = 0, channels = 0;
    const Field fields[] = {{"id", FALLBACK_ID, LAST_CODE, &id},
                            {"x", 0, IMAGE_SIDE_LIMIT, &region.x},
                            {"y", 0, IMAGE_SIDE_LIMIT, &region.y},
                            {"width", 0, IMAGE_SIDE_LIMIT, &region.width},
                            {"height", 0, IMAGE_SIDE_LIMIT, &region.height},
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
                           "this char is on page %" PRId64 ", which is not listed before it", page);
    const char *what = text_format(atlas->job->arena, "char %" PRId64, id);
    Image piece;
    if (!atlas_cut(atlas, &font->pages[page], region, what, &piece))
        return false;
    // A packed font has a glyph in each channel, which bits 0 to 3 name in this order.
    static const size_t channel_order[] = {offsetof(Rgba, b), offsetof(Rgba, g), offsetof(Rgba, r),
                                           offsetof(Rgba, a)};
    for (unsigned bit = 0; font->packed && bit < KILN_COUNT(channel_order); bit++)
        if (channels == 1 << bit)
            make_stencil(&piece, channel_order[bit]);
    atlas_trim(atlas, &piece, &x, &y);
    Glyph glyph = {{(uint32_t)id, .x = (int16_t)x, (int16_t)y, (int16_t)advance},
                   .order = font->glyphs.count};
    if (!atlas_add(atlas, &piece, what, &glyph.piece))
        return false;
    LIST_PUSH(atlas->job->arena, &font->glyphs, glyph);
    return true;
}

static bool read_kerning(Font *font, const Record *record) {
    int64_t first = 0, second = 0, amount = 0;
    const Field fields[] = {{"first", FALLBACK_ID, LAST_CODE, &first},
                            {"second", FALLBACK_ID, LAST_CODE, &second},
                            {"amount", -OFFSET_LIMIT, OFFSET_LIMIT, &amount},
                            {0}};
    if (!read_fields(font->atlas, record, fields))
        return false;
    LIST_PUSH(
        font->atlas->job->arena, &font->kernings,
        (Kerning){{(uint32_t)first, (uint32_t)second, (int16_t)amount}, font->kernings.count});
    return true;
}

static bool read_common(Font *font, const Record *record) {
    font->has_common = true;
    return read_fields(font->atlas, record,
                       (const Field[]){{"lineHeight", 0, UINT16_MAX, &font->line_height},
                                       {"base", 0, UINT16_MAX, &font->base, true},
                                       {"packed", 0, 1, &font->packed, true},
                                       {0}});
}

// Of two records for one glyph or pair, the later sorts first, and is the one kept.
static int compare_glyphs(const void *first, const void *second) {
    const Glyph *a = first, *b = second;
    return a->glyph.code != b->glyph.code ? ORDER(a->glyph.code, b->glyph.code)
                                          : ORDER(b->order, a->order);
}

static uint64_t pair_of(const Kerning *entry) {
    return (uint64_t)entry->kerning.first << 32 | entry->kerning.second;
}

static int compare_kernings(const void *first, const void *second) {
    const Kerning *a = first, *b = second;
    return pair_of(a) != pair_of(b) ? ORDER(pair_of(a), pair_of(b)) : ORDER(b->order, a->order);
}

static void write_table(Font *font) {
    const Atlas *atlas = font->atlas;
    Arena *arena = atlas->job->arena;
    LIST_SORT(&font->glyphs, compare_glyphs);
    LIST_SORT(&font->kernings, compare_kernings);
    LIST(KilnGlyph) glyphs = {0};
    LIST(KilnKerning) kernings = {0};
    for (size_t i = 0; i < font->glyphs.count; i++) {
        Glyph *entry = &font->glyphs.items[i];
        entry->glyph.rect = atlas->pieces.items[entry->piece].rect;
        if (!i || entry->glyph.code != entry[-1].glyph.code)
            LIST_PUSH(arena, &glyphs, entry->glyph);
    }
    for (size_t i = 0; i < font->kernings.count; i++) {
        const Kerning *entry = &font->kernings.items[i];
        if (entry->kerning.amount && (!i || pair_of(entry) != pair_of(entry - 1)))
            LIST_PUSH(arena, &kernings, entry->kerning);
    }
    KilnWriter table = arena_writer(arena);
    kiln_font_write(&table, &(KilnFontContent){atlas->sheet->page_count, glyphs.count,
                                               kernings.count, (uint16_t)font->line_height,
                                               (uint16_t)font->base, glyphs.items, kernings.items});
    atlas->sheet->table = kiln_written(&table);
    atlas->sheet->extension = KILN_FONT_EXTENSION;
}

bool bmfont_read(Atlas *atlas) {
    static const struct {
        const char *tag;
        bool (*read)(Font *font, const Record *record);
    } readers[] = {{"common", read_common},
                   {"page", read_page},
                   {"char", read_glyph},
                   {"kerning", read_kerning}};
    Records records = {0};
    if (!read_records(atlas, &records))
        return false;
    Font *font = ARENA_NEW(atlas->job->arena, Font, 1);
    font->atlas = atlas;
    for (size_t i = 0; i < records.count; i++)
        for (size_t j = 0; j < KILN_COUNT(readers); j++)
            if (text_same_any_case(records.items[i].tag, readers[j].tag) &&
                !readers[j].read(font, &records.items[i]))
                return false;
    if (!font->has_common || !font->glyphs.count)
        return job_fail(atlas->job, atlas->path,
                        "has no %s record, so it is not a whole BMFont file",
                        font->has_common ? "char" : "common");
    if (!atlas_pack(atlas))
        return false;
    write_table(font);
    return true;
}
