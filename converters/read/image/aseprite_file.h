// Aseprite's own files, as its "Aseprite File Format Specifications" lay them out.
#ifndef KILN_READ_IMAGE_ASEPRITE_FILE_H
#define KILN_READ_IMAGE_ASEPRITE_FILE_H

#include "converters/read/image/blend.h"
#include "formats/sprites.h"

enum {
    ASEPRITE_LAYER_LIMIT = 4096,
    ASEPRITE_DEPTH_LIMIT = 32, // of groups within groups
    ASEPRITE_NO_GROUP = -1,
};

typedef struct {
    bool shown; // it and its groups are visible, and it is not a reference
    bool is_background;
    bool is_composed; // a group that is drawn alone first, and then blended as one picture
    int group;        // the nearest such that holds it
    LayerBlend blend;
    uint8_t opacity;
    uint32_t tile_set; // its id, if it is a tile map
} AsepriteLayer;

typedef struct {
    unsigned layer;
    int x, y, z;
    uint8_t opacity;
    unsigned width, height; // in pixels, or in tiles
    KilnBytes data;         // a linked cel has its original's
    bool is_packed, is_tile_map;
    unsigned tile_bytes;
    uint32_t id_mask, flip_x_mask, flip_y_mask, diagonal_mask;
} AsepriteCel;

typedef struct {
    uint32_t id, count;
    unsigned width, height;
    KilnBytes data;        // NULL if the tiles are in another file
    const uint8_t *pixels; // the tiles, one above another, once they are needed
} AsepriteTileSet;

typedef struct {
    uint16_t milliseconds;
    size_t first_cel, end_cel;
    const Palette *palette;
} AsepriteFrame;

typedef struct {
    int x, y;
    unsigned width, height;
} AsepriteWindow;

typedef struct {
    Job *job;
    const char *name;
    unsigned width, height;
    unsigned pixel_bytes; // 1 for indices, 2 for grey and alpha, or 4
    uint8_t clear_index;
    bool has_background; // that is shown
    LIST(AsepriteLayer) layers;
    LIST(AsepriteCel) cels;
    LIST(AsepriteFrame) frames;
    LIST(AsepriteTileSet) tile_sets;
    LIST(KilnSpriteTag) tags;
    LIST(KilnSpriteSlice) slices;
    AsepriteWindow window; // being drawn
    uint64_t pixels_drawn;
} AsepriteFile;

bool is_aseprite(KilnBytes head);

// The result points into `bytes`.
bool aseprite_parse(Job *job, const char *name, KilnBytes bytes, AsepriteFile *file);

// The part of the canvas that a frame's cels lie in.
AsepriteWindow aseprite_painted_part(const AsepriteFile *file, size_t frame);

// That much of a frame's visible layers, flattened. An indexed file gives an indexed image, unless
// blending has made new colours.
bool aseprite_flatten(AsepriteFile *file, size_t frame, AsepriteWindow window, Image *image);

bool aseprite_fail_damaged(const AsepriteFile *file, const char *part);

#endif
