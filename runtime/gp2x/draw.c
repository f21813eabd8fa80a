// Drawing on the canvas.
#include "runtime/gp2x/hardware.h"

void kiln_gp2x_clear(const KilnGp2xCanvas *canvas, uint32_t colour) {
    const uint32_t word =
        canvas->pixel_bytes == 1 ? (colour & 0xFF) * 0x01010101 : (colour & 0xFFFF) * 0x00010001;
    kiln_gp2x_fill_words(canvas->pixels, word, (size_t)(canvas->stride * canvas->height));
}

void kiln_gp2x_copy_row(uint8_t *to, const uint8_t *from, int bytes, int pixel_bytes, int key) {
    int at = 0;
    if (key == NO_KEY && ((uintptr_t)to | (uintptr_t)from) % 4 == 0) {
        at = bytes & ~3;
        kiln_gp2x_copy_words(to, from, (size_t)at);
    }
    if (pixel_bytes == 1) {
        for (; at < bytes; at++)
            if (from[at] != key)
                to[at] = from[at];
        return;
    }
    for (; at < bytes; at += 2) {
        const uint16_t pixel = *(const uint16_t *)(from + at);
        if (pixel != key)
            *(uint16_t *)(to + at) = pixel;
    }
}

KilnStatus kiln_gp2x_draw(const KilnGp2xCanvas *canvas, const KilnBitmap *bitmap, int x, int y) {
    const int size = canvas->pixel_bytes, width = (int)bitmap->width, height = (int)bitmap->height;
    if (bitmap->format != (size == 1 ? KILN_BITMAP_PAL8 : KILN_BITMAP_RGB565) ||
        (uintptr_t)bitmap->pixels % 4)
        return KILN_BAD_ARGUMENT;
    if (x <= -width || x >= canvas->width || y <= -height || y >= canvas->height)
        return KILN_OK;
    const int left = KILN_MAX(-x, 0), right = KILN_MIN(width, canvas->width - x);
    const int bottom = KILN_MIN(height, canvas->height - y);
    for (int row = KILN_MAX(-y, 0); row < bottom; row++)
        kiln_gp2x_copy_row(canvas->pixels + (y + row) * canvas->stride + (x + left) * size,
                           bitmap->pixels + row * (int)bitmap->stride + left * size,
                           (right - left) * size, size, bitmap->keyed ? bitmap->key : NO_KEY);
    return KILN_OK;
}

int kiln_gp2x_text(const KilnGp2xCanvas *canvas, int x, int y, uint32_t colour, const char *text) {
    const KilnSurface surface = kiln_gp2x_surface(canvas);
    return kiln_draw_debug_text(&surface, x, y,
                                canvas->pixel_bytes == 1 ? colour : from_rgb565(colour), text);
}

int kiln_gp2x_number(const KilnGp2xCanvas *canvas, int x, int y, uint32_t colour, int32_t number) {
    char room[KILN_NUMBER_BYTES];
    return kiln_gp2x_text(canvas, x, y, colour, kiln_number_text(number, room));
}
