// Gives PS2 textures their addresses in GS memory, by the blocks that each really touches.
#ifndef KILN_PACK_GS_PLACE_H
#define KILN_PACK_GS_PLACE_H

#include "converters/pack/scenes.h"
#include "formats/gs_packet.h"

// The frame buffers, then the depth buffer, each of whole pages, from block 0. Those of 24 bits
// leave the top byte of each word to PSMT8H, PSMT4HL and PSMT4HH textures.
typedef struct {
    unsigned width, height; // up to 2048
    unsigned frames;        // 0 for no buffers at all
    unsigned frame_bits;    // 16, 24 or 32
    unsigned depth_bits;    // the same, or 0 for no depth buffer
} GsScreen;

// The first block of frame buffer `index`. The depth buffer's index is `screen->frames`.
uint32_t gs_screen_buffer(const GsScreen *screen, unsigned index);

// One past the buffers' last block. More than KILN_GS_BLOCKS if they alone do not fit.
uint32_t gs_screen_end(const GsScreen *screen);

typedef struct {
    KilnGsShape shape; // from kiln_gs_packet_view()
    SceneSet scenes;

    uint16_t blocks[KILN_GS_PIECES]; // for kiln_gs_packet_place()
    bool placed;
    uint32_t shortfall; // the blocks of its pieces that found no room
} GsItem;

// Finds each level and palette one address, clear of the screen's buffers and of every piece that
// shares a scene with it. Gives whether all were placed.
bool gs_place(Arena *arena, const GsScreen *screen, GsItem *items, size_t count,
              size_t scene_count);

// The blocks that all of a texture's pieces touch, without the gaps.
uint32_t gs_blocks_used(const KilnGsShape *shape);

#endif
