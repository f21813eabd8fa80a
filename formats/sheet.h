// What the three tables of 2D art share: sprite sheets (sprites.h), fonts (font.h) and tile maps
// (tilemap.h). They are little-endian, need no alignment, and are read where they lie.
//
// A table says nothing of VRAM. It names a page, and texels counted from the corner of that page's
// own image, so a TIM can be moved freely: add kiln_tim_u() and kiln_tim_v() when drawing. The
// pages of NAME are NAME.tim, NAME.1.tim, NAME.2.tim and so on, and all hold the same palettes.
//
//     header: char magic[4], u16 version, u16 page_count
//     corner: u8 page, u, v, and from version 2 on: the palette in bits 0-3, and bits 8-9 of u and
//             of v in bits 4-5 and 6-7
//     rect:   corner, u16 width, height
//
// Version 2 only fills that byte and adds to the end. A table that needs neither is version 1.
#ifndef KILN_FORMATS_SHEET_H
#define KILN_FORMATS_SHEET_H

#include "formats/checker.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_SHEET_VERSION = 2,
    KILN_SHEET_PAGE_SIDE = 256,     // texels, on the PlayStation
    KILN_SHEET_LARGEST_SIDE = 1024, // on the other consoles
    KILN_SHEET_PALETTE_LIMIT = 16,
    KILN_SHEET_PAGE_LIMIT = 256,
    KILN_SHEET_RECT_BYTES = 8,
};

// Empty for a space or a blank frame.
typedef struct {
    uint8_t page;
    uint16_t u, v;
    uint16_t width, height;
    uint8_t palette; // the row of the page's CLUT
} KilnSheetRect;

// Leaves the size 0.
static inline KilnSheetRect kiln_sheet_corner(const uint8_t *at) {
    return KILN_LITERAL(KilnSheetRect){at[0],
                                       (uint16_t)(at[1] | (at[3] & 0x30) << 4),
                                       (uint16_t)(at[2] | (at[3] & 0xC0) << 2),
                                       0,
                                       0,
                                       (uint8_t)(at[3] & 15)};
}

static inline KilnSheetRect kiln_sheet_rect(const uint8_t *at) {
    KilnSheetRect rect = kiln_sheet_corner(at);
    rect.width = kiln_le16(at + 4);
    rect.height = kiln_le16(at + 6);
    return rect;
}

// --- For the three tables' own code

KilnStatus kiln_sheet_read_header(KilnReader *reader, const char *magic, uint16_t *version,
                                  uint16_t *page_count);

// `count` records; as kiln_read_bytes(), but safe from overflow.
const uint8_t *kiln_sheet_read_records(KilnReader *reader, size_t count, size_t record_bytes);

void kiln_sheet_write_rect(KilnWriter *writer, KilnSheetRect rect);
bool kiln_sheet_rect_valid(KilnSheetRect rect, unsigned page_count);

// Whether a name starts at `offset` in a block of NUL-ended names.
bool kiln_sheet_name_valid(KilnBytes names, uint32_t offset);
bool kiln_sheet_name_is(const char *name, const char *wanted);

KILN_END_C

#endif
