#include "formats/bitmap.h"

static void put_row(uint8_t *row, const KilnBitmapLayout *layout, const uint32_t *values,
                    uint32_t width) {
    if (layout->bits == 4)
        for (uint32_t x = 0; x < width; x++)
            row[x / 2] |= (uint8_t)(values[x] << (x % 2 ? 0 : 4));
    else if (layout->bits == 8)
        for (uint32_t x = 0; x < width; x++)
            row[x] = (uint8_t)values[x];
    else if (layout->bits == 32)
        for (uint32_t x = 0; x < width; x++)
            kiln_put_be32(row + 4 * x, values[x]);
    else if (layout->big_endian)
        for (uint32_t x = 0; x < width; x++)
            kiln_put_be16(row + 2 * x, values[x]);
    else
        for (uint32_t x = 0; x < width; x++)
            kiln_put_le16(row + 2 * x, values[x]);
}

void kiln_bitmap_write(KilnWriter *writer, const KilnBitmap *bitmap, const uint32_t *entries,
                       const uint32_t *values) {
    const KilnBitmapLayout *layout = &kiln_bitmap_layouts[bitmap->format];
    const uint32_t stride = kiln_bitmap_stride(layout, bitmap->width);
    kiln_write_text(writer, KILN_BITMAP_MAGIC);
    kiln_write_le16(writer, bitmap->format < KILN_BITMAP_RGBA32 ? 1 : 2);
    kiln_write_u8(writer, bitmap->format);
    kiln_write_u8(writer, bitmap->keyed ? KILN_BITMAP_KEYED : 0);
    kiln_write_le16(writer, bitmap->width);
    kiln_write_le16(writer, bitmap->height);
    kiln_write_le16(writer, stride);
    kiln_write_le16(writer, bitmap->colours);
    kiln_write_le16(writer, bitmap->key);
    kiln_write_align(writer, KILN_BITMAP_HEADER_BYTES);

    for (uint32_t i = 0; i < bitmap->colours; i++)
        (layout->big_endian ? kiln_write_be16 : kiln_write_le32)(writer, entries[i]);
    kiln_write_align(writer, KILN_BITMAP_PALETTE_UNIT);

    const size_t start = writer->size;
    kiln_write_fill(writer, 0, stride * bitmap->height);
    for (uint32_t y = 0; y < bitmap->height; y++)
        put_row(writer->data + start + y * stride, layout, values + y * bitmap->width,
                bitmap->width);
}
