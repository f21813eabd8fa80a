// A tile map's table, NAME.kmp: a tile set and layers of cells, all of one size.
//
//     header "KMAP", u16 width, height, tile_width, tile_height, tile_count, step_count,
//             layer_count, 0, u32 names_size, tiles, steps, layers, cells, names
//     tile:  corner, u16 first_step, step_count
//     step:  u16 cell, milliseconds
//     layer: u32 name offset, s16 x, y, parallax_x, parallax_y, u8 visible, opacity, u16 0
//     cells: u16 each; layer by layer from the back, top row first
//
// Version 2 goes on with s32 parallax_origin_x, y, and then what map_data.h reads.
#ifndef KILN_FORMATS_TILEMAP_H
#define KILN_FORMATS_TILEMAP_H

#include "formats/sheet.h"

KILN_BEGIN_C

#define KILN_TILEMAP_MAGIC "KMAP"
#define KILN_TILEMAP_EXTENSION "kmp"

enum {
    KILN_TILE_BYTES = 8,
    KILN_TILE_STEP_BYTES = 4,
    KILN_TILE_LAYER_BYTES = 16,

    // A cell is KILN_CELL_EMPTY, or a tile's number, from 1, and its flips. Turned tiles are
    // stored as tiles of their own.
    KILN_CELL_EMPTY = 0,
    KILN_CELL_TILE = 0x3FFF,
    KILN_CELL_FLIP_Y = 0x4000,
    KILN_CELL_FLIP_X = 0x8000,

    KILN_PARALLAX_ONE = 256,
    KILN_PARALLAX_ORIGIN_LIMIT = 32767,
};

// `flips` holds KILN_CELL_FLIP_X, KILN_CELL_FLIP_Y, both or neither.
static inline uint16_t kiln_cell_flipped(uint16_t cell, unsigned flips) {
    return cell == KILN_CELL_EMPTY ? cell : (uint16_t)(cell ^ flips);
}

typedef struct {
    uint8_t page;
    uint16_t u, v;
    uint16_t first_step, step_count; // its animation; the count is 0 for a still tile
    uint8_t palette;
} KilnTile;

typedef struct {
    uint16_t cell;
    uint16_t milliseconds; // at least 1
} KilnTileStep;

typedef struct {
    const char *name;
    int16_t x, y;                   // of its top left corner, in pixels
    int16_t parallax_x, parallax_y; // how fast it scrolls; KILN_PARALLAX_ONE is with the camera
    bool visible;
    uint8_t opacity; // 255 is solid
} KilnTileLayer;

typedef struct {
    uint16_t page_count;
    uint16_t width, height; // in cells
    uint16_t tile_width, tile_height;
    uint16_t tile_count, step_count, layer_count;
    const uint8_t *tiles, *steps, *layers, *cells;
    KilnBytes names;
    uint16_t version;
    int32_t origin_x, origin_y; // with the middle of the view here, parallax moves nothing
    KilnBytes rest;
} KilnTileMap;

// Checks every record and cell, so that the calls below cannot fail for an index under its count.
KilnStatus kiln_tilemap_view(KilnBytes file, KilnTileMap *map);

KilnTileLayer kiln_tilemap_layer(const KilnTileMap *map, unsigned index);

// The part of a map that the screen shows, in pixels.
typedef struct {
    int32_t x, y, width, height;
} KilnMapView;

typedef struct {
    int32_t x, y;
} KilnMapCorner;

// Where a layer's top left corner is on the screen. Parallax counts as Tiled counts it, but in a
// table of version 1 from the corners of the map and the view.
KilnMapCorner kiln_tilemap_corner(const KilnTileMap *map, const KilnTileLayer *layer,
                                  const KilnMapView *view);

static inline uint16_t kiln_tilemap_cell(const KilnTileMap *map, unsigned layer, unsigned x,
                                         unsigned y) {
    return kiln_le16(map->cells + 2 * (((size_t)layer * map->height + y) * map->width + x));
}

// The tile of a cell that is not empty.
static inline KilnTile kiln_tilemap_tile(const KilnTileMap *map, uint16_t cell) {
    const uint8_t *at = map->tiles + ((size_t)(cell & KILN_CELL_TILE) - 1) * KILN_TILE_BYTES;
    const KilnSheetRect corner = kiln_sheet_corner(at);
    return KILN_LITERAL(KilnTile){corner.page,       corner.u,          corner.v,
                                  kiln_le16(at + 4), kiln_le16(at + 6), corner.palette};
}

// The cell to draw in place of `cell` at a given time: itself, unless its tile is animated.
uint16_t kiln_tilemap_cell_at(const KilnTileMap *map, uint16_t cell, uint32_t milliseconds);

typedef struct {
    size_t page_count, tile_count, step_count, layer_count;
    uint16_t width, height, tile_width, tile_height;
    const KilnTile *tiles;
    const KilnTileStep *steps;
    const KilnTileLayer *layers;
    const uint16_t *cells;
    int32_t origin_x, origin_y;
} KilnTileMapContent;

// The map's data is to follow.
void kiln_tilemap_write(KilnWriter *writer, const KilnTileMapContent *content);

KILN_END_C

#endif
