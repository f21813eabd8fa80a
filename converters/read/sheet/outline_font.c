// TrueType and OpenType fonts, drawn at one size as white glyphs on clear.
#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/encoding.h"
#include "converters/base/input.h"
#include "converters/base/numbers.h"
#include "converters/read/sheet/font_table.h"
#include "converters/read/sheet/gpos.h"

enum { PAIR_LIMIT = 1 << 18, LOOK_UP_LIMIT = 1 << 28, OFFSET_LIMIT = 8192 };

typedef struct {
    Job *job;
    const char *path;
    FontTable *table;
    Sfnt sfnt;
    stbtt_fontinfo info;
    float scale;           // pixels to one of the font's units
    Numbers codes, glyphs; // of the characters that it has
} OutlineFont;

// --- Which characters

static bool add_codes(Job *job, const char *path, const char *text, Numbers *codes) {
    const KilnBytes wide = encoding_convert(job->arena, "UTF-32LE", "UTF-8", text_bytes(text));
    if (!wide.data)
        return job_fail(job, path, "gives characters that are not in UTF-8; save them as that");
    for (size_t at = 0; at < wide.size; at += 4)
        if (kiln_le32(wide.data + at) >= ' ')
            LIST_PUSH(job->arena, codes, kiln_le32(wide.data + at));
    numbers_tidy(codes);
    return true;
}

static bool choose_codes(const Atlas *atlas, Numbers *codes, bool *chosen) {
    Job *job = atlas->job;
    const SheetOptions *options = &atlas->settings->options;
    *chosen = options->characters || options->character_files.count;
    for (unsigned code = ' '; code <= (*chosen ? ' ' : '~'); code++)
        LIST_PUSH(job->arena, codes, code);
    if (options->characters && !add_codes(job, atlas->path, options->characters, codes))
        return false;
    for (size_t i = 0; i < options->character_files.count; i++) {
        const char *path = options->character_files.items[i];
        char *text;
        if (!input_text(job, path, &text) || !add_codes(job, path, text, codes))
            return false;
    }
    return true;
}

static bool find_glyphs(OutlineFont *font) {
    enum { NAMED = 8 };
    Arena *arena = font->job->arena;
    Numbers wanted = {0};
    bool chosen;
    if (!choose_codes(font->table->atlas, &wanted, &chosen))
        return false;
    KilnWriter missing = arena_writer(arena);
    size_t missing_count = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        const unsigned glyph = (unsigned)stbtt_FindGlyphIndex(&font->info, (int)wanted.items[i]);
        if (glyph) {
            LIST_PUSH(arena, &font->codes, wanted.items[i]);
            LIST_PUSH(arena, &font->glyphs, glyph);
        } else if (missing_count++ < NAMED) {
            write_format(&missing, " U+%04X", wanted.items[i]);
        }
    }
    if (!font->codes.count)
        return job_fail(font->job, font->path,
                        "has none of the characters; name others with --characters");
    if (missing_count)
        job_say(font->job, chosen ? KILN_WARNING : KILN_NOTE, font->path, 0,
                "lacks %zu of the characters, which will not be drawn:%s%s", missing_count,
                written_text(&missing), missing_count > NAMED ? " ..." : "");
    return true;
}

// --- Glyphs

typedef struct {
    stbtt_vertex *vertices;
    int count;
    SheetRegion box; // in pixels from the pen on the baseline, with a column to spare
} Outline;

// From the points themselves, since a font's own boxes can be wrong.
static SheetRegion box_of(const Outline *outline, float scale) {
    int low[2] = {INT16_MAX, INT16_MAX}, high[2] = {INT16_MIN, INT16_MIN};
    for (const stbtt_vertex *at = outline->vertices; at < outline->vertices + outline->count;
         at++) {
        const int points[3][2] = {{at->x, at->y}, {at->cx, at->cy}, {at->cx1, at->cy1}};
        const int used = 1 + (at->type >= STBTT_vcurve) + (at->type == STBTT_vcubic);
        for (int i = 0; i < 2 * used; i++) {
            low[i % 2] = KILN_MIN(low[i % 2], points[i / 2][i % 2]);
            high[i % 2] = KILN_MAX(high[i % 2], points[i / 2][i % 2]);
        }
    }
    const int64_t left = (int64_t)floorf((float)low[0] * scale) - 1;
    const int64_t top = (int64_t)floorf((float)-high[1] * scale);
    return (SheetRegion){left, top, (int64_t)ceilf((float)high[0] * scale) + 1 - left,
                         (int64_t)ceilf((float)-low[1] * scale) - top};
}

static uint8_t *coverage_of(const OutlineFont *font, const Outline *outline, float shift) {
    const SheetRegion box = outline->box;
    stbtt__bitmap bitmap = {.w = (int)box.width, .h = (int)box.height, .stride = (int)box.width};
    bitmap.pixels = ARENA_NEW(font->job->arena, uint8_t, (size_t)(box.width * box.height));
    stbtt_Rasterize(&bitmap, 0.35F, outline->vertices, outline->count, font->scale, font->scale,
                    shift, 0, (int)box.x, (int)box.y, true, font->job->arena);
    return bitmap.pixels;
}

// In place of hinting, a glyph moves by up to half a pixel to where its stems are sharpest.
static uint8_t *sharpest_coverage(const OutlineFont *font, const Outline *outline) {
    static const float shifts[] = {0, -0.125F, 0.125F, -0.25F, 0.25F, -0.375F, 0.375F, -0.5F};
    uint8_t *best = NULL;
    uint64_t most = 0;
    for (size_t i = 0; i < KILN_COUNT(shifts); i++) {
        uint8_t *coverage = coverage_of(font, outline, shifts[i]);
        uint64_t energy = 0;
        for (int64_t at = 0; at < outline->box.width * outline->box.height; at++)
            energy += (uint64_t)(coverage[at] * coverage[at]);
        const bool better = !best || energy > most + most / 64;
        arena_release(font->job->arena, better ? best : coverage);
        best = better ? coverage : best;
        most = better ? energy : most;
    }
    return best;
}

static bool draw_outline(OutlineFont *font, unsigned code, const Outline *outline, Image *picture) {
    enum { SOLID_FROM = 100 }; // under half, so that a stem that falls on two pixels is not lost
    Atlas *atlas = font->table->atlas;
    const SheetRegion box = outline->box;
    if (KILN_MAX(box.width, box.height) > KILN_SHEET_LARGEST_SIDE ||
        KILN_MAX(llabs(box.x), llabs(box.y)) > OFFSET_LIMIT)
        return job_fail(font->job, font->path,
                        "has a glyph for U+%04X that is far larger than its em", code);
    if (!atlas_spend(atlas, 8 * (box.width + outline->count) * box.height))
        return false;
    const uint8_t *coverage = sharpest_coverage(font, outline);
    *picture = image_new(font->job->arena, (unsigned)box.width, (unsigned)box.height);
    for (size_t i = 0; i < image_area(picture); i++)
        picture->pixels[i] = (Rgba){255, 255, 255, coverage[i]};
    if (atlas->settings->hard_alpha)
        image_cut_alpha(picture, SOLID_FROM);
    arena_release(font->job->arena, coverage);
    return true;
}

static int64_t in_pixels(const OutlineFont *font, int units) {
    const long pixels = lroundf((float)units * font->scale);
    return KILN_CLAMP(pixels, -OFFSET_LIMIT, OFFSET_LIMIT);
}

static bool add_glyph(OutlineFont *font, unsigned code, unsigned glyph) {
    if (!sfnt_glyph_valid(&font->sfnt, glyph))
        return job_fail(
            font->job, font->path,
            "has a glyph for U+%04X that is damaged, or joins its parts by their points", code);
    Outline outline = {0};
    Image picture = {0};
    outline.count = stbtt_GetGlyphShape(&font->info, (int)glyph, &outline.vertices);
    if (outline.count)
        outline.box = box_of(&outline, font->scale);
    if (outline.box.height && !draw_outline(font, code, &outline, &picture))
        return false;
    stbtt_FreeShape(&font->info, outline.vertices);
    int advance, bearing;
    stbtt_GetGlyphHMetrics(&font->info, (int)glyph, &advance, &bearing);
    return font_table_add_glyph(font->table, code, &picture, outline.box.x,
                                font->table->base + outline.box.y, in_pixels(font, advance));
}

// --- Kerning

// Like a shaper, it takes the older "kern" table only from a font whose GPOS does not kern.
static bool add_pairs(OutlineFont *font) {
    Arena *arena = font->job->arena;
    const PairTables tables = gpos_kerning_tables(arena, font->sfnt.gpos);
    const unsigned *glyphs = font->glyphs.items;
    const size_t count = font->glyphs.count;
    int *amounts = ARENA_NEW(arena, int, count);
    font->info.gpos = 0;
    for (size_t i = 0, work = 0; i < count && (tables.count || font->info.kern); i++) {
        memset(amounts, 0, count * sizeof *amounts);
        work += tables.count ? gpos_kern(arena, &tables, glyphs[i], glyphs, count, amounts) : count;
        for (size_t j = 0; j < count; j++) {
            if (!tables.count)
                amounts[j] = stbtt_GetGlyphKernAdvance(&font->info, (int)glyphs[i], (int)glyphs[j]);
            if (amounts[j] && in_pixels(font, amounts[j]))
                font_table_add_pair(font->table, font->codes.items[i], font->codes.items[j],
                                    in_pixels(font, amounts[j]));
        }
        if (work > LOOK_UP_LIMIT || font->table->pairs.count > PAIR_LIMIT)
            return job_fail(font->job, font->path,
                            "has too many kerning pairs among its %zu characters; take fewer",
                            count);
    }
    return true;
}

bool outline_font_read(Atlas *atlas) {
    Job *job = atlas->job;
    OutlineFont font = {.job = job, .path = atlas->path, .table = font_table_new(atlas)};
    KilnBytes file;
    if (!input_bytes(job, font.path, &file) || !sfnt_open(job, font.path, file, &font.sfnt))
        return false;
    arena_release(job->arena, file.data);
    font.info.userdata = job->arena;
    if (!stbtt_InitFont(&font.info, font.sfnt.data, (int)font.sfnt.start))
        return job_fail(job, font.path, "is damaged, or maps no Unicode characters to its glyphs");
    const int size = atlas->settings->options.font_size;
    font.scale =
        stbtt_ScaleForMappingEmToPixels(&font.info, (float)(size ? size : DEFAULT_FONT_SIZE));
    int ascent, descent, gap;
    stbtt_GetFontVMetrics(&font.info, &ascent, &descent, &gap);
    font.table->base = in_pixels(&font, ascent);
    font.table->line_height = KILN_MAX(in_pixels(&font, ascent - descent + gap), 1);

    if (!find_glyphs(&font))
        return false;
    for (size_t i = 0; i < font.codes.count; i++)
        if (!add_glyph(&font, font.codes.items[i], font.glyphs.items[i]))
            return false;
    if (!add_pairs(&font) || !font_table_finish(font.table))
        return false;
    for (size_t i = 0; i < atlas->sheet->page_count; i++)
        if (!atlas_prepare_image(atlas, font.path, &atlas->sheet->pages[i]))
            return false;
    return true;
}
