// Packs textures and palettes into the PlayStation's VRAM. Positions and sizes count 16-bit cells.
#ifndef KILN_PACK_VRAM_H
#define KILN_PACK_VRAM_H

#include "converters/pack/scenes.h"

enum { VRAM_WIDTH = 1024, VRAM_HEIGHT = 512, VRAM_PAGE_STEP = 64, VRAM_PAGE_ROWS = 256 };

typedef struct {
    int x, y, width, height;
} VramRect;

typedef LIST(VramRect) VramRects;

typedef struct {
    VramRect rect;        // the size is given, and the position found
    int bpp;              // 4, 8, 16 or 24; 0 for a palette
    int align_x, align_y; // for a texture that repeats through the texture window; else 0
    bool pinned;          // the position is given too, and is not checked
    bool placed;          // the result
    SceneSet scenes;
} VramBlock;

// Adds the frame buffers of a screen mode: two, one above the other at the left edge, or a single
// one for an interlaced mode, which is over 256 rows.
void vram_reserve_screen(Arena *arena, VramRects *reserved, int width, int height);

bool vram_overlap(VramRect a, VramRect b);

// The cells outside the reserved rectangles.
int64_t vram_free_cells(Arena *arena, const VramRects *reserved);

// Whether the block's position keeps the rules of pages and palettes.
bool vram_legal(const VramBlock *block);

enum { VRAM_QUICK_TRIES = 4, VRAM_ALL_TRIES = 400 };

// Finds each block one place, clear of the reserved rectangles and of every block that shares a
// scene with it. Gives whether all were placed.
bool vram_pack(Arena *arena, const VramRects *reserved, VramBlock *blocks, size_t count,
               size_t scene_count, unsigned tries);

#endif
