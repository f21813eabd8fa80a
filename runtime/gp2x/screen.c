// Video modes, the palette, and the two frames in upper memory.
#include "runtime/gp2x/hardware.h"

enum {
    LAYER_ON = 0x00AB, // with the bytes of a pixel in bits 9 and 10
    SCALE_ONE = 1024,
    SYNC_LEVEL = 1 << 4,
    SYNC_POLLS = 1 << 21, // several frames' worth, at any clock speed
    MAX_SIDE = 8192,
};

static uint32_t frame_offset(uint32_t frame) {
    return KILN_GP2X_SHARED_BYTES + frame * KILN_GP2X_FRAME_BYTES;
}

static bool await_level(const KilnGp2x *gp2x, uint32_t level) {
    for (uint32_t polls = 0; polls < SYNC_POLLS; polls++)
        if ((kiln_gp2x_read(gp2x, SYNC_PINS) & SYNC_LEVEL) == level)
            return true;
    return false;
}

static KilnStatus show_front(KilnGp2x *gp2x) {
    const uint32_t address = UPPER_MEMORY + frame_offset(gp2x->front) + gp2x->scroll - gp2x->shift;
    const bool synchronised = await_level(gp2x, 0) && await_level(gp2x, SYNC_LEVEL);
    kiln_gp2x_write(gp2x, ODD_FIELD_LOW, address);
    kiln_gp2x_write(gp2x, ODD_FIELD_HIGH, address >> 16);
    kiln_gp2x_write(gp2x, EVEN_FIELD_LOW, address);
    kiln_gp2x_write(gp2x, EVEN_FIELD_HIGH, address >> 16);
    kiln_gp2x_milliseconds(gp2x);
    return synchronised ? KILN_OK : KILN_DEVICE_ERROR;
}

KilnStatus kiln_gp2x_flip(KilnGp2x *gp2x) {
    const KilnGp2xCanvas *canvas = &gp2x->canvas;
    gp2x->front ^= 1;
    gp2x->shift = gp2x->scroll % 4;
    void *frame = gp2x->shared + frame_offset(gp2x->front);
    if (gp2x->shift)
        gp2x->copy_shifted(gp2x, frame);
    else
        kiln_gp2x_copy_words(frame, canvas->pixels, (size_t)(canvas->stride * canvas->height));
    return show_front(gp2x);
}

KilnStatus kiln_gp2x_show(KilnGp2x *gp2x) {
    return gp2x->scroll % 4 == gp2x->shift ? show_front(gp2x) : kiln_gp2x_flip(gp2x);
}

// The display starts only on a word, so the frame is given the rest of the scroll as it is copied.
// It goes by way of the cache, since upper memory is slow to take single words.
static void copy_shifted(const KilnGp2x *gp2x, uint32_t *frame) {
    const uint32_t *from = (const uint32_t *)gp2x->canvas.pixels;
    const uint32_t bits = 8 * gp2x->shift;
    uint32_t words[64], held = *from++;
    for (int left = gp2x->canvas.stride * gp2x->canvas.height / 4 - 1; left;) {
        const int count = KILN_MIN(left, (int)KILN_COUNT(words));
        for (int i = 0; i < count; i++) {
            const uint32_t next = *from++;
            words[i] = held >> bits | next << (32 - bits);
            held = next;
        }
        kiln_gp2x_copy_words(frame, words, (size_t)count * sizeof *words);
        frame += count;
        left -= count;
    }
    *frame = held >> bits;
}

void kiln_gp2x_scroll(KilnGp2x *gp2x, int x, int y) {
    const KilnGp2xCanvas *canvas = &gp2x->canvas;
    x = KILN_CLAMP(x, 0, canvas->width - KILN_GP2X_WIDTH);
    y = KILN_CLAMP(y, 0, canvas->height - KILN_GP2X_HEIGHT);
    gp2x->scroll = (uint32_t)(y * canvas->stride + x * canvas->pixel_bytes);
    gp2x->copy_shifted = copy_shifted;
}

KilnStatus kiln_gp2x_set_mode(KilnGp2x *gp2x, int bits, int width, int height) {
    if ((bits != 8 && bits != 16) || width < KILN_GP2X_WIDTH || height < KILN_GP2X_HEIGHT)
        return KILN_BAD_ARGUMENT;
    if (width > MAX_SIDE || height > MAX_SIDE)
        return KILN_NO_ROOM;
    const int pixel_bytes = bits / 8, stride = KILN_ROUND_UP(width * pixel_bytes, 4);
    if (stride * height > KILN_GP2X_FRAME_BYTES)
        return KILN_NO_ROOM;
    gp2x->canvas = (KilnGp2xCanvas){.pixels = gp2x->canvas.pixels,
                                    .width = width,
                                    .height = height,
                                    .pixel_bytes = pixel_bytes,
                                    .stride = stride};
    gp2x->scroll = 0;
    kiln_gp2x_clear(&gp2x->canvas, 0);
    kiln_gp2x_flip(gp2x);

    kiln_gp2x_write(gp2x, LAYER_CONTROL, LAYER_ON | (uint32_t)pixel_bytes << 9);
    kiln_gp2x_write(gp2x, LINE_BYTES, (uint32_t)stride);
    kiln_gp2x_write(gp2x, HORIZONTAL_SCALE, SCALE_ONE);
    // The vertical scale is the bytes by which the address advances for each line of the LCD.
    kiln_gp2x_write(gp2x, VERTICAL_SCALE_LOW, (uint32_t)stride);
    kiln_gp2x_write(gp2x, VERTICAL_SCALE_HIGH, 0);
    return KILN_OK;
}

void kiln_gp2x_set_palette(const KilnGp2x *gp2x, const void *colours, uint32_t count) {
    kiln_gp2x_write(gp2x, PALETTE_INDEX, 0);
    for (uint32_t half = 0; half < 2 * KILN_MIN(count, 256); half++)
        kiln_gp2x_write(gp2x, PALETTE_DATA, kiln_le16((const uint8_t *)colours + 2 * half));
}
