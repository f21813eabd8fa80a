#include "converters/read/sheet/sfnt.h"

#include <string.h>

enum {
    FONT_LIMIT = 256 << 20,
    PADDING = 1 << 20,
    DIRECTORY_AT = 12,
    ENTRY_BYTES = 16, // tag, checksum, offset, length
    GLYPH_HEADER_BYTES = 10,
};

// Where the table's entry is in the file, or 0.
static size_t find_entry(KilnBytes file, size_t start, const char *tag) {
    for (size_t i = 0; i < sfnt_u16(file, start + 4); i++)
        if (kiln_has_text(file, start + DIRECTORY_AT + i * ENTRY_BYTES, tag))
            return start + DIRECTORY_AT + i * ENTRY_BYTES;
    return 0;
}

static KilnBytes find_table(KilnBytes file, size_t start, const char *tag) {
    const size_t entry = find_entry(file, start, tag);
    return entry ? kiln_slice(file, sfnt_u32(file, entry + 8), sfnt_u32(file, entry + 12))
                 : (KilnBytes){0};
}

static bool directory_valid(KilnBytes file, size_t start) {
    const size_t count = sfnt_u16(file, start + 4);
    if (!kiln_has(file, start, DIRECTORY_AT + count * ENTRY_BYTES))
        return false;
    for (size_t i = 0; i < count; i++) {
        const size_t entry = start + DIRECTORY_AT + i * ENTRY_BYTES;
        if (!kiln_has(file, sfnt_u32(file, entry + 8), sfnt_u32(file, entry + 12)))
            return false;
    }
    return true;
}

static bool character_maps_valid(KilnBytes cmap) {
    for (size_t i = 0; i < sfnt_u16(cmap, 2); i++) {
        const KilnBytes map = sfnt_from(cmap, sfnt_u32(cmap, 4 + 8 * i + 4));
        const unsigned format = sfnt_u16(map, 0);
        if (!kiln_has(cmap, 4 + 8 * i, 8) || map.size < 4)
            return false;
        if ((format == 12 || format == 13) && 16 + 12 * (uint64_t)sfnt_u32(map, 12) > map.size)
            return false;
    }
    return cmap.size;
}

// PostScript outlines hold too many kinds of offset to check, so the table's checksum is tested.
static bool checksum_matches(KilnBytes file, size_t start, const char *tag) {
    const KilnBytes table = find_table(file, start, tag);
    uint32_t sum = 0;
    for (size_t i = 0; i < table.size; i++)
        sum += (uint32_t)table.data[i] << (24 - i % 4 * 8);
    return table.size && sum == sfnt_u32(file, find_entry(file, start, tag) + 4);
}

// What makes it a font of a kind that is not read, or NULL.
static const char *unread_kind(KilnBytes file, size_t start) {
    if (kiln_has_text(file, 0, "wOF"))
        return "is a WOFF web font; convert it to TTF";
    if (sfnt_u32(file, start) != 0x10000 && !kiln_has_text(file, start, "OTTO") &&
        !kiln_has_text(file, start, "true"))
        return "is not a TrueType or OpenType font";
    if (find_entry(file, start, "CFF2"))
        return "is a variable font with CFF2 outlines; save one instance of it";
    if (directory_valid(file, start) && !find_entry(file, start, "glyf") &&
        !find_entry(file, start, "CFF "))
        return "has no outlines; export its bitmaps as a BMFont";
    return file.size > FONT_LIMIT ? "is over the 256 MiB that a font may be" : NULL;
}

bool sfnt_open(Job *job, const char *path, KilnBytes given, Sfnt *font) {
    const size_t start = kiln_has_text(given, 0, "ttcf") ? sfnt_u32(given, 12) : 0;
    const char *problem = unread_kind(given, start);
    if (problem)
        return job_fail(job, path, "%s", problem);
    if (!directory_valid(given, start))
        return job_fail(job, path, "is cut short or damaged; copy it again");

    const KilnBytes file = {
        memcpy(ARENA_NEW(job->arena, uint8_t, given.size + PADDING), given.data, given.size),
        given.size};
    const KilnBytes head = find_table(file, start, "head");
    const unsigned offset_format = sfnt_u16(head, 50);
    *font = (Sfnt){.data = file.data,
                   .start = start,
                   .glyf = find_table(file, start, "glyf"),
                   .loca = find_table(file, start, "loca"),
                   .gpos = find_table(file, start, "GPOS"),
                   .long_offsets = offset_format,
                   .glyph_count = sfnt_u16(find_table(file, start, "maxp"), 4)};
    const bool valid =
        sfnt_u16(head, 18) >= 16 && offset_format <= 1 && font->glyph_count &&
        sfnt_u16(find_table(file, start, "hhea"), 34) &&
        character_maps_valid(find_table(file, start, "cmap")) &&
        (font->glyf.data ? font->glyf.data > file.data : checksum_matches(file, start, "CFF "));
    return valid || job_fail(job, path, "is a damaged font; copy it again");
}

// --- TrueType outlines

static size_t glyph_offset(const Sfnt *font, size_t glyph) {
    return font->long_offsets ? sfnt_u32(font->loca, 4 * glyph)
                              : 2 * sfnt_u16(font->loca, 2 * glyph);
}

static bool contours_valid(KilnBytes outline, unsigned count, unsigned *points_left) {
    unsigned points = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned end = sfnt_u16(outline, GLYPH_HEADER_BYTES + 2 * i) + 1;
        if (end <= points)
            return false;
        points = end;
    }
    if (points > *points_left)
        return false;
    *points_left -= points;
    return kiln_has(outline, GLYPH_HEADER_BYTES, 2 * (size_t)count);
}

// Each component counts as some points too, which ends a glyph that holds itself.
static bool outline_valid(const Sfnt *font, unsigned glyph, unsigned *points_left) {
    enum { WORDS = 1, OFFSETS = 2, SCALE = 8, MORE = 0x20, TWO_SCALES = 0x40, MATRIX = 0x80 };
    enum { COMPONENT_POINTS = 128 };
    if (glyph >= font->glyph_count ||
        !kiln_has(font->loca, 0, (glyph + 2U) << (1 + font->long_offsets)))
        return false;
    const size_t start = glyph_offset(font, glyph), end = glyph_offset(font, glyph + 1);
    const KilnBytes outline = kiln_slice(font->glyf, start, end - start);
    const int contours = (int16_t)sfnt_u16(outline, 0);
    if (outline.size < GLYPH_HEADER_BYTES)
        return start == end;
    if (contours >= 0)
        return contours_valid(outline, (unsigned)contours, points_left);

    size_t at = GLYPH_HEADER_BYTES;
    for (unsigned flags = MORE; flags & MORE;) {
        flags = sfnt_u16(outline, at);
        if (!(flags & OFFSETS) || *points_left < COMPONENT_POINTS)
            return false;
        *points_left -= COMPONENT_POINTS;
        if (!outline_valid(font, sfnt_u16(outline, at + 2), points_left))
            return false;
        at += flags & WORDS ? 8 : 6;
        if (flags & SCALE)
            at += 2;
        else if (flags & (TWO_SCALES | MATRIX))
            at += flags & TWO_SCALES ? 4 : 8;
    }
    return at <= outline.size;
}

bool sfnt_glyph_valid(const Sfnt *font, unsigned glyph) {
    unsigned points_left = 1 << 15;
    return font->glyf.data ? outline_valid(font, glyph, &points_left) : glyph < font->glyph_count;
}
