// Text in a game's own font, and in the built-in one.
#include "formats/debug_font.h"
#include "runtime/common/layout.h"
#include "runtime/ps1/internal.h"

// Goes along one line from `x`, drawing it if there is a `look`. Returns where the pen ends.
static int32_t walk_line(int depth, const KilnTypeface *typeface, const KilnLook *look,
                         const char **text, int32_t x, int32_t y) {
    KilnPen pen = {.font = &typeface->table, .text = *text, .x = x};
    KilnGlyph glyph;
    for (int32_t left; kiln_pen_next(&pen, &glyph, &left);)
        if (look)
            draw_sheet_rect(depth, typeface->pages, look, &glyph.rect, left, y + glyph.y);
    *text = pen.text;
    return pen.x;
}

int32_t kiln_text_width(const KilnTypeface *typeface, const char *line) {
    return walk_line(0, typeface, NULL, &line, 0, 0);
}

void kiln_text(int depth, const KilnTypeface *typeface, const KilnLook *look, const char *format,
               ...) {
    char text[TEXT_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    kiln_format_list(text, sizeof text, format, arguments);
    va_end(arguments);

    const char *at = text;
    for (int32_t y = 0; *at; y += typeface->table.line_height) {
        const int32_t x = look->centred ? -kiln_text_width(typeface, at) / 2 : 0;
        walk_line(depth, typeface, look, &at, x, y);
        at += *at == '\n';
    }
}

// Covers a glyph with a few rectangles: each is a run in a row, carried down as far as it goes.
static void draw_debug_glyph(char character, int32_t x, int32_t y) {
    const uint8_t *const glyph = kiln_debug_glyph(character);
    uint32_t rows[KILN_DEBUG_FONT_HEIGHT + 1] = {0};
    for (size_t row = 0; row < KILN_DEBUG_FONT_HEIGHT; row++)
        rows[row] = glyph[row];
    for (int32_t row = 0; row < KILN_DEBUG_FONT_HEIGHT; row++) {
        for (int32_t bit = 0; rows[row]; bit++) {
            KilnArea area = {0, y + row, 0, 0};
            uint32_t run = 0;
            for (; rows[row] >> bit & 1; bit++, area.width++)
                run |= 1U << bit;
            for (; run && (rows[row + area.height] & run) == run; area.height++)
                rows[row + area.height] &= ~run;
            area.x = x + KILN_DEBUG_FONT_WIDTH - bit;
            if (run)
                kiln_rectangle(KILN_TOP_OVERLAY, area, KILN_RGB(255, 255, 255), KILN_SOLID);
        }
    }
}

void kiln_debug_text(int32_t x, int32_t y, const char *format, ...) {
    char text[TEXT_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    kiln_format_list(text, sizeof text, format, arguments);
    va_end(arguments);

    int32_t pen = x;
    for (const char *at = text; *at; at++) {
        if (*at == '\n' || pen + KILN_DEBUG_FONT_WIDTH > kiln_frame.width) {
            pen = x;
            y += KILN_DEBUG_FONT_LINE;
        }
        if (*at != '\n') {
            draw_debug_glyph(*at, pen, y);
            pen += KILN_DEBUG_FONT_ADVANCE;
        }
    }
}
