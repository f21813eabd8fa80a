#include "formats/bitmap.h"

const KilnBitmapLayout kiln_bitmap_layouts[KILN_BITMAP_FORMATS] = {
    [KILN_BITMAP_RGB565] = {16, 0, 4, false}, [KILN_BITMAP_PAL8] = {8, 4, 4, false},
    [KILN_BITMAP_RGBA16] = {16, 0, 8, true},  [KILN_BITMAP_CI8] = {8, 2, 8, true},
    [KILN_BITMAP_CI4] = {4, 2, 8, true},      [KILN_BITMAP_RGBA32] = {32, 0, 8, true},
    [KILN_BITMAP_I4] = {4, 0, 8, true},       [KILN_BITMAP_I8] = {8, 0, 8, true},
    [KILN_BITMAP_IA4] = {4, 0, 8, true},      [KILN_BITMAP_IA8] = {8, 0, 8, true},
    [KILN_BITMAP_IA16] = {16, 0, 8, true},
};

KilnStatus kiln_bitmap_view(KilnBytes file, KilnBitmap *bitmap) {
    if (!kiln_has_text(file, 0, KILN_BITMAP_MAGIC))
        return KILN_WRONG_FORMAT;
    if (file.size < KILN_BITMAP_HEADER_BYTES)
        return KILN_TRUNCATED;
    const uint8_t *header = file.data;
    const uint16_t version = kiln_le16(header + 4);
    if (version > KILN_BITMAP_VERSION)
        return KILN_NEWER_VERSION;
    if (!version || header[6] >= KILN_BITMAP_FORMATS)
        return KILN_DAMAGED;
    const KilnBitmapLayout *layout = &kiln_bitmap_layouts[header[6]];
    bitmap->format = (KilnBitmapFormat)header[6];
    bitmap->keyed = header[7] & KILN_BITMAP_KEYED;
    bitmap->width = kiln_le16(header + 8);
    bitmap->height = kiln_le16(header + 10);
    bitmap->stride = kiln_le16(header + 12);
    bitmap->colours = kiln_le16(header + 14);
    bitmap->key = kiln_le16(header + 16);
    if (bitmap->width - 1 >= KILN_BITMAP_MAX_SIDE || bitmap->height - 1 >= KILN_BITMAP_MAX_SIDE ||
        bitmap->stride != kiln_bitmap_stride(layout, bitmap->width) ||
        bitmap->colours > (layout->entry_bytes ? 1U << layout->bits : 0))
        return KILN_DAMAGED;
    const uint32_t pixels_at =
        KILN_BITMAP_HEADER_BYTES +
        KILN_ROUND_UP(bitmap->colours * layout->entry_bytes, KILN_BITMAP_PALETTE_UNIT);
    if (!kiln_has(file, pixels_at, bitmap->stride * bitmap->height))
        return KILN_TRUNCATED;
    bitmap->palette = header + KILN_BITMAP_HEADER_BYTES;
    bitmap->pixels = header + pixels_at;
    return KILN_OK;
}

uint32_t kiln_bitmap_pixel(const KilnBitmap *bitmap, uint32_t x, uint32_t y) {
    const KilnBitmapLayout *layout = &kiln_bitmap_layouts[bitmap->format];
    const uint8_t *at = bitmap->pixels + y * bitmap->stride + x * layout->bits / 8;
    if (layout->bits == 32)
        return kiln_be32(at);
    if (layout->bits == 16)
        return layout->big_endian ? kiln_be16(at) : kiln_le16(at);
    return layout->bits == 8 ? *at : (uint32_t)*at >> (x % 2 ? 0 : 4) & 15;
}

uint32_t kiln_bitmap_entry(const KilnBitmap *bitmap, uint32_t index) {
    return bitmap->format == KILN_BITMAP_PAL8 ? kiln_le32(bitmap->palette + 4 * index)
                                              : kiln_be16(bitmap->palette + 2 * index);
}
