// The merged set of tiles that a map's layers come to. A console's tiles all fill one cell. Tiled's
// may be larger, offset and overlapping, so each cell gets a tile of whatever shows in it.
#ifndef KILN_READ_SHEET_TILED_TILES_H
#define KILN_READ_SHEET_TILED_TILES_H

#include "converters/read/sheet/tiled_sets.h"
#include "formats/tilemap.h"

// One layer, as Tiled holds it.
typedef struct {
    const uint32_t *ids;
    int64_t width, height;
    bool leftwards, upwards; // the order in which its tiles are drawn
    Rgba tint;
    unsigned line; // for messages
} TiledLayer;

// The part of a tile that shows in a cell, over whatever was drawn there before.
typedef struct {
    uint32_t under; // a stack's number, or 0
    uint32_t id;
    int32_t column, row; // of the cell, counted from the one in which the tile stands
    Rgba tint;
} StackKey;

typedef struct {
    StackKey key;
    const TilePicture *picture;
    bool has_cell;
    uint16_t cell;
} Stack;

typedef struct {
    KilnTile tile;
    size_t piece;
} MergedTile;

// Starts as zeros, but for `sets`.
typedef struct {
    TileSets sets;
    LIST(MergedTile) merged;
    LIST(KilnTileStep) steps;
    LIST(uint16_t) piece_tiles; // the number of each piece's still tile, or 0
    LIST(Stack *) stacks;       // numbered from 1
    Map stack_index;            // by key
    int64_t parts_drawn;
} Tiles;

// The cells that a tile covers, counted from the one in which it stands.
SheetRegion tiles_reach(const Tiles *tiles, const TilePicture *picture);

// Fills in a layer's cells, adding the tiles that they need.
bool tiles_draw_layer(Tiles *tiles, const TiledLayer *layer, uint16_t *cells);

#endif
