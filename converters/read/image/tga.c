#include "converters/read/image/tga.h"

#include <string.h>

#include "converters/read/image/colour.h"
#include "converters/read/image/load.h"

enum { INDEXED = 1, TRUE_COLOUR = 2, GREY = 3, HAS_RUNS = 8 };  // the image's type
enum { ALPHA_BITS = 15, RIGHT_FIRST = 0x10, TOP_FIRST = 0x20 }; // its descriptor
enum { PACKET_REPEATS = 0x80, PACKET_COUNT = 0x7F, LONGEST_RUN = 128 };

typedef struct {
    unsigned kind, descriptor, width, height;
    bool has_runs;
    size_t first_entry, entry_count;
    unsigned entry_bits, pixel_bits;
    size_t id_bytes;
} Header;

static bool is_colour_depth(unsigned bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

static size_t bytes_for(unsigned bits) {
    return KILN_DIVIDE_UP(bits, 8);
}

static bool read_header(KilnReader *reader, Header *header) {
    header->id_bytes = kiln_read_u8(reader);
    const unsigned has_palette = kiln_read_u8(reader), type = kiln_read_u8(reader);
    header->kind = type & ~(unsigned)HAS_RUNS;
    header->has_runs = type & HAS_RUNS;
    header->first_entry = kiln_read_le16(reader);
    header->entry_count = (size_t)has_palette * kiln_read_le16(reader);
    header->entry_bits = kiln_read_u8(reader);
    kiln_read_le32(reader); // its place on a screen
    header->width = kiln_read_le16(reader);
    header->height = kiln_read_le16(reader);
    const unsigned bits = header->pixel_bits = kiln_read_u8(reader);
    header->descriptor = kiln_read_u8(reader);
    if (reader->overrun || has_palette > 1)
        return false;
    if (header->kind == INDEXED)
        return has_palette && is_colour_depth(header->entry_bits) && bits == 8;
    return header->kind == GREY ? bits == 8 || bits == 16
                                : header->kind == TRUE_COLOUR && is_colour_depth(bits);
}

bool is_tga(KilnBytes file) {
    KilnReader reader = kiln_reader(file);
    return read_header(&reader, &(Header){0});
}

static Rgba colour_at(const Header *header, const uint8_t *at, unsigned bits) {
    if (header->kind == GREY)
        return (Rgba){at[0], at[0], at[0], bits == 16 ? at[1] : 255};
    if (bits >= 24)
        return (Rgba){at[2], at[1], at[0], bits == 32 ? at[3] : 255};
    const unsigned word = kiln_le16(at);
    const bool clear = bits == 16 && header->descriptor & ALPHA_BITS && !(word >> 15);
    return (Rgba){channel_widen(word >> 10 & 31, 5), channel_widen(word >> 5 & 31, 5),
                  channel_widen(word & 31, 5), clear ? 0 : 255};
}

// Programs disagree on when to declare alpha, so it counts unless it is all zeros. Only a file
// that declares a whole byte of it can be all clear.
static void ignore_unused_alpha(const Header *header, Rgba *colours, size_t count) {
    if ((header->descriptor & ALPHA_BITS) == 8)
        return;
    for (size_t i = 0; i < count; i++)
        if (colours[i].a)
            return;
    for (size_t i = 0; i < count; i++)
        colours[i].a = 255;
}

// Entries before the first that is stored are black, and those past a byte's reach are left out.
static Palette read_palette(const Header *header, const uint8_t *entries) {
    Palette palette = {
        .count = (unsigned)KILN_MIN(header->first_entry + header->entry_count, PALETTE_LIMIT)};
    const size_t first = KILN_MIN(header->first_entry, palette.count);
    for (size_t i = 0; i < first; i++)
        palette.colours[i].a = 255;
    for (size_t i = first; i < palette.count; i++, entries += bytes_for(header->entry_bits))
        palette.colours[i] = colour_at(header, entries, header->entry_bits);
    ignore_unused_alpha(header, palette.colours + first, palette.count - first);
    return palette;
}

// The stored pixels, with their runs undone, or NULL if the file ends too soon.
static const uint8_t *read_pixels(Arena *arena, const Header *header, KilnReader *reader,
                                  size_t count) {
    const size_t size = bytes_for(header->pixel_bits);
    if (kiln_reader_left(reader) / size < count / (header->has_runs ? LONGEST_RUN : 1))
        return NULL;
    if (!header->has_runs)
        return kiln_read_bytes(reader, count * size).data;
    uint8_t *pixels = ARENA_NEW(arena, uint8_t, count * size);
    for (size_t done = 0; done < count;) {
        const uint8_t packet = kiln_read_u8(reader);
        const size_t length = KILN_MIN((size_t)(packet & PACKET_COUNT) + 1, count - done);
        const size_t given = packet & PACKET_REPEATS ? 1 : length;
        const KilnBytes part = kiln_read_bytes(reader, given * size);
        if (reader->overrun)
            return NULL;
        for (const size_t end = done + length; done < end; done += given)
            memcpy(pixels + done * size, part.data, part.size);
    }
    return pixels;
}

bool tga_decode(Job *job, const char *name, KilnBytes file, Image *image) {
    KilnReader reader = kiln_reader(file);
    Header header;
    read_header(&reader, &header);
    if (!image_size_allowed(job, name, header.width, header.height))
        return false;
    *image = (Image){.width = header.width, .height = header.height};
    kiln_read_bytes(&reader, header.id_bytes);
    const KilnBytes entries =
        kiln_read_bytes(&reader, header.entry_count * bytes_for(header.entry_bits));
    const uint8_t *stored =
        reader.overrun ? NULL : read_pixels(job->arena, &header, &reader, image_area(image));
    if (!stored)
        return image_fail_short(job, name);

    if (header.kind == INDEXED) {
        const Palette palette = read_palette(&header, entries.data);
        uint8_t *indices = arena_copy(job->arena, stored, image_area(image));
        if (!image_take_indices(job, name, indices, &palette, image))
            return false;
    } else {
        *image = image_new(job->arena, header.width, header.height);
        for (size_t i = 0, size = bytes_for(header.pixel_bits); i < image_area(image); i++)
            image->pixels[i] = colour_at(&header, stored + i * size, header.pixel_bits);
        ignore_unused_alpha(&header, image->pixels, image_area(image));
    }
    if (header.has_runs)
        arena_release(job->arena, stored);
    image_flip(image, header.descriptor & RIGHT_FIRST, !(header.descriptor & TOP_FIRST));
    return true;
}
