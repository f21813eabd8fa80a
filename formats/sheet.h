// What the three tables of 2D art share: sprite sheets (sprites.h), fonts (font.h) and tile maps
// (tilemap.h). They are little-endian, need no alignment, and are read where they lie.
//
// A table says nothing of VRAM. It names a page, and texels counted from the corner of that page's
// own image, so a TIM can be moved freely: add kiln_tim_u() and kiln_tim_v() when drawing. The
// pages of NAME are NAME.tim, NAME.1.tim, NAME.2.tim and so on, and all hold the same palette.
//
//     header: char magic[4], u16 version, u16 page_count
//     rect:   u8 page, u, v, 0, u16 width, height
#ifndef KILN_FORMATS_SHEET_H
#define KILN_FORMATS_SHEET_H

#include "formats/checker.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_SHEET_VERSION = 1,
    KILN_SHEET_PAGE_SIDE = 256, // texels
    KILN_SHEET_PAGE_LIMIT = 256,
    KILN_SHEET_RECT_BYTES = 8,
};

// Empty for a space or a blank frame. u + width and v + height are at most 256.
typedef struct {
    uint8_t page, u, v;
    uint16_t width, height;
} KilnSheetRect;

static inline KilnSheetRect kiln_sheet_rect(const uint8_t *at) {
    return KILN_LITERAL(KilnSheetRect){at[0], at[1], at[2], kiln_le16(at + 4), kiln_le16(at + 6)};
}

// --- For the three tables' own code

KilnStatus kiln_sheet_read_header(KilnReader *reader, const char *magic, uint16_t *page_count);

// `count` records; as kiln_read_bytes(), but safe from overflow.
const uint8_t *kiln_sheet_read_records(KilnReader *reader, size_t count, size_t record_bytes);

bool kiln_sheet_rect_valid(KilnSheetRect rect, unsigned page_count);

// Whether a name starts at `offset` in a block of NUL-ended names.
bool kiln_sheet_name_valid(KilnBytes names, uint32_t offset);
bool kiln_sheet_name_is(const char *name, const char *wanted);

KILN_END_C

#endif
