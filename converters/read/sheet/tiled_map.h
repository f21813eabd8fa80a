// A Tiled map as it is being read: tiled.c makes its cells, and tiled_map_data.c all the rest.
#ifndef KILN_READ_SHEET_TILED_MAP_H
#define KILN_READ_SHEET_TILED_MAP_H

#include "converters/read/sheet/map_records.h"
#include "converters/read/sheet/tiled_tiles.h"

#define TILED_NO_TINT ((Rgba){255, 255, 255, 255})

// What a layer has, with that of the groups round it.
typedef struct {
    double x, y, parallax_x, parallax_y, opacity;
    bool visible;
    Rgba tint;
} TiledLook;

// A rectangle of one layer's cells. A finite map has one to a layer.
typedef struct {
    const xmlNode *data, *holder;
    SheetRegion region;
} TiledChunk;

typedef struct {
    KilnMapLayerKind kind;
    const xmlNode *element; // NULL for that of a lone tile set
    TiledLook look;
    KilnTileLayer record;

    // Of a tile layer.
    size_t number;
    size_t first_chunk, end_chunk;
    uint32_t *ids; // one for each of the source's cells
} TiledSourceLayer;

typedef struct {
    Tiles tiles;
    Job *job;
    const char *path;
    const xmlNode *root;
    SheetRegion grid;     // in the source's cells
    SheetRegion bounds;   // in ours
    int64_t across, down; // of ours in one of the source's
    bool infinite, leftwards, upwards;
    LIST(TiledSourceLayer) sources;
    LIST(KilnTileLayer) layers; // the tile layers, as they are drawn
    LIST(TiledChunk) chunks;
    uint16_t *cells;
    int32_t origin_x, origin_y;
    MapRecords records;
} TiledMap;

// Fills in the records, once the cells are made.
bool tiled_gather_data(TiledMap *map);

#endif
