// Through libdeflate, since libpng and zlib take ten times as long over a large map.
#include <libdeflate.h>
#include <string.h>

#include "converters/base/output.h"
#include "converters/read/image/image.h"

enum { COLOUR_INDEXED = 3, COLOUR_RGBA = 6, FILTER_NONE = 0, FILTER_SUB = 1 };

// Gives where its name is, for end_chunk().
static size_t start_chunk(KilnWriter *writer, const char *name) {
    kiln_write_be32(writer, 0);
    kiln_write_text(writer, name);
    return writer->size - 4;
}

static void end_chunk(KilnWriter *writer, size_t name_at) {
    const size_t size = writer->size - name_at;
    kiln_put_be32(writer->data + name_at - 4, (uint32_t)(size - 4));
    kiln_write_be32(writer, libdeflate_crc32(0, writer->data + name_at, size));
}

static void write_palette(KilnWriter *writer, const Palette *palette) {
    size_t chunk = start_chunk(writer, "PLTE");
    unsigned with_alpha = 0;
    for (unsigned i = 0; i < palette->count; i++) {
        kiln_write_bytes(writer, &palette->colours[i], 3);
        with_alpha = palette->colours[i].a < 255 ? i + 1 : with_alpha;
    }
    end_chunk(writer, chunk);
    if (!with_alpha)
        return;
    chunk = start_chunk(writer, "tRNS");
    for (unsigned i = 0; i < with_alpha; i++)
        kiln_write_u8(writer, palette->colours[i].a);
    end_chunk(writer, chunk);
}

static void filter_row(const Image *image, size_t y, uint8_t *row) {
    const size_t width = image->width;
    *row++ = image->indices ? FILTER_NONE : FILTER_SUB;
    if (image->indices) {
        memcpy(row, image->indices + y * width, width);
        return;
    }
    typedef uint8_t Channels __attribute__((vector_size(sizeof(Rgba))));
    Channels left = {0};
    for (size_t x = 0; x < width; x++) {
        Channels pixel;
        memcpy(&pixel, &image->pixels[y * width + x], sizeof pixel);
        const Channels change = pixel - left;
        memcpy(row + x * sizeof pixel, &change, sizeof change);
        left = pixel;
    }
}

static void write_rows(Arena *arena, const Image *image, KilnWriter *writer) {
    enum { LARGE = 1 << 20, QUICK_LEVEL = 1, USUAL_LEVEL = 4 };
    const size_t row_bytes = 1 + image->width * (image->indices ? 1 : sizeof(Rgba));
    const size_t size = row_bytes * image->height;
    uint8_t *rows = arena_resize(arena, NULL, size, 1);
    for (size_t y = 0; y < image->height; y++)
        filter_row(image, y, rows + y * row_bytes);

    const size_t chunk = start_chunk(writer, "IDAT");
    const size_t room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *space = kiln_write_space(writer, room);
    struct libdeflate_compressor *compressor =
        libdeflate_alloc_compressor(size > LARGE ? QUICK_LEVEL : USUAL_LEVEL);
    if (!compressor)
        arena_exhausted(arena);
    writer->size -= room - libdeflate_zlib_compress(compressor, rows, size, space, room);
    libdeflate_free_compressor(compressor);
    arena_release(arena, rows);
    end_chunk(writer, chunk);
}

void image_write_png(Arena *arena, const Image *image, KilnWriter *writer) {
    kiln_write_text(writer, "\x89PNG\r\n\x1A\n");
    const size_t header = start_chunk(writer, "IHDR");
    kiln_write_be32(writer, image->width);
    kiln_write_be32(writer, image->height);
    kiln_write_u8(writer, 8);
    kiln_write_u8(writer, image->indices ? COLOUR_INDEXED : COLOUR_RGBA);
    kiln_write_fill(writer, 0, 3); // deflate, the five filters, and no interlace
    end_chunk(writer, header);
    if (image->indices)
        write_palette(writer, image->palette);
    write_rows(arena, image, writer);
    end_chunk(writer, start_chunk(writer, "IEND"));
}

bool image_output_png(Job *job, const char *path, const Image *image) {
    if (!image_area(image))
        return job_fail(job, path, "would have no pixels");
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, image, &png);
    const bool written = output_bytes(job, path, kiln_written(&png));
    arena_release(job->arena, png.data); // a film has thousands
    return written;
}
