// A converted file as the linker sees it: its shape and its place, without its bytes.
#ifndef KILN_COMMON_LINKING_ASSET_H
#define KILN_COMMON_LINKING_ASSET_H

#include "converters/base/job.h"
#include "converters/base/numbers.h"
#include "converters/base/shape.h"
#include "formats/gs_texture.h"

// This and the next are stored and hashed as they are: no pointers, and no padding.
typedef struct {
    uint16_t x, y, clut_x, clut_y; // in VRAM
    uint32_t address;              // in sound RAM
    uint32_t ram_address;          // in main RAM, on a target that loads each file by itself
    uint16_t blocks[KILN_GS_PIECES];
} AssetPlace;

enum { NOT_PINNED = -1 };

// What the manifest asks of an asset's place.
typedef struct {
    int at[2], clut_at[2], address; // or NOT_PINNED
    int window;                     // 1 to align a texture for the GPU's texture window
} AssetPins;

#define NO_PINS                                                                                    \
    { .at = {NOT_PINNED, NOT_PINNED}, .clut_at = {NOT_PINNED, NOT_PINNED}, .address = NOT_PINNED }

typedef struct {
    const char *name;   // under the output folder
    const char *source; // for messages
    AssetShape shape;
    AssetPins pins;
    unsigned palette_owner;      // the asset whose palette it shares, or its own index
    unsigned turn, palette_turn; // 1 + the first asset with which it shares a place in turn, or 0
    Numbers needs;               // the textures that it shows
    AssetPlace place;
    bool rejected; // fits no scene, even alone
} Asset;

typedef enum {
    MEMORY_VIDEO,
    MEMORY_SOUND,
    MEMORY_MAIN,
    MEMORY_COUNT,
    MEMORY_MAIN_LOADED, // for costs alone: main RAM once uploads are dropped and models prepared
} Memory;

// Assets that are loaded together: a scene's, or one source file's with any textures that it needs.
typedef struct {
    const char *name;
    Numbers assets;
    bool ram_checked_later;           // packing passes over its need of main RAM
    uint64_t shortfall[MEMORY_COUNT]; // in bytes, after placing
} AssetSet;

typedef LIST(AssetSet) AssetSets;

#endif
