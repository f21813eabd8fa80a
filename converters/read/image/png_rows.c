#include "converters/read/image/png_rows.h"

#include <libdeflate.h>
#include <string.h>

#include "converters/read/image/inflate.h"

// A chunk is its data's length, its name, the data, and a CRC of the name and the data.
enum { SIGNATURE_BYTES = 8, NAME_AT = 4, DATA_AT = 8, CHUNK_OVERHEAD = 12 };

static uint32_t chunk_crc(const uint8_t *chunk) {
    return libdeflate_crc32(0, chunk + NAME_AT, DATA_AT - NAME_AT + (size_t)kiln_be32(chunk));
}

KilnBytes png_join_data(uint8_t *file, size_t size) {
    const KilnBytes all = {file, size};
    size_t first = SIGNATURE_BYTES;
    while (kiln_has(all, first, CHUNK_OVERHEAD) && !kiln_has_text(all, first + NAME_AT, "IDAT"))
        first += CHUNK_OVERHEAD + (size_t)kiln_be32(file + first);
    size_t end = first;
    while (kiln_has_text(all, end + NAME_AT, "IDAT")) {
        const size_t length = kiln_be32(file + end);
        if (!kiln_has(all, end, CHUNK_OVERHEAD + length) ||
            chunk_crc(file + end) != kiln_be32(file + end + DATA_AT + length))
            return (KilnBytes){0};
        end += CHUNK_OVERHEAD + length;
    }
    if (end == first)
        return (KilnBytes){0};

    uint8_t *data = file + first + DATA_AT;
    size_t joined = kiln_be32(file + first);
    for (size_t at = first + CHUNK_OVERHEAD + joined; at < end;) {
        const size_t length = kiln_be32(file + at);
        memmove(data + joined, file + at + DATA_AT, length);
        joined += length;
        at += CHUNK_OVERHEAD + length;
    }
    kiln_put_be32(file + first, (uint32_t)joined);
    kiln_put_be32(data + joined, chunk_crc(file + first));
    return (KilnBytes){data, joined};
}

bool png_inflate_rows(Arena *arena, KilnBytes data, size_t channels, Image *image) {
    // The filtered rows go at the end of the pixels' own buffer, and are unpacked towards them.
    const size_t raw_size = image->height * (1 + channels * image->width);
    const size_t end = image_area(image) * sizeof(Rgba) + image->height;
    uint8_t *buffer = ARENA_NEW(arena, uint8_t, end + 1), *raw = buffer + end - raw_size;
    image->pixels = (Rgba *)buffer;
    if (inflate_exactly(arena, WRAPPED_IN_ZLIB, data, raw, raw_size) &&
        KERNEL_PICK(png_unfilter)(raw, channels, image))
        return true;
    image_release(arena, image);
    return false;
}
