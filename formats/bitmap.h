// The .kbm file: GP2X or Nintendo 64 pixels behind a 32-byte header. The header is little endian;
// the palette and the pixels are in the console's order. kiln-bitmap(1) gives the layout.
#ifndef KILN_FORMATS_BITMAP_H
#define KILN_FORMATS_BITMAP_H

#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

#define KILN_BITMAP_MAGIC "KBMP"

enum {
    KILN_BITMAP_VERSION = 2, // the formats of version 1 are still written as that
    KILN_BITMAP_HEADER_BYTES = 32,
    KILN_BITMAP_MAX_SIDE = 16384,
    KILN_BITMAP_PALETTE_UNIT = 16, // the palette is padded to so many bytes
    KILN_BITMAP_KEYED = 1,         // among the header's flags
};

// Stored in files: add at the end.
typedef enum {
    KILN_BITMAP_RGB565, // GP2X
    KILN_BITMAP_PAL8,   // GP2X, with a palette of 32-bit 0x00RRGGBB
    KILN_BITMAP_RGBA16, // N64, 5551
    KILN_BITMAP_CI8,    // N64, with a palette of RGBA16
    KILN_BITMAP_CI4,    // the same, with the left pixel in the high nibble
    KILN_BITMAP_RGBA32, // N64, from version 2 on, as are those below
    KILN_BITMAP_I4,     // intensity, which the RDP uses for alpha too
    KILN_BITMAP_I8,
    KILN_BITMAP_IA4, // three bits of intensity, and one of alpha
    KILN_BITMAP_IA8,
    KILN_BITMAP_IA16,
    KILN_BITMAP_FORMATS,
} KilnBitmapFormat;

typedef struct {
    uint8_t bits;        // of a pixel
    uint8_t entry_bytes; // of a palette entry; 0 for direct colour
    uint8_t row_unit;    // a row is padded to so many bytes: an ARM word, or a line of TMEM
    bool big_endian;
} KilnBitmapLayout;

extern const KilnBitmapLayout kiln_bitmap_layouts[KILN_BITMAP_FORMATS];

static inline uint32_t kiln_bitmap_stride(const KilnBitmapLayout *layout, uint32_t width) {
    const uint32_t mask = layout->row_unit - 1U;
    return (KILN_DIVIDE_UP(width * layout->bits, 8) + mask) & ~mask;
}

typedef struct {
    KilnBitmapFormat format;
    uint32_t width, height;
    uint32_t colours; // palette entries
    bool keyed;       // the GP2X has no alpha, so pixels equal to `key` are not drawn
    uint16_t key;
    uint32_t stride; // bytes from one row to the next
    const uint8_t *palette, *pixels;
} KilnBitmap;

KilnStatus kiln_bitmap_view(KilnBytes file, KilnBitmap *bitmap);

// The value stored for a pixel, and for a palette entry.
uint32_t kiln_bitmap_pixel(const KilnBitmap *bitmap, uint32_t x, uint32_t y);
uint32_t kiln_bitmap_entry(const KilnBitmap *bitmap, uint32_t index);

// Appends a file to an empty writer that grows. Of `bitmap` it reads the fields up to `key`.
// `values` holds one for each pixel, and `entries` one for each colour.
void kiln_bitmap_write(KilnWriter *writer, const KilnBitmap *bitmap, const uint32_t *entries,
                       const uint32_t *values);

KILN_END_C

#endif
