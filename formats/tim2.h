// TIM2 (.tm2), the PS2's usual texture file: pictures, each with its mipmap levels and palettes.
#ifndef KILN_FORMATS_TIM2_H
#define KILN_FORMATS_TIM2_H

#include "formats/gs_texture.h"
#include "formats/status.h"

KILN_BEGIN_C

#define KILN_TIM2_MAGIC "TIM2"

typedef struct {
    KilnGsShape shape; // here the sides may pass 1024, and the palette may be PSMCT24
    const uint8_t *levels[KILN_GS_MAX_LEVELS]; // as the GS takes them
    uint64_t tex0, tex1, texa;                 // each may be 0, left for the game to set
    const uint8_t *clut;
    unsigned clut_colours; // of all its palettes together
    bool clut_exchanged;   // stands in CSM1 order
} KilnTim2Picture;

// A walk through a file's pictures.
typedef struct {
    KilnBytes file;
    unsigned pictures;
    size_t offset;
} KilnTim2;

KilnStatus kiln_tim2_view(KilnBytes file, KilnTim2 *tim2);

// Call it `pictures` times.
KilnStatus kiln_tim2_next(KilnTim2 *tim2, KilnTim2Picture *picture);

// Appends a file of one picture to an empty writer that grows.
void kiln_tim2_write(KilnWriter *writer, const KilnGsTexture *texture,
                     const uint16_t blocks[KILN_GS_PIECES]);

KILN_END_C

#endif
