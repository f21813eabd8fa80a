// Tiled's tile sets, and the pictures that a map's ids stand for.
#ifndef KILN_READ_SHEET_TILED_SETS_H
#define KILN_READ_SHEET_TILED_SETS_H

#include "converters/base/xml.h"
#include "converters/read/sheet/atlas.h"

// The bits of an id. The diagonal flip comes first, and swaps the axes.
#define ID_FLIP_X 0x80000000u
#define ID_FLIP_Y 0x40000000u
#define ID_DIAGONAL 0x20000000u
#define ID_TILE 0x0FFFFFFFu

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
    const TileSet *set;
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
    LIST(TileSet) all;
    LIST(const Image *) images;
    LIST(const TilePicture *) pictures;
    Map image_index, picture_index; // by id

    // The last image that a tile had for its own: the next may well be cut from it too.
    const TileSet *held_for;
    const char *held_source;
    Image held;
} TileSets;

// Adds a <tileset> of the atlas's own file, reading the TSX file that it names, if any. All are
// added before any picture is asked for.
bool tile_sets_add(TileSets *sets, const xmlNode *element);

// Whether a set has a picture for one of its own ids.
bool tile_set_has(const TileSet *set, uint32_t id);

// The picture for one of a layer's ids, flips and all, or NULL after an error about `line`.
const TilePicture *tile_sets_picture(TileSets *sets, uint32_t id, unsigned line);

#endif
