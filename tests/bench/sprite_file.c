// sprite_file FRAMES: prints an Aseprite file of 64x64 frames, in which a ball bounces under a cap.
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

#include "converters/read/image/image.h"

static size_t start_sized(KilnWriter *file, unsigned magic) {
    kiln_write_le32(file, 0);
    kiln_write_le16(file, magic);
    return file->size - 6;
}

static void end_sized(const KilnWriter *file, size_t start) {
    kiln_put_le32(file->data + start, (uint32_t)(file->size - start));
}

static void write_layer(KilnWriter *file) {
    const size_t start = start_sized(file, 0x2004);
    kiln_write_le16(file, 1); // visible
    kiln_write_fill(file, 0, 16);
    end_sized(file, start);
}

static void write_ball(KilnWriter *file, unsigned layer, unsigned frame, int side) {
    Rgba pixels[48 * 48] = {0};
    for (int i = 0; i < side * side; i++) {
        const int x = 2 * (i % side) - side, y = 2 * (i / side) - side;
        const unsigned shade =
            (unsigned)((x * x + y * y) / 200 + (x + 2 * y + 200 + (int)frame) / 37 % 3);
        if (x * x + y * y < side * side)
            pixels[i] = (Rgba){(uint8_t)(shade * 16), (uint8_t)(layer * 200), 99, 255};
    }
    const size_t start = start_sized(file, 0x2005);
    kiln_write_le16(file, layer);
    kiln_write_le16(file, frame * (layer + 1) % 16);
    kiln_write_le16(file, frame / 16 % 16);
    kiln_write_u8(file, 255);
    kiln_write_le16(file, 2); // packed
    kiln_write_fill(file, 0, 7);
    kiln_write_le16(file, (uint32_t)side);
    kiln_write_le16(file, (uint32_t)side);
    uint8_t packed[2 * sizeof pixels];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    kiln_write_bytes(file, packed,
                     libdeflate_zlib_compress(compressor, pixels,
                                              (size_t)(side * side) * sizeof(Rgba), packed,
                                              sizeof packed));
    libdeflate_free_compressor(compressor);
    end_sized(file, start);
}

int main(int argc, char **argv) {
    const unsigned frames = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1;
    Arena arena = {0};
    KilnWriter file = arena_writer(&arena);
    start_sized(&file, 0xA5E0);
    kiln_write_le16(&file, frames);
    kiln_write_le32(&file, 64 << 16 | 64);
    kiln_write_le16(&file, 32);
    kiln_write_align(&file, 128);
    for (unsigned frame = 0; frame < frames; frame++) {
        const size_t start = start_sized(&file, 0xF1FA);
        kiln_write_le16(&file, frame ? 2 : 4);
        kiln_write_le64(&file, 100);
        for (unsigned layer = 0; !frame && layer < 2; layer++)
            write_layer(&file);
        write_ball(&file, 0, frame, 48);
        write_ball(&file, 1, frame, 20);
        end_sized(&file, start);
    }
    end_sized(&file, 0);
    const bool written = fwrite(file.data, 1, file.size, stdout) == file.size;
    arena_free(&arena);
    return !written;
}
