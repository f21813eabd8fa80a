#include "converters/read/image/bmp.h"

#include <inttypes.h>

#include "converters/read/image/colour.h"
#include "converters/read/image/load.h"

enum {
    DATA_OFFSET_AT = 10,
    HEADER_AT = 14,
    OS2_HEADER_BYTES = 12,
    MASKS_AT = 54,
    ALPHA_MASK_END = 70
};
enum { PLAIN, RUNS_OF_8_BITS, RUNS_OF_4_BITS, MASKS, JPEG, PNG, MASKS_WITH_ALPHA };

// What follows a run of no length. Any higher number counts pixels that are given one by one.
enum { END_OF_ROW, END_OF_IMAGE, SKIP };

typedef struct {
    int64_t width, height;
    bool top_first;
    unsigned bits;
    uint32_t coding, colours;
    size_t palette_at, entry_bytes, data_at;
} Header;

static bool read_header(KilnBytes file, Header *header) {
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, DATA_OFFSET_AT);
    *header = (Header){.data_at = kiln_read_le32(&reader)};
    const size_t size = kiln_read_le32(&reader);
    const bool os2 = size == OS2_HEADER_BYTES;
    header->palette_at = HEADER_AT + size;
    header->entry_bytes = os2 ? 3 : 4;
    header->width = os2 ? kiln_read_le16(&reader) : (int32_t)kiln_read_le32(&reader);
    const int64_t height = os2 ? kiln_read_le16(&reader) : (int32_t)kiln_read_le32(&reader);
    header->height = imaxabs(height);
    header->top_first = height < 0;
    kiln_read_le16(&reader); // planes
    header->bits = kiln_read_le16(&reader);
    if (!os2) {
        header->coding = kiln_read_le32(&reader);
        kiln_read_bytes(&reader, 12); // the data's size, and the resolution
        header->colours = kiln_read_le32(&reader);
    }
    return !reader.overrun;
}

bool is_bmp(KilnBytes file) {
    Header header;
    return kiln_has_text(file, 0, "BM") && read_header(file, &header);
}

// The left pixel is in the high bits.
static uint8_t index_at(const uint8_t *data, size_t pixel, unsigned bits) {
    const size_t bit = pixel * bits;
    return (uint8_t)((unsigned)data[bit / 8] >> (8 - bits - bit % 8) & ((1u << bits) - 1));
}

// Runs may reach into a row's padding, which is dropped.
static void put(const Header *header, uint8_t *indices, int64_t x, int64_t y, uint8_t index) {
    if (x < header->width && y < header->height)
        indices[(header->top_first ? y : header->height - 1 - y) * header->width + x] = index;
}

static void read_plain(const Header *header, KilnReader *reader, uint8_t *indices) {
    const size_t row_bytes = KILN_DIVIDE_UP((size_t)header->width * header->bits, 8);
    for (int64_t y = 0; y < header->height && !reader->overrun; y++) {
        kiln_read_bytes(reader, y ? KILN_ROUND_UP(row_bytes, 4) - row_bytes : 0);
        const KilnBytes row = kiln_read_bytes(reader, row_bytes);
        for (int64_t x = 0; x < header->width && !reader->overrun; x++)
            put(header, indices, x, y, index_at(row.data, (size_t)x, header->bits));
    }
}

// Pixels that are skipped keep index 0.
static void read_runs(const Header *header, KilnReader *reader, uint8_t *indices) {
    const unsigned bits = header->bits;
    for (int64_t x = 0, y = 0; y < header->height && !reader->overrun;) {
        const uint8_t length = kiln_read_u8(reader), value = kiln_read_u8(reader);
        if (length) {
            for (size_t i = 0; i < length; i++)
                put(header, indices, x++, y, index_at(&value, i % (8 / bits), bits));
        } else if (value == END_OF_IMAGE) {
            return;
        } else if (value == END_OF_ROW) {
            x = 0;
            y++;
        } else if (value == SKIP) {
            x += kiln_read_u8(reader);
            y += kiln_read_u8(reader);
        } else {
            const KilnBytes run =
                kiln_read_bytes(reader, 2 * KILN_DIVIDE_UP((size_t)value * bits, 16));
            for (size_t i = 0; i < value && !reader->overrun; i++)
                put(header, indices, x++, y, index_at(run.data, i, bits));
        }
    }
}

// --- Direct colour

typedef struct {
    uint32_t mask;
    unsigned shift, bits;
} Channel;

// Red, green, blue and alpha. The masks follow a short header, and are part of a longer one.
static bool read_channels(KilnBytes file, const Header *header, Channel channels[4]) {
    static const uint32_t high_colour[4] = {0x7C00, 0x03E0, 0x001F};
    static const uint32_t true_colour[4] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    const bool has_alpha =
        header->coding == MASKS_WITH_ALPHA || header->palette_at >= ALPHA_MASK_END;
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, MASKS_AT);
    for (size_t i = 0; i < 4; i++) {
        uint32_t mask = (header->bits == 16 ? high_colour : true_colour)[i];
        if (header->coding != PLAIN)
            mask = i < 3 || has_alpha ? kiln_read_le32(&reader) : 0;
        mask &= UINT32_MAX >> (32 - header->bits);
        channels[i] = (Channel){.mask = mask,
                                .shift = mask ? (unsigned)__builtin_ctz(mask) : 0,
                                .bits = (unsigned)__builtin_popcount(mask)};
    }
    return channels[0].mask | channels[1].mask | channels[2].mask;
}

static uint8_t channel_of(const Channel *channel, uint32_t pixel) {
    const uint32_t level = (pixel & channel->mask) >> channel->shift;
    return channel->bits ? channel_repeat(level, channel->bits) : 0;
}

static bool read_direct(Job *job, const char *name, KilnBytes file, const Header *header,
                        Image *image) {
    Channel channels[4];
    const size_t size = header->bits / 8, width = (size_t)header->width;
    const size_t stride = KILN_ROUND_UP(width * size, 4), height = (size_t)header->height;
    if (!read_channels(file, header, channels))
        return job_fail(job, name, "is a damaged BMP; save it again");
    if (!kiln_has(file, header->data_at, stride * (height - 1) + width * size))
        return image_fail_short(job, name);
    *image = image_new(job->arena, (unsigned)width, (unsigned)height);
    unsigned any_alpha = 0;
    for (size_t y = 0; y < height; y++) {
        const uint8_t *at = file.data + header->data_at + y * stride;
        Rgba *row = image->pixels + (header->top_first ? y : height - 1 - y) * width;
        for (size_t x = 0; x < width; x++, at += size) {
            uint32_t pixel = kiln_le16(at);
            for (size_t i = 2; i < size; i++)
                pixel |= (uint32_t)at[i] << 8 * i;
            row[x] = (Rgba){channel_of(&channels[0], pixel), channel_of(&channels[1], pixel),
                            channel_of(&channels[2], pixel), channel_of(&channels[3], pixel)};
            any_alpha |= row[x].a;
        }
    }
    // Many programs leave the fourth byte at zero, and mean nothing by it.
    for (size_t i = 0; !any_alpha && i < image_area(image); i++)
        image->pixels[i].a = 255;
    return true;
}

bool bmp_decode(Job *job, const char *name, KilnBytes file, Image *image) {
    Header header;
    read_header(file, &header);
    if (!image_size_allowed(job, name, (uint64_t)KILN_MAX(header.width, 0),
                            (uint64_t)header.height))
        return false;
    const bool runs = (header.coding == RUNS_OF_8_BITS && header.bits == 8) ||
                      (header.coding == RUNS_OF_4_BITS && header.bits == 4);
    const bool direct = header.bits == 16 || header.bits == 24 || header.bits == 32;
    if (header.coding == JPEG || header.coding == PNG || header.bits == 64)
        return job_fail(job, name, "is a BMP of 64 bits, or holds a JPEG or a PNG; save it as PNG");
    if (direct &&
        (header.coding == PLAIN || header.coding == MASKS || header.coding == MASKS_WITH_ALPHA))
        return read_direct(job, name, file, &header, image);
    if (!header.bits || 8 % header.bits || (header.coding != PLAIN && !runs) ||
        header.data_at < header.palette_at)
        return job_fail(job, name, "is a damaged BMP; save it again");
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, header.data_at);
    if (reader.overrun)
        return image_fail_short(job, name);

    const size_t room = (header.data_at - header.palette_at) / header.entry_bytes;
    Palette palette = {.count = (unsigned)KILN_MIN(room, 1u << header.bits)};
    if (header.colours)
        palette.count = KILN_MIN(palette.count, header.colours);
    for (size_t i = 0; i < palette.count; i++) {
        const uint8_t *entry = file.data + header.palette_at + i * header.entry_bytes;
        palette.colours[i] = (Rgba){entry[2], entry[1], entry[0], 255};
    }
    *image = (Image){.width = (unsigned)header.width, .height = (unsigned)header.height};
    uint8_t *indices = ARENA_NEW(job->arena, uint8_t, image_area(image));
    (runs ? read_runs : read_plain)(&header, &reader, indices);
    return reader.overrun ? image_fail_short(job, name)
                          : image_take_indices(job, name, indices, &palette, image);
}
