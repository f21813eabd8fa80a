// A TMD names its textures only by where they lie in VRAM. This finds them among a set of TIMs.
#ifndef KILN_PS1_MODEL_TMD_TEXTURES_H
#define KILN_PS1_MODEL_TMD_TEXTURES_H

#include "converters/ps1/texture/tim_convert.h"
#include "formats/tmd.h"

// A TIM as seen through one palette.
typedef struct {
    size_t tim;
    unsigned palette;
    Image image; // a texel that may blend has the alpha ALPHA_BLENDED
} TimPicture;

typedef struct {
    Arena *arena;
    LIST(KilnTim) tims;        // of two in one place, the first counts; one that is no TIM is empty
    LIST(TimPicture) pictures; // those found so far
} TmdTextures;

// Where a primitive's texels are.
typedef struct {
    size_t picture;
    int left, top; // of the picture, in the primitive's own u and v
} TexelOrigin;

TmdTextures tmd_textures_new(Arena *arena, const KilnBytes *tims, size_t count);

// Whether the primitive takes its texels, and its palette, from this TIM.
bool tim_serves(const KilnTim *tim, const KilnTmdPrimitive *primitive);

// Gives false if the primitive has no texture, or no TIM serves it.
bool tmd_textures_find(TmdTextures *textures, const KilnTmdPrimitive *primitive,
                       TexelOrigin *origin);

// Walks all of a file's valid primitives: `for (TmdWalk walk = {&tmd}; tmd_walk(&walk);)`.
typedef struct {
    const KilnTmd *tmd;
    uint32_t objects_begun, primitives_left;
    KilnTmdObject object;
    KilnTmdPrimitive primitive;
    KilnStatus fault; // the first that was stepped over
} TmdWalk;

bool tmd_walk(TmdWalk *walk);

#endif
