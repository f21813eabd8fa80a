#include "converters/common/painter.h"

#include <inttypes.h>

enum { FRAMES_ACROSS = 16, GLYPHS_ACROSS = 32 };

static bool start(Painter *painter, int64_t width, int64_t height) {
    if (KILN_MAX(width, height) > IMAGE_SIDE_LIMIT)
        return job_fail(painter->job, painter->path,
                        "would make a picture of %" PRId64 "x%" PRId64
                        " pixels, and the limit is %d a side",
                        width, height, IMAGE_SIDE_LIMIT);
    painter->canvas =
        image_new(painter->job->arena, (unsigned)KILN_MAX(width, 1), (unsigned)KILN_MAX(height, 1));
    return true;
}

// `flips` are a cell's. What falls outside the canvas is dropped.
static bool paint(const Painter *painter, KilnSheetRect rect, int64_t left, int64_t top,
                  unsigned flips) {
    const Image *page = &painter->pages[rect.page], *canvas = &painter->canvas;
    if (rect.u + rect.width > (int)page->width || rect.v + rect.height > (int)page->height)
        return job_fail(painter->job, painter->path,
                        "points outside its page %u; the two are not from one conversion",
                        rect.page);
    for (int64_t y = KILN_MAX(-top, 0); y < KILN_MIN(rect.height, canvas->height - top); y++) {
        for (int64_t x = KILN_MAX(-left, 0); x < KILN_MIN(rect.width, canvas->width - left); x++) {
            const int64_t u = rect.u + (flips & KILN_CELL_FLIP_X ? rect.width - 1 - x : x);
            const int64_t v = rect.v + (flips & KILN_CELL_FLIP_Y ? rect.height - 1 - y : y);
            const Rgba texel = page->pixels[v * page->width + u];
            if (texel.a)
                canvas->pixels[(top + y) * canvas->width + left + x] = texel;
        }
    }
    return true;
}

bool paint_sprites(Painter *painter, const KilnSprites *sprites) {
    int64_t width = 0, height = 0;
    for (unsigned i = 0; i < sprites->frame_count; i++) {
        width = KILN_MAX(width, kiln_sprites_frame(sprites, i).full_width);
        height = KILN_MAX(height, kiln_sprites_frame(sprites, i).full_height);
    }
    bool painted = start(painter, width * KILN_MIN(sprites->frame_count, FRAMES_ACROSS),
                         height * KILN_DIVIDE_UP(sprites->frame_count, FRAMES_ACROSS));
    for (unsigned i = 0; painted && i < sprites->frame_count; i++) {
        const KilnSpriteFrame frame = kiln_sprites_frame(sprites, i);
        painted = paint(painter, frame.rect, i % FRAMES_ACROSS * width + frame.x,
                        i / FRAMES_ACROSS * height + frame.y, 0);
    }
    return painted;
}

// Where the pen stands for glyph `index`, given where it stood for the one before.
static int64_t next_pen(const KilnFont *font, uint32_t index, int64_t pen) {
    if (index % GLYPHS_ACROSS == 0)
        return 0;
    const KilnGlyph before = kiln_font_glyph(font, index - 1);
    return pen + before.advance +
           kiln_font_kerning(font, before.code, kiln_font_glyph(font, index).code);
}

bool paint_font(Painter *painter, const KilnFont *font) {
    int64_t width = 0, pen = 0;
    for (uint32_t i = 0; i < font->glyph_count; i++) {
        const KilnGlyph glyph = kiln_font_glyph(font, i);
        pen = next_pen(font, i, pen);
        width = KILN_MAX(width, pen + KILN_MAX(glyph.x + glyph.rect.width, glyph.advance));
    }
    const int64_t line_height = font->line_height;
    bool painted =
        start(painter, width, line_height * KILN_DIVIDE_UP(font->glyph_count, GLYPHS_ACROSS));
    for (uint32_t i = 0; painted && i < font->glyph_count; i++) {
        const KilnGlyph glyph = kiln_font_glyph(font, i);
        pen = next_pen(font, i, pen);
        painted =
            paint(painter, glyph.rect, pen + glyph.x, i / GLYPHS_ACROSS * line_height + glyph.y, 0);
    }
    return painted;
}

static bool paint_layer(const Painter *painter, const KilnTileMap *map, unsigned layer,
                        int64_t left, int64_t top) {
    for (unsigned y = 0; y < map->height; y++) {
        for (unsigned x = 0; x < map->width; x++) {
            const uint16_t cell = kiln_tilemap_cell_at(map, kiln_tilemap_cell(map, layer, x, y), 0);
            if (cell == KILN_CELL_EMPTY)
                continue;
            const KilnTile tile = kiln_tilemap_tile(map, cell);
            const KilnSheetRect rect = {tile.page, tile.u, tile.v, map->tile_width,
                                        map->tile_height};
            if (!paint(painter, rect, left + x * rect.width, top + y * rect.height, cell))
                return false;
        }
    }
    return true;
}

bool paint_tilemap(Painter *painter, const KilnTileMap *map) {
    bool painted = start(painter, (int64_t)map->width * map->tile_width,
                         (int64_t)map->height * map->tile_height);
    for (unsigned i = 0; painted && i < map->layer_count; i++) {
        const KilnTileLayer back = kiln_tilemap_layer(map, 0), layer = kiln_tilemap_layer(map, i);
        painted =
            !layer.visible || paint_layer(painter, map, i, layer.x - back.x, layer.y - back.y);
    }
    return painted;
}
