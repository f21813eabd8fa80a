#include "converters/read/image/orientation.h"

#include "converters/read/image/png.h"

static KilnBytes exif_of_jpeg(KilnBytes file) {
    enum { MARKER = 0xFF, APP1 = 0xE1, START_OF_SCAN = 0xDA, EXIF_PREFIX = 6 };
    KilnReader reader = kiln_reader(file);
    kiln_read_be16(&reader);
    while (kiln_read_u8(&reader) == MARKER) {
        uint8_t kind = MARKER;
        while (kind == MARKER)
            kind = kiln_read_u8(&reader);
        const KilnBytes segment = kiln_read_bytes(&reader, kiln_read_be16(&reader) - (size_t)2);
        if (kind == START_OF_SCAN)
            break;
        if (kind == APP1 && kiln_has_text(segment, 0, "Exif"))
            return kiln_slice(segment, EXIF_PREFIX, segment.size - EXIF_PREFIX);
    }
    return (KilnBytes){0};
}

// As browsers do, it passes over one that follows the pixels.
static KilnBytes exif_of_png(KilnBytes file) {
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, 8);
    while (!reader.overrun) {
        const uint32_t size = kiln_read_be32(&reader);
        const KilnBytes name = kiln_read_bytes(&reader, 4), data = kiln_read_bytes(&reader, size);
        kiln_read_be32(&reader);
        if (kiln_has_text(name, 0, "IDAT"))
            break;
        if (kiln_has_text(name, 0, "eXIf"))
            return data;
    }
    return (KilnBytes){0};
}

// A TIFF header, and a directory of entries: u16 tag, type, u32 count, and the value.
static unsigned orientation_of_tiff(KilnBytes tiff) {
    enum { ORIENTATION = 274, TYPE_LONG = 4, ENTRY_BYTES = 12 };
    const bool little = kiln_has_text(tiff, 0, "II");
    uint16_t (*const half)(const uint8_t *) = little ? kiln_le16 : kiln_be16;
    uint32_t (*const word)(const uint8_t *) = little ? kiln_le32 : kiln_be32;
    KilnReader reader = kiln_reader(tiff);
    kiln_read_bytes(&reader, tiff.size < 8 ? SIZE_MAX : word(tiff.data + 4));
    for (unsigned left = half(kiln_read_field(&reader, 2)); left; left--) {
        const KilnBytes entry = kiln_read_bytes(&reader, ENTRY_BYTES);
        if (entry.size && half(entry.data) == ORIENTATION)
            return half(entry.data + 2) == TYPE_LONG ? word(entry.data + 8) : half(entry.data + 8);
    }
    return 1;
}

unsigned exif_orientation(KilnBytes file) {
    KilnBytes exif = {0};
    if (kiln_has_text(file, 0, "\xFF\xD8"))
        exif = exif_of_jpeg(file);
    else if (is_png(file))
        exif = exif_of_png(file);
    const unsigned orientation = orientation_of_tiff(exif);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

// 1 to 4 are upright, mirrored, upside down and both; 5 to 8 are the same with the axes swapped.
void image_set_upright(Arena *arena, Image *image, unsigned orientation) {
    const unsigned flips = (orientation - 1) % 4;
    if (orientation > 4)
        image_transpose(arena, image);
    if (flips)
        image_flip(image, flips == 1 || flips == 2, flips >= 2);
}
