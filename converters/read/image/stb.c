#include "converters/read/image/stb.h"

#include <inttypes.h>
#include <stb_image.h>
#include <string.h>

#include "converters/read/image/load.h"

// stb_image makes up zeros past the end of a file, so it reads through this, which notices.
typedef struct {
    KilnReader reader;
    bool cut_short;
} Feed;

static int feed_read(void *context, char *to, int size) {
    Feed *feed = context;
    const size_t count = KILN_MIN((size_t)size, kiln_reader_left(&feed->reader));
    // It reads ahead by one small buffer; any other short read is a part that the image needs.
    enum { READ_AHEAD = 128 };
    feed->cut_short |= count < (size_t)size && (!count || size != READ_AHEAD);
    memcpy(to, kiln_read_bytes(&feed->reader, count).data, count);
    return (int)count;
}

static void feed_skip(void *context, int size) {
    Feed *feed = context;
    kiln_read_bytes(&feed->reader, KILN_MIN((size_t)size, kiln_reader_left(&feed->reader)));
}

static int feed_ended(void *context) {
    const Feed *feed = context;
    return !kiln_reader_left(&feed->reader);
}

bool image_stated_size(KilnBytes file, unsigned *width, unsigned *height) {
    int across, down, channels;
    if (!stbi_info_from_memory(file.data, (int)file.size, &across, &down, &channels))
        return false;
    // A BMP that is stored top row first has a negative height.
    *width = (unsigned)imaxabs(across);
    *height = (unsigned)imaxabs(down);
    return true;
}

// Releases the file as soon as it has been read, so that a large picture is never held three times.
static bool decode_pixels(Job *job, const char *name, KilnBytes file, Image *image) {
    unsigned stated_width, stated_height;
    if (!image_stated_size(file, &stated_width, &stated_height))
        return job_fail(job, name, "is not a PNG, BMP, TGA, JPEG, GIF or PSD image, or is damaged");
    if (!image_size_allowed(job, name, stated_width, stated_height))
        return false;
    static const stbi_io_callbacks callbacks = {
        .read = feed_read, .skip = feed_skip, .eof = feed_ended};
    Feed feed = {.reader = kiln_reader(file)};

    *image = image_new(job->arena, stated_width, stated_height);
    int width, height, channels;
    void *pixels =
        stbi_load_from_callbacks(&callbacks, &feed, &width, &height, &channels, sizeof(Rgba));
    arena_release(job->arena, file.data);
    const bool decoded = pixels && (size_t)width * (size_t)height == image_area(image);
    if (decoded)
        memcpy(image->pixels, pixels, image_area(image) * sizeof(Rgba));
    stbi_image_free(pixels);
    if (feed.cut_short)
        return image_fail_short(job, name);
    return decoded ||
           job_fail(job, name, "cannot be decoded (%s); save it as PNG", stbi_failure_reason());
}

// --- GIF

// The palette of a GIF's first frame.
typedef struct {
    size_t at;
    unsigned count;
    unsigned clear_index; // or PALETTE_LIMIT
} GifPalette;

enum { GIF_FLAGS_AT = 10, GIF_BACKGROUND_AT = 11, GIF_HEADER_BYTES = 13, GIF_ENTRY_BYTES = 3 };

// Passes over the palette that `flags` announces, if they do.
static void note_gif_palette(KilnBytes file, KilnReader *reader, uint8_t flags, GifPalette *found) {
    enum { HAS_PALETTE = 0x80, SIZE_BITS = 7 };
    if (!(flags & HAS_PALETTE))
        return;
    found->at = file.size - kiln_reader_left(reader);
    found->count = 2u << (flags & SIZE_BITS);
    kiln_read_bytes(reader, (size_t)found->count * GIF_ENTRY_BYTES);
}

static bool find_gif_palette(KilnBytes file, GifPalette *found) {
    enum { EXTENSION = 0x21, GRAPHIC_CONTROL = 0xF9, FRAME = 0x2C, FRAME_PLACE_BYTES = 8 };
    if (!kiln_has_text(file, 0, "GIF8") || !kiln_has(file, 0, GIF_HEADER_BYTES))
        return false;
    *found = (GifPalette){.clear_index = PALETTE_LIMIT};
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, GIF_HEADER_BYTES);
    note_gif_palette(file, &reader, file.data[GIF_FLAGS_AT], found);
    uint8_t block;
    while ((block = kiln_read_u8(&reader)) == EXTENSION) {
        const uint8_t label = kiln_read_u8(&reader);
        for (KilnBytes part; (part = kiln_read_bytes(&reader, kiln_read_u8(&reader))).size;)
            if (label == GRAPHIC_CONTROL && part.size == 4)
                found->clear_index = part.data[0] & 1 ? part.data[3] : PALETTE_LIMIT;
    }
    kiln_read_bytes(&reader, FRAME_PLACE_BYTES);
    note_gif_palette(file, &reader, kiln_read_u8(&reader), found);
    return block == FRAME && found->count && !reader.overrun;
}

// stb_image gives only colours. To learn the indices, it is given a palette in which the green of
// each entry is its index.
static bool decode_gif(Job *job, const char *name, uint8_t *file, size_t size, GifPalette stored,
                       Image *image) {
    Palette palette = {.count = stored.count};
    for (size_t i = 0; i < stored.count; i++) {
        uint8_t *entry = file + stored.at + i * GIF_ENTRY_BYTES;
        palette.colours[i] =
            (Rgba){entry[0], entry[1], entry[2], i == stored.clear_index ? 0 : 255};
        entry[1] = (uint8_t)i;
    }
    file[GIF_BACKGROUND_AT] = 0; // which leaves what the frame does not cover clear, as browsers do
    if (!decode_pixels(job, name, (KilnBytes){file, size}, image))
        return false;

    // Clear pixels get an entry after the last if they have none, and if there is room.
    const unsigned clear = palette_find_clear(&palette);
    uint8_t *indices = ARENA_NEW(job->arena, uint8_t, image_area(image));
    bool lacks_clear = false;
    for (size_t i = 0; i < image_area(image); i++) {
        Rgba *pixel = &image->pixels[i];
        lacks_clear |= !pixel->a && clear == palette.count;
        indices[i] = pixel->a ? pixel->g : (uint8_t)clear;
        *pixel = pixel->a ? palette.colours[pixel->g] : (Rgba){0};
    }
    palette.count += lacks_clear;
    if (palette.count > PALETTE_LIMIT)
        return true;
    image_release(job->arena, image);
    return image_take_indices(job, name, indices, &palette, image);
}

// --- PSD

// stb_image reads only RGB, and unpacks the runs of a 16-bit file as if it had 8.
static bool is_unreadable_psd(KilnBytes file) {
    enum { DEPTH_AT = 22, RGB = 3, SECTIONS_BEFORE_PICTURE = 3 };
    KilnReader reader = kiln_reader(file);
    kiln_read_bytes(&reader, DEPTH_AT);
    const unsigned depth = kiln_read_be16(&reader), mode = kiln_read_be16(&reader);
    for (int i = 0; i < SECTIONS_BEFORE_PICTURE; i++)
        kiln_read_bytes(&reader, kiln_read_be32(&reader));
    const bool packed = kiln_read_be16(&reader);
    return kiln_has_text(file, 0, "8BPS") && !reader.overrun &&
           (mode != RGB || !(depth == 8 || (depth == 16 && !packed)));
}

bool stb_decode(Job *job, const char *name, uint8_t *file, size_t size, Image *image) {
    const KilnBytes bytes = {file, size};
    if (is_unreadable_psd(bytes))
        return job_fail(job, name,
                        "is a PSD that is not 8-bit RGB; change its mode, or save it as PNG");
    GifPalette palette;
    return find_gif_palette(bytes, &palette) ? decode_gif(job, name, file, size, palette, image)
                                             : decode_pixels(job, name, bytes, image);
}
