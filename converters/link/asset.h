// A converted file as the linker sees it: its shape and its place, without its bytes.
#ifndef KILN_LINK_ASSET_H
#define KILN_LINK_ASSET_H

#include <cjson/cJSON.h>

#include "converters/base/shape.h"
#include "formats/gs_texture.h"

#define STREAM_EXTENSIONS "xa str"

// This and the next are stored and hashed as they are: no pointers, and no padding.
typedef struct {
    uint16_t x, y, clut_x, clut_y; // in VRAM
    uint32_t address;              // in sound RAM
    uint16_t blocks[KILN_GS_PIECES];
} AssetPlace;

enum { NOT_PINNED = -1 };

// What the manifest asks of an asset's place.
typedef struct {
    int at[2], clut_at[2], address; // or NOT_PINNED
    int window;                     // 1 to align a texture for the GPU's texture window
} AssetPins;

#define NO_PINS                                                                                    \
    { {NOT_PINNED, NOT_PINNED}, {NOT_PINNED, NOT_PINNED}, NOT_PINNED }

typedef struct {
    const char *name;   // under the output folder
    const char *source; // for messages
    AssetShape shape;
    AssetPins pins;
    unsigned palette_owner; // the asset whose palette it shares, or its own index
    AssetPlace place;
    bool rejected; // fits no scene, even alone
} Asset;

typedef enum { MEMORY_VIDEO, MEMORY_SOUND, MEMORY_MAIN, MEMORY_COUNT } Memory;

// `facts` are those of the tool that made it. A file with the fact "copied" is not looked into.
void asset_measure(const char *name, KilnBytes bytes, const cJSON *facts, AssetShape *shape);

KilnGsShape asset_gs_shape(const AssetShape *shape);

// The bytes that it takes, leaving out a palette that it shares with the earlier asset. In main
// RAM that is its share of an archive.
uint64_t asset_cost(const Asset *asset, unsigned index, Memory memory);

// Writes its place into its bytes.
void asset_move(const Asset *asset, uint8_t *bytes);

#endif
