// Tiled's tile sets, and the pictures that a map's ids stand for.
#ifndef KILN_READ_SHEET_TILED_SETS_H
#define KILN_READ_SHEET_TILED_SETS_H

#include "converters/base/xml.h"
#include "converters/read/sheet/atlas.h"
#include "formats/map_data.h"

// Without the bit that only hexagonal maps use, and without flips if there is no tile.
static inline uint32_t tiled_clean_id(uint32_t id) {
    const uint32_t flips = KILN_TILE_ID_FLIP_X | KILN_TILE_ID_FLIP_Y | KILN_TILE_ID_DIAGONAL;
    return id & KILN_TILE_ID_NUMBER ? id & (KILN_TILE_ID_NUMBER | flips) : 0;
}

typedef struct {
    const char *path; // of the file that holds it
    const xmlNode *element;
    int64_t first_id;                // of the ids by which a map names its tiles
    int64_t tile_width, tile_height; // in a set of one image
    int64_t margin, spacing;
    int64_t offset_x, offset_y; // added to where its tiles are drawn
    int64_t columns, count;
    const xmlNode *image_element; // NULL if each tile has an image of its own
    Image image;
    Map details; // from a tile's own id to its <tile> in `detail_elements`
    LIST(const xmlNode *) detail_elements;
} TileSet;

typedef struct {
    const Image *image;
    uint16_t milliseconds;
} TileFrame;

typedef struct {
    uint32_t id;
    const TileSet *set;
    const xmlNode *details; // its <tile>, or NULL
    bool in_a_layer;
    const Image *image;     // flipped as its id says, as are its frames
    LIST(TileFrame) frames; // none for a still tile
    uint64_t loop_milliseconds;
    int64_t widest, tallest; // of all that it shows
} TilePicture;

// Starts as zeros, but for the atlas and the sizes.
typedef struct {
    Atlas *atlas;
    int64_t grid_width, grid_height; // of the source's cells
    int64_t cell_width, cell_height; // of ours, which divide them
    LIST(TileSet *) all;
    LIST(const Image *) images;
    LIST(TilePicture *) pictures;
    Map image_index, picture_index; // by id

    // The last image that a tile had for its own: the next may well be cut from it too.
    const TileSet *held_for;
    const char *held_source;
    Image held;
} TileSets;

// Adds a <tileset> of the atlas's own file, reading the file that it names, if any.
bool tile_sets_add(TileSets *sets, const xmlNode *element);

// Turns an id of the <tileset> `element` of a template into the map's own, adding that set if the
// map lacks it.
bool tile_sets_adopt(TileSets *sets, const char *path, const xmlNode *element, uint32_t *id);

// Loads an <image> of the file at `path`.
bool tiled_load_image(Atlas *atlas, const char *path, const xmlNode *element, Image *image);

// Whether a set has a picture for one of its own ids.
bool tile_set_has(const TileSet *set, uint32_t id);

// The picture for one of the map's ids, flips and all, or NULL after an error about `line`.
TilePicture *tile_sets_picture(TileSets *sets, uint32_t id, unsigned line);

#endif
