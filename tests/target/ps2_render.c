// Reads GIF data, and prints the frame that its uploads and sprites make, as PPM. It knows just
// what Kiln's runtime sends. Coordinates follow the GS: a pixel is sampled at its top left corner.
// With any argument it is sampled in its middle, as Play! does.
#include <stdio.h>
#include <stdlib.h>

#include "formats/gs.h"

enum { PRIM = 0x00, RGBAQ = 0x01, UV = 0x03, XYZ2 = 0x05, SCISSOR = 0x40, FRAME = 0x4C };

static uint8_t memory[KILN_GS_BLOCKS * KILN_GS_BLOCK_BYTES];
static uint64_t registers[256];
static int sample_offset; // in sixteenths
static uint32_t uploaded; // pixels of the transfer in hand

static uint32_t field(unsigned number, unsigned low, unsigned bits) {
    return (uint32_t)(registers[number] >> low & ((UINT64_C(1) << bits) - 1));
}

static uint32_t get_bits(const uint8_t *bytes, uint32_t bit, unsigned count) {
    uint32_t value = 0;
    for (unsigned i = 0; i < count; i++, bit++)
        value |= (bytes[bit / 8] >> bit % 8 & 1U) << i;
    return value;
}

static uint32_t get(KilnGsBuffer buffer, uint32_t x, uint32_t y) {
    return get_bits(memory, kiln_gs_bit(&buffer, x, y), buffer.layout->bits);
}

static void put(KilnGsBuffer buffer, uint32_t x, uint32_t y, uint32_t value) {
    uint32_t bit = kiln_gs_bit(&buffer, x, y);
    for (unsigned i = 0; i < buffer.layout->bits; i++, bit++)
        memory[bit / 8] =
            (uint8_t)((memory[bit / 8] & ~(1U << bit % 8)) | (value >> i & 1) << bit % 8);
}

static KilnGsBuffer frame_buffer(void) {
    return (KilnGsBuffer){kiln_gs_layout(field(FRAME, 24, 6)), 32 * field(FRAME, 0, 9),
                          field(FRAME, 16, 6)};
}

static void upload(const uint8_t *bytes, uint32_t qwords) {
    const KilnGsBuffer buffer = {kiln_gs_layout(field(KILN_GS_BITBLTBUF, 56, 6)),
                                 field(KILN_GS_BITBLTBUF, 32, 14), field(KILN_GS_BITBLTBUF, 48, 6)};
    const uint32_t width = field(KILN_GS_TRXREG, 0, 12), height = field(KILN_GS_TRXREG, 32, 12);
    const unsigned bits = buffer.layout->bits;
    for (uint32_t bit = 0; bit < 128 * qwords && uploaded < width * height; bit += bits, uploaded++)
        put(buffer, uploaded % width, uploaded / width, get_bits(bytes, bit, bits));
}

static uint32_t texel(uint32_t u, uint32_t v) {
    KilnGsBuffer buffer = {kiln_gs_layout(field(KILN_GS_TEX0, 20, 6)), field(KILN_GS_TEX0, 0, 14),
                           field(KILN_GS_TEX0, 14, 6)};
    uint32_t value = get(buffer, u, v);
    const unsigned colours = kiln_gs_colours(buffer.layout), across = colours == 16 ? 8 : 16;
    if (colours) {
        const unsigned place = kiln_gs_palette_place(colours, value);
        buffer = (KilnGsBuffer){kiln_gs_layout(field(KILN_GS_TEX0, 51, 4)),
                                field(KILN_GS_TEX0, 37, 14), 1};
        value = get(buffer, place % across, place / across);
    }
    if (buffer.layout->bits == 16)
        return (value & 31) << 3 | (value >> 5 & 31) << 11 | (value >> 10 & 31) << 19 |
               field(KILN_GS_TEXA, value >> 15 ? 32 : 0, 8) << 24;
    return buffer.layout->bits == 24 ? value | field(KILN_GS_TEXA, 0, 8) << 24 : value;
}

static uint32_t blended(uint32_t over, uint32_t under) {
    const int alpha = (int)((over >> 24) * field(RGBAQ, 24, 8) >> 7);
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int a = (int)(over >> shift & 255), b = (int)(under >> shift & 255);
        result |= (uint32_t)(((a - b) * alpha >> 7) + b) << shift;
    }
    return result;
}

typedef struct {
    int at[2], texel[2]; // in sixteenths
} Corner;

static uint32_t texel_along(const Corner *ends, int axis, int pixel) {
    const int rise = ends[1].texel[axis] - ends[0].texel[axis];
    const int run = ends[1].at[axis] - ends[0].at[axis];
    return (uint32_t)(ends[0].texel[axis] + rise * (16 * pixel - ends[0].at[axis]) / run) / 16;
}

static void add_corner(void) {
    static Corner ends[2];
    static int count;
    ends[count++] = (Corner){
        {(int)field(XYZ2, 0, 16) - sample_offset, (int)field(XYZ2, 16, 16) - sample_offset},
        {(int)field(UV, 0, 14), (int)field(UV, 16, 14)}};
    count %= 2;
    for (int y = (ends[0].at[1] + 15) / 16; !count && 16 * y < ends[1].at[1]; y++) {
        for (int x = (ends[0].at[0] + 15) / 16; 16 * x < ends[1].at[0]; x++) {
            uint32_t colour = field(RGBAQ, 0, 32);
            if (field(PRIM, 4, 1))
                colour = blended(texel(texel_along(ends, 0, x), texel_along(ends, 1, y)),
                                 get(frame_buffer(), (uint32_t)x, (uint32_t)y));
            put(frame_buffer(), (uint32_t)x, (uint32_t)y, colour);
        }
    }
}

int main(int argc, char **argv) {
    (void)argv;
    sample_offset = argc > 1 ? 8 : 0;
    static uint8_t tag[KILN_QWORD], data[KILN_QWORD << 15];
    while (fread(tag, sizeof tag, 1, stdin)) {
        const uint32_t count = kiln_gs_get(kiln_le64(tag), KILN_GIF_NLOOP);
        if (fread(data, KILN_QWORD, count, stdin) != count)
            return 1;
        if (kiln_gs_get(kiln_le64(tag), KILN_GIF_FLG) == KILN_GIF_IMAGE) {
            upload(data, count);
            continue;
        }
        for (const uint8_t *write = data; write < data + KILN_QWORD * count; write += KILN_QWORD) {
            registers[write[8]] = kiln_le64(write);
            uploaded = write[8] == KILN_GS_TRXDIR ? 0 : uploaded;
            if (write[8] == XYZ2)
                add_corner();
        }
    }
    const uint32_t width = field(SCISSOR, 16, 11) + 1, height = field(SCISSOR, 48, 11) + 1;
    printf("P6 %u %u 255\n", width, height);
    for (uint32_t i = 0; i < 3 * width * height; i++)
        putchar((int)(get(frame_buffer(), i / 3 % width, i / 3 / width) >> i % 3 * 8 & 255));
    return 0;
}
