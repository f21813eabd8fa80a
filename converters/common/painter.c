#include "converters/common/painter.h"

#include <inttypes.h>

#include "converters/common/pages.h"
#include "converters/read/image/blend.h"
#include "converters/reduce/image/alpha.h"
#include "converters/reduce/image/quantise.h"

enum { FRAMES_ACROSS = 16, GLYPHS_ACROSS = 32 };

// A picture is gone through twice: to learn which pages and palettes it needs, and then to draw it.
typedef struct {
    Painter *painter;
    bool drawing, failed;
    bool covered;   // some layer has a tile in every cell
    bool all_solid; // then, if no page has a clear texel, no index is clear
    LIST(Image) sources;
    uint16_t numbers[KILN_SHEET_PAGE_LIMIT][KILN_SHEET_PALETTE_LIMIT]; // of those, from 1
} Painting;

static const Image *source_of(Painting *painting, KilnSheetRect rect) {
    Painter *painter = painting->painter;
    uint16_t *number = &painting->numbers[rect.page][rect.palette];
    if (!*number) {
        const char *path;
        Image image;
        if (!page_find(painter->job, painter->path, painter->first_page, rect.page, &path) ||
            !page_picture(painter->job, path, painter->palette + rect.palette, &image))
            return NULL;
        LIST_PUSH(painter->job->arena, &painting->sources, image);
        *number = (uint16_t)painting->sources.count;
    }
    const Image *page = &painting->sources.items[*number - 1];
    if (rect.u + rect.width <= (int)page->width && rect.v + rect.height <= (int)page->height)
        return page;
    (void)job_fail(painter->job, painter->path,
                   "points outside its page %u; the two are not from one conversion", rect.page);
    return NULL;
}

// `from` moves by `step` for each pixel. An indexed canvas has its clear colour at 0.
static void paint_row(const Painting *painting, size_t to, const Image *page, int64_t from,
                      int step, int64_t count) {
    const Image *canvas = &painting->painter->canvas;
    if (canvas->indices) {
        uint8_t *restrict row = canvas->indices + to;
        const uint8_t *restrict texels = page->indices + from;
        for (int64_t x = 0; x < count; x++)
            row[x] = texels[x * step] || painting->all_solid ? texels[x * step] : row[x];
        return;
    }
    Rgba *row = canvas->pixels + to;
    for (int64_t x = 0; x < count; x++) {
        const Rgba texel = page->pixels[from + x * step];
        row[x] = texel.a == 255 ? texel : layer_blend(LAYER_NORMAL, row[x], texel, 255);
    }
}

// `flips` are a cell's. What falls outside the canvas is dropped.
static void paint(Painting *painting, KilnSheetRect rect, int64_t left, int64_t top,
                  unsigned flips) {
    const Image *page = painting->failed ? NULL : source_of(painting, rect);
    const Image *canvas = &painting->painter->canvas;
    painting->failed = !page;
    const int64_t x = KILN_MAX(-left, 0), count = KILN_MIN(rect.width, canvas->width - left) - x;
    if (!page || !painting->drawing || count <= 0)
        return;
    const bool mirrored = flips & KILN_CELL_FLIP_X;
    const int64_t u = rect.u + (mirrored ? rect.width - 1 - x : x);
    for (int64_t y = KILN_MAX(-top, 0); y < KILN_MIN(rect.height, canvas->height - top); y++) {
        const int64_t v = rect.v + (flips & KILN_CELL_FLIP_Y ? rect.height - 1 - y : y);
        paint_row(painting, (size_t)((top + y) * canvas->width + left + x), page,
                  v * page->width + u, mirrored ? -1 : 1, count);
    }
}

// A byte a pixel is a quarter of the memory and of the compressor's time.
static bool share_indices(Painting *painting) {
    Arena *arena = painting->painter->job->arena;
    Image *sources = painting->sources.items, *canvas = &painting->painter->canvas;
    const size_t count = painting->sources.count;
    painting->all_solid = painting->covered;
    for (size_t i = 0; i < count; i++) {
        painting->all_solid &= image_is_opaque(&sources[i]);
        for (size_t at = 0; at < image_area(&sources[i]); at++)
            if (sources[i].pixels[at].a % 255)
                return false;
        sources[i].indices = NULL;
    }
    const QuantiseSettings exact = {.space = {.bits = {8, 8, 8}, .alpha = ALPHA_CUT_OUT},
                                    .colours = PALETTE_LIMIT,
                                    .wants_clear = !painting->all_solid};
    if (!count || colours_needed(sources, count, &exact.space) > PALETTE_LIMIT)
        return false;
    const Quantised shared = quantise(arena, sources, count, &exact);
    if (shared.palette.colours[0].a && !painting->all_solid)
        return false;
    for (size_t i = 0; i < count; i++)
        sources[i].indices = shared.indices[i];
    canvas->palette = arena_copy(arena, &shared.palette, sizeof(Palette));
    canvas->indices = ARENA_NEW(arena, uint8_t, image_area(canvas));
    return true;
}

static bool paint_twice(Painter *painter, int64_t width, int64_t height,
                        void (*draw)(Painting *painting, const void *table), const void *table) {
    if (KILN_MAX(width, height) > IMAGE_SIDE_LIMIT)
        return job_fail(painter->job, painter->path,
                        "would make a picture of %" PRId64 "x%" PRId64
                        " pixels, and the limit is %d a side",
                        width, height, IMAGE_SIDE_LIMIT);
    painter->canvas =
        (Image){.width = (unsigned)KILN_MAX(width, 1), .height = (unsigned)KILN_MAX(height, 1)};
    Painting painting = {.painter = painter};
    draw(&painting, table);
    if (painting.failed)
        return false;
    if (!share_indices(&painting))
        painter->canvas =
            image_new(painter->job->arena, painter->canvas.width, painter->canvas.height);
    painting.drawing = true;
    draw(&painting, table);
    return true;
}

// --- Sprite sheets

static void draw_frames(Painting *painting, const void *table) {
    const KilnSprites *sprites = table;
    const Image *canvas = &painting->painter->canvas;
    for (unsigned i = 0; i < sprites->frame_count; i++) {
        const int64_t width = canvas->width / KILN_MIN(sprites->frame_count, FRAMES_ACROSS);
        const int64_t height =
            (int64_t)canvas->height / KILN_DIVIDE_UP(sprites->frame_count, FRAMES_ACROSS);
        const KilnSpriteFrame frame = kiln_sprites_frame(sprites, i);
        paint(painting, frame.rect, i % FRAMES_ACROSS * width + frame.x,
              i / FRAMES_ACROSS * height + frame.y, 0);
    }
}

bool paint_sprites(Painter *painter, const KilnSprites *sprites) {
    int64_t width = 0, height = 0;
    for (unsigned i = 0; i < sprites->frame_count; i++) {
        width = KILN_MAX(width, kiln_sprites_frame(sprites, i).full_width);
        height = KILN_MAX(height, kiln_sprites_frame(sprites, i).full_height);
    }
    return paint_twice(painter, width * KILN_MIN(sprites->frame_count, FRAMES_ACROSS),
                       height * KILN_DIVIDE_UP(sprites->frame_count, FRAMES_ACROSS), draw_frames,
                       sprites);
}

// --- Fonts

// Where the pen stands for glyph `index`, given where it stood for the one before.
static int64_t next_pen(const KilnFont *font, uint32_t index, int64_t pen) {
    if (index % GLYPHS_ACROSS == 0)
        return 0;
    const KilnGlyph before = kiln_font_glyph(font, index - 1);
    return pen + before.advance +
           kiln_font_kerning(font, before.code, kiln_font_glyph(font, index).code);
}

static void draw_glyphs(Painting *painting, const void *table) {
    const KilnFont *font = table;
    int64_t pen = 0;
    for (uint32_t i = 0; i < font->glyph_count; i++) {
        const KilnGlyph glyph = kiln_font_glyph(font, i);
        pen = next_pen(font, i, pen);
        paint(painting, glyph.rect, pen + glyph.x,
              (int64_t)(i / GLYPHS_ACROSS) * font->line_height + glyph.y, 0);
    }
}

bool paint_font(Painter *painter, const KilnFont *font) {
    int64_t width = 0, pen = 0;
    for (uint32_t i = 0; i < font->glyph_count; i++) {
        const KilnGlyph glyph = kiln_font_glyph(font, i);
        pen = next_pen(font, i, pen);
        width = KILN_MAX(width, pen + KILN_MAX(glyph.x + glyph.rect.width, glyph.advance));
    }
    return paint_twice(painter, width,
                       (int64_t)font->line_height *
                           KILN_DIVIDE_UP(font->glyph_count, GLYPHS_ACROSS),
                       draw_glyphs, font);
}

// --- Maps

typedef struct {
    const KilnTileMap *table;
    const KilnMapData *data;
    KilnMapView view; // starts where the backmost tile layer does
} ShownMap;

static void draw_tiles(Painting *painting, const ShownMap *shown, unsigned number) {
    const KilnTileMap *map = shown->table;
    const KilnTileLayer layer = kiln_tilemap_layer(map, number);
    bool covers = layer.visible && layer.x == shown->view.x && layer.y == shown->view.y;
    for (unsigned y = 0; layer.visible && y < map->height; y++) {
        for (unsigned x = 0; x < map->width; x++) {
            const uint16_t cell =
                kiln_tilemap_cell_at(map, kiln_tilemap_cell(map, number, x, y), 0);
            covers &= cell != KILN_CELL_EMPTY;
            if (cell == KILN_CELL_EMPTY)
                continue;
            const KilnTile tile = kiln_tilemap_tile(map, cell);
            const KilnSheetRect rect = {.page = tile.page,
                                        .u = tile.u,
                                        .v = tile.v,
                                        .width = map->tile_width,
                                        .height = map->tile_height,
                                        .palette = tile.palette};
            paint(painting, rect, (int64_t)x * rect.width + layer.x - shown->view.x,
                  (int64_t)y * rect.height + layer.y - shown->view.y, cell);
        }
    }
    painting->covered |= covers;
}

static void draw_part(void *painting, const KilnMapPart *part) {
    paint(painting, part->rect, part->x, part->y, 0);
}

static void draw_layers(Painting *painting, const void *table) {
    const ShownMap *shown = table;
    for (unsigned i = 0; !shown->data && i < shown->table->layer_count; i++)
        draw_tiles(painting, shown, i);
    for (unsigned i = 0; shown->data && i < shown->data->counts[KILN_MAP_LAYERS]; i++) {
        KilnMapLayer layer = kiln_mapdata_layer(shown->data, i);
        layer.look.parallax_x = layer.look.parallax_y = KILN_PARALLAX_ONE;
        if (layer.kind == KILN_TILE_LAYER)
            draw_tiles(painting, shown, layer.number);
        else if (layer.look.visible)
            kiln_mapdata_draw(shown->data, &layer, &shown->view, draw_part, painting);
    }
}

bool paint_tilemap(Painter *painter, const KilnTileMap *map, const KilnMapData *data) {
    const int64_t width = (int64_t)map->width * map->tile_width;
    const int64_t height = (int64_t)map->height * map->tile_height;
    const KilnTileLayer back = map->layer_count ? kiln_tilemap_layer(map, 0) : (KilnTileLayer){0};
    const ShownMap shown = {
        .table = map,
        .data = data,
        .view = {.x = back.x, .y = back.y, .width = (int32_t)width, .height = (int32_t)height}};
    return paint_twice(painter, width, height, draw_layers, &shown);
}
