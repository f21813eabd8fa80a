#include "converters/read/sheet/gpos.h"

enum { NOT_COVERED = -1, TABLE_LIMIT = 4096 };

// The table whose 16-bit offset stands at `at`; empty for an offset of 0.
static KilnBytes follow(KilnBytes table, size_t at) {
    return sfnt_u16(table, at) ? sfnt_from(table, sfnt_u16(table, at)) : (KilnBytes){0};
}

// The count at `at`, but no more than there is room for after it.
static size_t count_at(KilnBytes table, size_t at, size_t record_bytes) {
    return KILN_MIN(sfnt_u16(table, at), sfnt_from(table, at + 2).size / record_bytes);
}

// --- Which lookups kern

// Each script's default language counts, and no other.
static void mark_kerning_lookups(Arena *arena, KilnBytes gpos, bool *lookups) {
    enum { RECORD_BYTES = 6, SCRIPT_LIMIT = 256, FEATURE_LIMIT = 256 };
    const KilnBytes scripts = follow(gpos, 4), features = follow(gpos, 6);
    bool *seen = ARENA_NEW(arena, bool, UINT16_MAX + 1);
    for (size_t i = 0; i < KILN_MIN(count_at(scripts, 0, RECORD_BYTES), SCRIPT_LIMIT); i++) {
        const KilnBytes language = follow(follow(scripts, 2 + RECORD_BYTES * i + 4), 0);
        for (size_t j = 0; j < KILN_MIN(count_at(language, 4, 2), FEATURE_LIMIT); j++) {
            const size_t index = sfnt_u16(language, 6 + 2 * j), record = 2 + RECORD_BYTES * index;
            if (seen[index] || !kiln_has_text(features, record, "kern"))
                continue;
            seen[index] = true;
            const KilnBytes feature = follow(features, record + 4);
            for (size_t k = 0; k < KILN_MIN(count_at(feature, 2, 2), TABLE_LIMIT); k++)
                lookups[sfnt_u16(feature, 4 + 2 * k)] = true;
        }
    }
    arena_release(arena, seen);
}

PairTables gpos_kerning_tables(Arena *arena, KilnBytes gpos) {
    enum { PAIRS = 2, EXTENSION = 9 };
    bool *wanted = ARENA_NEW(arena, bool, UINT16_MAX + 1);
    mark_kerning_lookups(arena, gpos, wanted);
    const KilnBytes lookups = follow(gpos, 8);
    PairTables tables = {0};
    size_t visited = 0;
    for (unsigned i = 0; i < count_at(lookups, 0, 2); i++) {
        const KilnBytes lookup = follow(lookups, 2 + 2 * (size_t)i);
        for (size_t j = 0; wanted[i] && j < count_at(lookup, 4, 2) && visited < TABLE_LIMIT; j++) {
            const KilnBytes table = follow(lookup, 6 + 2 * j);
            visited++;
            if (sfnt_u16(lookup, 0) == PAIRS)
                LIST_PUSH(arena, &tables, (PairTable){table, i});
            else if (sfnt_u16(lookup, 0) == EXTENSION && sfnt_u16(table, 2) == PAIRS)
                LIST_PUSH(arena, &tables, (PairTable){sfnt_from(table, sfnt_u32(table, 4)), i});
        }
    }
    arena_release(arena, wanted);
    return tables;
}

// --- Looking a pair up

// Records follow the count at `at`, sorted by a first field. Gives where the last one is whose
// field is at most `glyph`, or 0.
static size_t search(KilnBytes table, size_t at, size_t record_bytes, unsigned glyph) {
    size_t low = 0, high = count_at(table, at, record_bytes);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (sfnt_u16(table, at + 2 + middle * record_bytes) <= glyph)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? at + 2 + (low - 1) * record_bytes : 0;
}

// A range is a first glyph, a last, and a value.
static size_t find_range(KilnBytes table, unsigned glyph) {
    const size_t range = search(table, 2, 6, glyph);
    return range && glyph <= sfnt_u16(table, range + 2) ? range : 0;
}

static long coverage_index(KilnBytes coverage, unsigned glyph) {
    if (sfnt_u16(coverage, 0) == 1) {
        const size_t at = search(coverage, 2, 2, glyph);
        return at && sfnt_u16(coverage, at) == glyph ? (long)(at - 4) / 2 : NOT_COVERED;
    }
    const size_t range = find_range(coverage, glyph);
    return range ? (long)(sfnt_u16(coverage, range + 4) + glyph - sfnt_u16(coverage, range))
                 : NOT_COVERED;
}

static size_t class_of(KilnBytes classes, unsigned glyph) {
    if (sfnt_u16(classes, 0) == 1) {
        const unsigned index = glyph - sfnt_u16(classes, 2);
        return index < sfnt_u16(classes, 4) ? sfnt_u16(classes, 6 + 2 * (size_t)index) : 0;
    }
    const size_t range = find_range(classes, glyph);
    return range ? sfnt_u16(classes, range + 4) : 0;
}

// A value record has a field for each bit of its format.
static size_t value_bytes(unsigned format) {
    return 2 * (size_t)__builtin_popcount(format);
}

// False if the table says nothing of the pair, so that the lookup's next is asked.
static bool look_up(KilnBytes table, unsigned first, size_t covered, unsigned second, int *amount) {
    enum { X_ADVANCE = 4 };
    const unsigned format = sfnt_u16(table, 4);
    const size_t values = value_bytes(format) + value_bytes(sfnt_u16(table, 6));
    size_t at;
    if (sfnt_u16(table, 0) == 1) {
        table = follow(table, 10 + 2 * covered);
        at = search(table, 0, 2 + values, second);
        if (!at || sfnt_u16(table, at) != second)
            return false;
        at += 2;
    } else {
        const size_t row = class_of(follow(table, 8), first);
        const size_t column = class_of(follow(table, 10), second);
        if (row >= sfnt_u16(table, 12) || column >= sfnt_u16(table, 14))
            return false;
        at = 16 + (row * sfnt_u16(table, 14) + column) * values;
    }
    if (format & X_ADVANCE)
        *amount += (int16_t)sfnt_u16(table, at + value_bytes(format & (X_ADVANCE - 1)));
    return true;
}

size_t gpos_kern(Arena *arena, const PairTables *tables, unsigned first, const unsigned *glyphs,
                 size_t count, int *amounts) {
    unsigned *settled_by = ARENA_NEW(arena, unsigned, count); // a lookup's number, plus 1
    size_t work = tables->count;
    for (size_t i = 0; i < tables->count; i++) {
        const PairTable *table = &tables->items[i];
        const long covered = coverage_index(follow(table->bytes, 2), first);
        if (covered == NOT_COVERED)
            continue;
        work += count;
        for (size_t j = 0; j < count; j++)
            if (settled_by[j] != table->lookup + 1 &&
                look_up(table->bytes, first, (size_t)covered, glyphs[j], &amounts[j]))
                settled_by[j] = table->lookup + 1;
    }
    arena_release(arena, settled_by);
    return work;
}
