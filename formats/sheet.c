#include "formats/sheet.h"

enum { MAGIC_BYTES = 4 };

KilnStatus kiln_sheet_read_header(KilnReader *reader, const char *magic, uint16_t *version,
                                  uint16_t *page_count) {
    if (!kiln_has_text(kiln_read_bytes(reader, MAGIC_BYTES), 0, magic))
        return KILN_WRONG_FORMAT;
    *version = kiln_read_le16(reader);
    *page_count = kiln_read_le16(reader);
    if (reader->overrun)
        return KILN_TRUNCATED;
    if (*version > KILN_SHEET_VERSION)
        return KILN_NEWER_VERSION;
    return *version && *page_count && *page_count <= KILN_SHEET_PAGE_LIMIT ? KILN_OK : KILN_DAMAGED;
}

const uint8_t *kiln_sheet_read_records(KilnReader *reader, size_t count, size_t record_bytes) {
    const bool fit = !record_bytes || count <= kiln_reader_left(reader) / record_bytes;
    return kiln_read_bytes(reader, fit ? count * record_bytes : SIZE_MAX).data;
}

bool kiln_sheet_rect_valid(KilnSheetRect rect, unsigned page_count) {
    return rect.page < page_count && rect.u + rect.width <= KILN_SHEET_LARGEST_SIDE &&
           rect.v + rect.height <= KILN_SHEET_LARGEST_SIDE;
}

bool kiln_sheet_name_valid(KilnBytes names, uint32_t offset) {
    return offset < names.size && !names.data[names.size - 1];
}

bool kiln_sheet_name_is(const char *name, const char *wanted) {
    for (; *name && *name == *wanted; name++)
        wanted++;
    return *name == *wanted;
}
