// What a map holds besides the pictures of its tiles: objects, properties, collision shapes, image
// layers, and which of the source's tiles each cell was. It follows the rest of a version 2 table,
// and is read where it lies. kiln-sheet(1) gives the layout.
//
// Places are in whole pixels of the map, with y down. A name that the source lacks is "".
#ifndef KILN_FORMATS_MAP_DATA_H
#define KILN_FORMATS_MAP_DATA_H

#include "formats/tilemap.h"

KILN_BEGIN_C

// The file's lists, in their order.
typedef enum {
    KILN_MAP_ITSELF, // one record
    KILN_MAP_LAYERS,
    KILN_MAP_OBJECTS,
    KILN_MAP_PROPERTIES,
    KILN_MAP_POINTS,
    KILN_MAP_PARTS,
    KILN_MAP_SETS,
    KILN_MAP_TILES,
    KILN_MAP_IDS,
    KILN_MAP_LISTS,
} KilnMapList;

enum {
    KILN_MAP_FIXED_ONE = 4096, // of a fraction, and a whole turn
    KILN_MAP_PLACE_LIMIT = 1 << 24,
    KILN_MAP_SHORT_ID_LIMIT = 1 << 13, // ids below it are stored with their flips in 16 bits
};

// A tile's id is Tiled's own "gid": 0 for no tile, else a number through all sets, and its flips.
// The diagonal flip comes first, and swaps the axes.
#define KILN_TILE_ID_FLIP_X 0x80000000u
#define KILN_TILE_ID_FLIP_Y 0x40000000u
#define KILN_TILE_ID_DIAGONAL 0x20000000u
#define KILN_TILE_ID_NUMBER 0x0FFFFFFFu

// Some neighbours in one of the lists.
typedef struct {
    uint16_t first, count;
} KilnMapSpan;

typedef struct {
    KilnTileMap table;
    const char *class_name;
    KilnMapSpan properties;
    uint32_t background; // 0xAARRGGBB, or 0

    // The source's own grid, which --tile does not change. An infinite map can start anywhere.
    uint16_t grid_width, grid_height, columns, rows;
    int32_t first_column, first_row;

    uint8_t reach[4]; // cells by which shapes stick out of their own: left, up, right, down
    uint8_t id_bytes;
    uint32_t counts[KILN_MAP_LISTS];
    const uint8_t *lists[KILN_MAP_LISTS];
    KilnBytes names;
} KilnMapData;

// Checks every record, so that the calls below cannot fail for an index under its count.
// KILN_NOT_FOUND for a table of version 1, which has none of this.
KilnStatus kiln_mapdata_view(const KilnTileMap *table, KilnMapData *data);

// --- Layers, of every kind, from the back

typedef enum { KILN_TILE_LAYER, KILN_OBJECT_LAYER, KILN_IMAGE_LAYER } KilnMapLayerKind;

typedef struct {
    KilnTileLayer look; // an object layer's offset is already in its objects' places
    const char *class_name;
    KilnMapLayerKind kind;
    uint16_t number;                      // among the tile layers, by which it is drawn
    uint16_t repeat_width, repeat_height; // of an image that repeats that way, or 0
    KilnMapSpan objects;
    KilnMapSpan parts; // of its image, or of its visible tile objects, in the order of drawing
    KilnMapSpan properties;
    uint32_t ids; // 1 more than where its ids start, or 0 if its cells tell them
} KilnMapLayer;

KilnMapLayer kiln_mapdata_layer(const KilnMapData *data, unsigned index);
bool kiln_mapdata_find_layer(const KilnMapData *data, const char *name, KilnMapLayer *layer);

// --- Objects, which are also the tiles' collision shapes

typedef enum {
    KILN_SHAPE_RECTANGLE,
    KILN_SHAPE_ELLIPSE,
    KILN_SHAPE_CAPSULE,
    KILN_SHAPE_POLYGON,
    KILN_SHAPE_POLYLINE,
    KILN_SHAPE_POINT,
    KILN_SHAPE_TEXT,
    KILN_SHAPE_TILE,
} KilnMapShape;

typedef struct {
    uint32_t id;
    const char *name, *class_name, *text;
    int32_t x, y; // the top left corner of its box, about which it turns; a tile object's too
    int32_t width, height;
    uint16_t angle; // clockwise; KILN_MAP_FIXED_ONE is a whole turn
    KilnMapShape shape;
    bool visible;
    uint32_t tile;          // a tile object's id
    KilnMapSpan points;     // its outline, already turned; none for a point or an upright box
    KilnMapSpan properties; // with those of its template and its tile
    KilnMapSpan parts;      // of a tile object's picture, as it is scaled, flipped and turned
} KilnMapObject;

typedef struct {
    int32_t x, y; // from its object's
} KilnMapPoint;

KilnMapObject kiln_mapdata_object(const KilnMapData *data, unsigned index);
KilnMapPoint kiln_mapdata_point(const KilnMapData *data, unsigned index);

// The first of `objects` with this name.
bool kiln_mapdata_find_object(const KilnMapData *data, KilnMapSpan objects, const char *name,
                              KilnMapObject *object);

// Whether the middle of the pixel at x, y lies inside. A point and a polyline have no inside.
bool kiln_mapdata_contains(const KilnMapData *data, const KilnMapObject *object, int32_t x,
                           int32_t y);

// --- Properties

typedef enum {
    KILN_PROPERTY_TEXT, // a string, or a file's name
    KILN_PROPERTY_INTEGER,
    KILN_PROPERTY_FRACTION, // in 1 / KILN_MAP_FIXED_ONE
    KILN_PROPERTY_FLAG,
    KILN_PROPERTY_COLOUR, // 0xAARRGGBB
    KILN_PROPERTY_OBJECT, // an id
} KilnPropertyType;

typedef struct {
    const char *name; // "stats.speed" for a member of a class, and "path.0" for an item of a list
    KilnPropertyType type;
    const char *text; // of any type
    int32_t value;    // 0 for text
} KilnMapProperty;

KilnMapProperty kiln_mapdata_property(const KilnMapData *data, unsigned index);

// The property of this name among `properties`, or `otherwise`. A number may be asked for either
// way, however it was stored.
const char *kiln_mapdata_text(const KilnMapData *data, KilnMapSpan properties, const char *name,
                              const char *otherwise);
int32_t kiln_mapdata_integer(const KilnMapData *data, KilnMapSpan properties, const char *name,
                             int32_t otherwise);
int32_t kiln_mapdata_fraction(const KilnMapData *data, KilnMapSpan properties, const char *name,
                              int32_t otherwise);

// --- The source's tiles

typedef struct {
    uint32_t number; // in its own set, as Tiled shows it
    const char *set_name, *class_name;
    KilnMapSpan properties, set_properties;
    KilnMapSpan shapes;     // objects, counted from the top left corner of its unflipped picture
    uint16_t width, height; // of that picture, if it has shapes
    int16_t offset_x, offset_y;
} KilnMapTile;

// The id at a column and a row of the source's grid; 0 outside the map or a tile layer.
uint32_t kiln_mapdata_id(const KilnMapData *data, const KilnMapLayer *layer, int32_t column,
                         int32_t row);

// For an id that a layer or an object of this map has. False for 0.
bool kiln_mapdata_tile(const KilnMapData *data, uint32_t id, KilnMapTile *tile);

// Whether the pixel at x, y is inside a collision shape of one of a tile layer's tiles, or inside
// one of an object layer's objects. `shape` gets the first such, and may be NULL.
bool kiln_mapdata_hit(const KilnMapData *data, const KilnMapLayer *layer, int32_t x, int32_t y,
                      KilnMapObject *shape);

// --- Pictures of image layers and tile objects

typedef struct {
    KilnSheetRect rect;
    int32_t x, y; // from its layer's corner
} KilnMapPart;

KilnMapPart kiln_mapdata_part(const KilnMapData *data, unsigned index);

// Calls `draw` for each part of a layer that is in view, with its place on the screen.
void kiln_mapdata_draw(const KilnMapData *data, const KilnMapLayer *layer, const KilnMapView *view,
                       void (*draw)(void *context, const KilnMapPart *part), void *context);

// --- For the calls' own code

// Each record is some 32-bit words, and has a letter here for each: 'n' for a name, the digit of
// the list that a span points into, or '-'.
extern const char *const kiln_mapdata_fields[KILN_MAP_LISTS];

static inline int32_t kiln_divide_down(int32_t value, int32_t divisor) {
    return (value < 0 ? value - divisor + 1 : value) / divisor;
}

KILN_END_C

#endif
