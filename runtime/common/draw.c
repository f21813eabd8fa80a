// Cuts pictures, frames, text and map layers into rectangles for kiln_blit().
#include "formats/debug_font.h"
#include "runtime/common/blit.h"
#include "runtime/common/layout.h"

// Cuts a span to what lies between 0 and `limit`, and gives the texels that its source loses at its
// start.
static int32_t clip_span(int32_t *start, int32_t *length, int32_t limit, bool flipped) {
    const int32_t before = KILN_MAX(-*start, 0), after = KILN_MAX(*start + *length - limit, 0);
    *start += before;
    *length -= before + after;
    return flipped ? after : before;
}

static inline void clip_and_blit(const KilnSurface *surface, const KilnPicture *picture,
                                 KilnBlit *blit) {
    if (blit->u + blit->width > picture->width || blit->v + blit->height > picture->height)
        return;
    if (blit->x < 0 || blit->x + blit->width > surface->width)
        blit->u += clip_span(&blit->x, &blit->width, surface->width, blit->flip_x);
    if (blit->y < 0 || blit->y + blit->height > surface->height)
        blit->v += clip_span(&blit->y, &blit->height, surface->height, blit->flip_y);
    if (blit->width > 0 && blit->height > 0)
        kiln_blit(surface, picture, blit);
}

void kiln_draw_box(const KilnSurface *surface, KilnRegion box, uint32_t colour) {
    clip_span(&box.x, &box.width, surface->width, false);
    clip_span(&box.y, &box.height, surface->height, false);
    if (box.width > 0 && box.height > 0)
        kiln_fill(surface, &box, colour);
}

void kiln_draw_clear(const KilnSurface *surface, uint32_t colour) {
    kiln_draw_box(surface, (KilnRegion){.width = surface->width, .height = surface->height},
                  colour);
}

// `x` and `y` count from the place to the part's top left corner, before any flip.
static void draw_offset(const KilnSurface *surface, const KilnPicture *picture,
                        const KilnRegion *part, const KilnPlace *place, int32_t x, int32_t y) {
    KilnBlit blit = {.x = place->x + (place->flip_x ? -x - part->width : x),
                     .y = place->y + (place->flip_y ? -y - part->height : y),
                     .u = part->x,
                     .v = part->y,
                     .width = part->width,
                     .height = part->height,
                     .flip_x = place->flip_x,
                     .flip_y = place->flip_y,
                     .fade = place->fade};
    clip_and_blit(surface, picture, &blit);
}

void kiln_draw_region(const KilnSurface *surface, const KilnPicture *picture, KilnRegion part,
                      KilnPlace place) {
    if (part.x >= 0 && part.y >= 0)
        draw_offset(surface, picture, &part, &place, place.centred ? -part.width / 2 : 0,
                    place.centred ? -part.height / 2 : 0);
}

void kiln_draw_picture(const KilnSurface *surface, const KilnPicture *picture, KilnPlace place) {
    kiln_draw_region(surface, picture,
                     (KilnRegion){.width = picture->width, .height = picture->height}, place);
}

// Most tables have one page. The view of any other is kept for as long as it is the one wanted.
typedef struct {
    unsigned number;
    KilnPicture picture;
} OtherPage;

static inline const KilnPicture *page_of(const KilnPages *pages, unsigned number,
                                         OtherPage *other) {
    if (!number)
        return &pages->first;
    if (other->number != number) {
        const KilnArchiveEntry entry = kiln_archive_entry(&pages->scene, pages->entries[number]);
        kiln_picture_view(kiln_archive_bytes(&pages->scene, &entry), &other->picture);
        other->number = number;
    }
    return &other->picture;
}

static KilnRegion region_of(const KilnSheetRect *rect) {
    return (KilnRegion){.x = rect->u, .y = rect->v, .width = rect->width, .height = rect->height};
}

void kiln_draw_frame(const KilnSurface *surface, const KilnPagedSheet *sheet, unsigned frame,
                     KilnPlace place) {
    if (frame >= sheet->table.frame_count)
        return;
    const KilnSpriteFrame found = kiln_sprites_frame(&sheet->table, frame);
    const KilnRegion part = region_of(&found.rect);
    OtherPage other;
    other.number = 0;
    draw_offset(surface, page_of(&sheet->pages, found.rect.page, &other), &part, &place,
                found.x - (place.centred ? found.full_width / 2 : 0),
                found.y - (place.centred ? found.full_height / 2 : 0));
}

void kiln_draw_animation(const KilnSurface *surface, const KilnPagedSheet *sheet, const char *tag,
                         uint32_t milliseconds, KilnPlace place) {
    KilnSpriteTag found;
    if (kiln_sprites_find_tag(&sheet->table, tag, &found))
        kiln_draw_frame(surface, sheet, kiln_sprites_frame_at(&sheet->table, &found, milliseconds),
                        place);
}

int32_t kiln_line_width(const KilnPagedFont *font, const char *line) {
    KilnPen pen = {.font = &font->table, .text = line};
    KilnGlyph glyph;
    for (int32_t left; kiln_pen_next(&pen, &glyph, &left);) {
    }
    return pen.x;
}

void kiln_draw_text(const KilnSurface *surface, const KilnPagedFont *font, const char *text,
                    KilnPlace place) {
    OtherPage other = {0};
    for (int32_t y = 0; *text; y += font->table.line_height) {
        KilnPen pen = {.font = &font->table,
                       .text = text,
                       .x = place.centred ? -kiln_line_width(font, text) / 2 : 0};
        KilnGlyph glyph;
        for (int32_t left; kiln_pen_next(&pen, &glyph, &left);) {
            const KilnRegion part = region_of(&glyph.rect);
            draw_offset(surface, page_of(&font->pages, glyph.rect.page, &other), &part, &place,
                        left, y + glyph.y);
        }
        text = pen.text + (*pen.text == '\n');
    }
}

static KilnMapView view_of(const KilnSurface *surface, int32_t x, int32_t y) {
    return (KilnMapView){.x = x, .y = y, .width = surface->width, .height = surface->height};
}

void kiln_draw_layer(const KilnSurface *surface, const KilnPagedMap *map, unsigned layer, int32_t x,
                     int32_t y, uint32_t milliseconds) {
    const KilnTileMap *const table = &map->table;
    if (layer >= table->layer_count)
        return;
    const KilnTileLayer found = kiln_tilemap_layer(table, layer);
    const KilnLayerWindow window = kiln_layer_window(table, &found, view_of(surface, x, y));
    OtherPage other = {0};
    for (int32_t row = window.first_row; row < window.end_row; row++) {
        for (int32_t column = window.first_column; column < window.end_column; column++) {
            const uint16_t cell = kiln_layer_cell(table, layer, column, row, milliseconds);
            if (cell == KILN_CELL_EMPTY)
                continue;
            const KilnTile tile = kiln_tilemap_tile(table, cell);
            KilnBlit blit = {.x = window.left + column * table->tile_width,
                             .y = window.top + row * table->tile_height,
                             .u = tile.u,
                             .v = tile.v,
                             .width = table->tile_width,
                             .height = table->tile_height,
                             .flip_x = cell & KILN_CELL_FLIP_X,
                             .flip_y = cell & KILN_CELL_FLIP_Y,
                             .fade = (uint8_t)(UINT8_MAX - found.opacity)};
            clip_and_blit(surface, page_of(&map->pages, tile.page, &other), &blit);
        }
    }
}

typedef struct {
    const KilnSurface *surface;
    const KilnPages *pages;
    KilnPlace place;
    OtherPage other;
} PartStyle;

static void draw_part(void *context, const KilnMapPart *part) {
    PartStyle *style = context;
    const KilnRegion region = region_of(&part->rect);
    draw_offset(style->surface, page_of(style->pages, part->rect.page, &style->other), &region,
                &style->place, part->x, part->y);
}

void kiln_draw_layer_pictures(const KilnSurface *surface, const KilnPagedMap *map,
                              const KilnMapData *data, const KilnMapLayer *layer, int32_t x,
                              int32_t y) {
    const KilnMapView view = view_of(surface, x, y);
    PartStyle style = {.surface = surface,
                       .pages = &map->pages,
                       .place.fade = (uint8_t)(UINT8_MAX - layer->look.opacity)};
    kiln_mapdata_draw(data, layer, &view, draw_part, &style);
}

// A box for each run of pixels in a row.
static void draw_debug_glyph(const KilnSurface *surface, int32_t x, int32_t y, uint32_t colour,
                             const uint8_t *glyph) {
    for (int32_t row = 0; row < KILN_DEBUG_FONT_HEIGHT; row++) {
        KilnRegion run = {.x = x + KILN_DEBUG_FONT_WIDTH, .y = y + row, .height = 1};
        for (unsigned bits = glyph[row]; bits || run.width; bits >>= 1, run.x--) {
            if (!(bits & 1) && run.width)
                kiln_draw_box(surface, run, colour);
            run.width = bits & 1 ? run.width + 1 : 0;
        }
    }
}

int32_t kiln_draw_debug_text(const KilnSurface *surface, int32_t x, int32_t y, uint32_t colour,
                             const char *text) {
    for (const int32_t left = x; *text; text++) {
        if (*text == '\n') {
            x = left;
            y += KILN_DEBUG_FONT_LINE;
        } else {
            draw_debug_glyph(surface, x, y, colour, kiln_debug_glyph(*text));
            x += KILN_DEBUG_FONT_ADVANCE;
        }
    }
    return x;
}

const char *kiln_number_text(int32_t number, char room[KILN_NUMBER_BYTES]) {
    char *first = room + KILN_NUMBER_BYTES - 1;
    *first = '\0';
    uint32_t left = number < 0 ? -(uint32_t)number : (uint32_t)number;
    do {
        *--first = (char)('0' + left % 10);
        left /= 10;
    } while (left);
    if (number < 0)
        *--first = '-';
    return first;
}
