// Draws boxes and parts of textures as the GS's sprites.
#include "runtime/common/blit.h"

#include "runtime/ps2/drawing.h"

enum { SPRITE = 6, TEXTURED = 1 << 4, BLENDED = 1 << 6, TEXEL_COORDINATES = 1 << 8 }; // in PRIM
enum { SUBPIXELS = 16, INSET = SUBPIXELS / 2 - 1 };

const char kiln_picture_extension[] = ".gsp";

KilnStatus kiln_picture_view(KilnBytes file, KilnPicture *picture) {
    KilnGsPacket packet;
    const KilnStatus status = kiln_gs_packet_view(file, &packet);
    if (status == KILN_OK)
        *picture = (KilnPicture){
            .width = packet.shape.width, .height = packet.shape.height, .select = packet.select};
    return status;
}

KilnSurface kiln_ps2_surface(KilnPs2Chain *chain, uint32_t width, uint32_t height) {
    return (KilnSurface){.width = (int32_t)width, .height = (int32_t)height, .target = chain};
}

static uint64_t pixel_corner(int32_t x, int32_t y) {
    return (uint32_t)(SUBPIXELS * (x | y << 16));
}

void kiln_fill(const KilnSurface *surface, const KilnRegion *box, uint32_t colour) {
    const uint64_t writes[][2] = {
        {SPRITE, GS_PRIM},
        {(uint32_t)KILN_GS_OPAQUE << 24 | __builtin_bswap32(colour) >> 8, GS_RGBAQ},
        {pixel_corner(box->x, box->y), GS_XYZ2},
        {pixel_corner(box->x + box->width, box->y + box->height), GS_XYZ2},
    };
    add_registers(surface->target, writes, KILN_COUNT(writes));
}

// The GS samples at a pixel's top left corner, and that should meet the middle of a texel, or a
// linear filter would blur it. Play! samples in the pixel's middle, so a sprite starts just under
// half a texel in. It ends as much early, since UV cannot say what lies before texel 0.
static uint32_t texel_at(int32_t first, int32_t length, bool flipped, bool far_end) {
    const int32_t travelled = far_end ? SUBPIXELS * length : INSET;
    return (uint32_t)(flipped ? SUBPIXELS * (first + length) - travelled
                              : SUBPIXELS * first + travelled);
}

static uint64_t texel_corner(const KilnBlit *blit, bool far_end) {
    enum { MOST = (1 << 14) - 1 };
    return KILN_MIN(texel_at(blit->u, blit->width, blit->flip_x, far_end), MOST) |
           KILN_MIN(texel_at(blit->v, blit->height, blit->flip_y, far_end), MOST) << 16;
}

void kiln_blit(const KilnSurface *surface, const KilnPicture *picture, const KilnBlit *blit) {
    enum { UNTINTED = 0x808080 };
    KilnPs2Chain *chain = surface->target;
    if (chain->selected != picture->select)
        kiln_ps2_chain_add(chain, picture->select, KILN_GS_SELECT_QWORDS);
    const uint32_t alpha = (uint32_t)(UINT8_MAX - blit->fade + 1) / 2;
    const uint64_t writes[][2] = {
        {SPRITE | TEXTURED | BLENDED | TEXEL_COORDINATES, GS_PRIM},
        {alpha << 24 | UNTINTED, GS_RGBAQ},
        {texel_corner(blit, false), GS_UV},
        {pixel_corner(blit->x, blit->y), GS_XYZ2},
        {texel_corner(blit, true), GS_UV},
        {pixel_corner(blit->x + blit->width, blit->y + blit->height) - (INSET | INSET << 16),
         GS_XYZ2},
    };
    add_registers(chain, writes, KILN_COUNT(writes));
    chain->selected = picture->select;
}
