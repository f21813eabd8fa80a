// The last step of drawing pictures, frames, text and maps: onto the canvas.
#include "runtime/common/blit.h"

#include "runtime/gp2x/hardware.h"

const char kiln_picture_extension[] = ".kbm";

KilnStatus kiln_picture_view(KilnBytes file, KilnPicture *picture) {
    KilnBitmap *bitmap = &picture->bitmap;
    const KilnStatus status = kiln_bitmap_view(file, bitmap);
    if (status != KILN_OK)
        return status;
    if (bitmap->format != KILN_BITMAP_RGB565 && bitmap->format != KILN_BITMAP_PAL8)
        return KILN_WRONG_FORMAT;
    picture->width = (int32_t)bitmap->width;
    picture->height = (int32_t)bitmap->height;
    return (uintptr_t)bitmap->pixels % 4 ? KILN_BAD_ARGUMENT : KILN_OK;
}

KilnSurface kiln_gp2x_surface(const KilnGp2xCanvas *canvas) {
    return (KilnSurface){
        .width = canvas->width, .height = canvas->height, .target = (void *)canvas};
}

static uint8_t *pixel_at(const KilnGp2xCanvas *canvas, int32_t x, int32_t y) {
    return canvas->pixels + y * canvas->stride + x * canvas->pixel_bytes;
}

void kiln_fill(const KilnSurface *surface, const KilnRegion *box, uint32_t colour) {
    const KilnGp2xCanvas *canvas = surface->target;
    const uint32_t word =
        canvas->pixel_bytes == 1 ? (colour & 0xFF) * 0x01010101 : to_rgb565(colour) * 0x00010001;
    for (int32_t row = 0; row < box->height; row++) {
        uint8_t *at = pixel_at(canvas, box->x, box->y + row);
        const uint8_t *const end = at + box->width * canvas->pixel_bytes;
        while (at != end) {
            const size_t words = (uintptr_t)at % 4 ? 0 : (size_t)(end - at) / 4;
            if (words)
                kiln_gp2x_fill_words(at, word, 4 * words);
            else
                *at = (uint8_t)(word >> (uintptr_t)at % 4 * 8);
            at += words ? 4 * words : 1;
        }
    }
}

// With green moved to the upper half, one multiplication scales all three channels.
static uint16_t faded(uint32_t pixel, uint32_t under, uint32_t thirty_seconds) {
    enum { SPREAD = 0x07E0F81F };
    const uint32_t sum = ((pixel | pixel << 16) & SPREAD) * (32 - thirty_seconds) +
                         ((under | under << 16) & SPREAD) * thirty_seconds;
    const uint32_t mixed = sum >> 5 & SPREAD;
    return (uint16_t)(mixed | mixed >> 16);
}

// Any row that is not a plain copy. Indices cannot be mixed, so at 8 bits nothing fades.
static void convert_row(uint8_t *to, const KilnGp2xCanvas *canvas, const uint8_t *row,
                        const KilnBitmap *bitmap, const KilnBlit *blit, int key) {
    const bool indexed = bitmap->format == KILN_BITMAP_PAL8, wide = canvas->pixel_bytes == 2;
    const uint32_t *palette = (const uint32_t *)bitmap->palette;
    const uint32_t fade = (blit->fade + 4U) / 8;
    const int32_t width = blit->width, step = blit->flip_x ? -1 : 1;
    for (int32_t x = 0, u = blit->flip_x ? width - 1 : 0; x < width; x++, u += step) {
        const int stored = indexed ? row[u] : ((const uint16_t *)row)[u];
        if (stored == key)
            continue;
        if (!wide) {
            to[x] = (uint8_t)stored;
            continue;
        }
        uint16_t *under = (uint16_t *)to + x;
        const uint32_t pixel = indexed ? to_rgb565(palette[stored]) : (uint32_t)stored;
        *under = fade ? faded(pixel, *under, fade) : (uint16_t)pixel;
    }
}

void kiln_blit(const KilnSurface *surface, const KilnPicture *picture, const KilnBlit *blit) {
    const KilnGp2xCanvas *canvas = surface->target;
    const KilnBitmap *bitmap = &picture->bitmap;
    const int size = bitmap->format == KILN_BITMAP_PAL8 ? 1 : 2;
    const int key = bitmap->keyed ? bitmap->key : NO_KEY;
    if (size > canvas->pixel_bytes || blit->fade == UINT8_MAX)
        return;
    const bool plain = size == canvas->pixel_bytes && !blit->flip_x && !blit->fade;
    const uint8_t *from = bitmap->pixels + blit->v * (int32_t)bitmap->stride + blit->u * size;
    uint8_t *to = pixel_at(canvas, blit->x, blit->y + (blit->flip_y ? blit->height - 1 : 0));
    for (int32_t row = 0; row < blit->height; row++) {
        if (plain)
            kiln_gp2x_copy_row(to, from, blit->width * size, size, key);
        else
            convert_row(to, canvas, from, bitmap, blit, key);
        from += bitmap->stride;
        to += blit->flip_y ? -canvas->stride : canvas->stride;
    }
}
