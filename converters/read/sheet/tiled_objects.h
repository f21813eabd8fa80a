// Tiled's objects: those of a layer, and a tile's collision shapes.
#ifndef KILN_READ_SHEET_TILED_OBJECTS_H
#define KILN_READ_SHEET_TILED_OBJECTS_H

#include "converters/read/sheet/tiled_properties.h"
#include "converters/read/sheet/tiled_sets.h"

typedef struct {
    TiledElement object;
    uint32_t tile; // its id in this map, or 0
} TiledTemplate;

// Starts as zeros, but for the first two fields.
typedef struct {
    MapRecords *records;
    TileSets *sets;
    LIST(TiledTemplate) templates;
    Map template_index; // by path
    int64_t last_id;    // that has been given to an object without one, as old files have them
} TiledObjects;

typedef struct {
    TiledElement element; // an <objectgroup>
    double x, y;          // added to its objects' places
    Rgba tint;
    bool with_pictures;

    uint32_t objects, parts; // the spans that it came to
    SheetRegion bounds;      // of all its objects
} TiledGroup;

bool tiled_add_objects(TiledObjects *objects, TiledGroup *group);

#endif
