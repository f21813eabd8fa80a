// Draws from sprite sheets and tile maps.
#include "formats/tim.h"
#include "runtime/common/layout.h"
#include "runtime/ps1/internal.h"

void kiln_sheet_frame(int depth, const KilnSpriteSheet *sheet, unsigned frame,
                      const KilnLook *look) {
    if (frame >= sheet->table.frame_count)
        return;
    const KilnSpriteFrame found = kiln_sprites_frame(&sheet->table, frame);
    draw_sheet_rect(depth, sheet->pages, look, &found.rect,
                    found.x - (look->centred ? found.full_width / 2 : 0),
                    found.y - (look->centred ? found.full_height / 2 : 0));
}

void kiln_animation(int depth, const KilnSpriteSheet *sheet, const char *tag, uint32_t milliseconds,
                    const KilnLook *look) {
    KilnSpriteTag found;
    if (kiln_sprites_find_tag(&sheet->table, tag, &found))
        kiln_sheet_frame(depth, sheet, kiln_sprites_frame_at(&sheet->table, &found, milliseconds),
                         look);
}

// What a layer's tiles have in common, and the place of the next.
typedef struct {
    int depth;
    KilnLook look;
    uint32_t command;
} Brush;

static void draw_cell(Brush *brush, const KilnMap *map, uint16_t cell) {
    const KilnTile tile = kiln_tilemap_tile(&map->table, cell);
    const KilnTexture *const page = &map->pages[tile.page];
    const int32_t width = map->table.tile_width, height = map->table.tile_height;
    const int32_t u = page->u + tile.u, v = page->v + tile.v;
    KilnLook *const look = &brush->look;
    // A screen takes hundreds of tiles, so the usual kind skips the general route.
    if (cell <= KILN_CELL_TILE && u + width <= KILN_PAGE_TEXELS && v + height <= KILN_PAGE_TEXELS) {
        add_sprite(brush->depth, page->page, brush->command, pair(look->x, look->y),
                   pair(u | v << 8, page->clut + tile.palette * CLUT_ROW), pair(width, height));
        return;
    }
    look->flip_x = cell & KILN_CELL_FLIP_X;
    look->flip_y = cell & KILN_CELL_FLIP_Y;
    const KilnTexture texture = with_palette(page, tile.palette);
    kiln_draw_part(brush->depth, &texture, look,
                   &(ImagePart){.u = tile.u,
                                .v = tile.v,
                                .width = width,
                                .height = height,
                                .x = look->flip_x ? -width : 0,
                                .y = look->flip_y ? -height : 0});
}

void kiln_map_layer(int depth, const KilnMap *map, unsigned layer, int32_t x, int32_t y,
                    uint32_t milliseconds) {
    const KilnTileMap *const table = &map->table;
    if (layer >= table->layer_count)
        return;
    const KilnTileLayer found = kiln_tilemap_layer(table, layer);
    const KilnLayerWindow window = kiln_layer_window(
        table, &found,
        (KilnMapView){.x = x, .y = y, .width = kiln_frame.width, .height = kiln_frame.height});
    const bool solid = found.opacity == UINT8_MAX;
    Brush brush = {.depth = depth,
                   .look = {.blend = solid ? KILN_SOLID : KILN_MIX},
                   .command = gpu_word(
                       GPU_RECTANGLE | GPU_TEXTURED | GPU_UNTINTED | (solid ? 0 : GPU_BLENDED), 0)};

    for (int32_t row = window.first_row; row < window.end_row; row++) {
        brush.look.y = window.top + row * table->tile_height;
        brush.look.x = window.left + window.first_column * table->tile_width;
        for (int32_t column = window.first_column; column < window.end_column;
             column++, brush.look.x += table->tile_width) {
            const uint16_t cell = kiln_layer_cell(table, layer, column, row, milliseconds);
            if (cell != KILN_CELL_EMPTY)
                draw_cell(&brush, map, cell);
        }
    }
}
