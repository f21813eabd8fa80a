// The last step of drawing, which each console supplies, with kiln_picture_view().
#ifndef KILN_COMMON_BLIT_H
#define KILN_COMMON_BLIT_H

#include "runtime/common/draw.h"

// A rectangle that is not empty, and lies inside both the picture and the surface.
typedef struct {
    int32_t x, y; // on the surface
    int32_t u, v; // in the picture
    int32_t width, height;
    bool flip_x, flip_y; // within the rectangle
    uint8_t fade;
} KilnBlit;

void kiln_blit(const KilnSurface *surface, const KilnPicture *picture, const KilnBlit *blit);
void kiln_fill(const KilnSurface *surface, const KilnRegion *box, uint32_t colour);

extern const char kiln_picture_extension[]; // with its dot

#endif
