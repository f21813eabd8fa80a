// A model of the GIF and of GS memory: GIF data goes in, and the texture that the console would
// then sample comes out.
#ifndef KILN_PS2_TEXTURE_GS_MODEL_H
#define KILN_PS2_TEXTURE_GS_MODEL_H

#include "converters/base/arena.h"
#include "formats/checker.h"
#include "formats/gs_texture.h"

typedef struct {
    KilnGsTexture texture;
    uint16_t blocks[KILN_GS_PIECES];
    uint64_t tex0, texa;
    bool swizzled; // its first level was sent in another format than it is read in
} GsSampled;

// TEX0 holds only powers of two, so `width` and `height` say how much of it to sample; with 0,
// they are those of the upload. Gives false after reporting an error.
bool gs_replay(Arena *arena, KilnBytes gif, uint32_t width, uint32_t height, KilnChecker *checker,
               GsSampled *sampled);

#endif
