// Where the glyphs of a text and the tiles of a map go on the screen, for every console. It is
// inline because a frame takes hundreds of each.
#ifndef KILN_COMMON_LAYOUT_H
#define KILN_COMMON_LAYOUT_H

#include "formats/font.h"
#include "formats/tilemap.h"

// Takes one UTF-8 character off the text. A stray byte stands for itself, as in Latin-1.
static inline uint32_t kiln_next_code(const char **text) {
    const uint8_t *const at = (const uint8_t *)*text;
    const size_t length = 1U + (*at >= 0xC0) + (*at >= 0xE0) + (*at >= 0xF0);
    uint32_t code = *at & 0x7FU >> length;
    size_t taken = 1;
    for (; taken < length && (at[taken] & 0xC0) == 0x80; taken++)
        code = code << 6 | (at[taken] & 0x3FU);
    const bool several = length > 1 && taken == length;
    *text += several ? length : 1;
    return several ? code : *at;
}

// Goes along one line. Set the first three fields.
typedef struct {
    const KilnFont *font;
    const char *text;
    int32_t x;
    uint32_t previous;
} KilnPen;

// Gives the next glyph and the `left` of its rectangle, or false at a line feed or the end.
static inline bool kiln_pen_next(KilnPen *pen, KilnGlyph *glyph, int32_t *left) {
    while (*pen->text && *pen->text != '\n') {
        const uint32_t code = kiln_next_code(&pen->text);
        if (!kiln_font_find(pen->font, code, glyph) &&
            !kiln_font_find(pen->font, KILN_GLYPH_FALLBACK, glyph))
            continue;
        if (pen->font->kerning_count)
            pen->x += kiln_font_kerning(pen->font, pen->previous, code);
        *left = pen->x + glyph->x;
        pen->x += glyph->advance;
        pen->previous = code;
        return true;
    }
    return false;
}

// The cells of a layer that a screen shows.
typedef struct {
    int32_t left, top; // of the whole layer, on the screen
    int32_t first_column, end_column, first_row, end_row;
} KilnLayerWindow;

static inline KilnLayerWindow kiln_layer_window(const KilnTileMap *map, const KilnTileLayer *layer,
                                                KilnMapView view) {
    const int32_t width = map->tile_width, height = map->tile_height;
    const KilnMapCorner corner = kiln_tilemap_corner(map, layer, &view);
    const int32_t left = corner.x, top = corner.y;
    return (KilnLayerWindow){
        .left = left,
        .top = top,
        .first_column = KILN_MAX(-left, 0) / width,
        .end_column = KILN_MIN(KILN_DIVIDE_UP(view.width - left, width), map->width),
        .first_row = KILN_MAX(-top, 0) / height,
        .end_row = KILN_MIN(KILN_DIVIDE_UP(view.height - top, height), map->height),
    };
}

// The cell to draw there at that time.
static inline uint16_t kiln_layer_cell(const KilnTileMap *map, unsigned layer, int32_t column,
                                       int32_t row, uint32_t milliseconds) {
    const uint16_t cell = kiln_tilemap_cell(map, layer, (unsigned)column, (unsigned)row);
    return map->step_count ? kiln_tilemap_cell_at(map, cell, milliseconds) : cell;
}

#endif
