#include "formats/gs_packet.h"

enum {
    // NLOOP could count one more, but this is a whole number of 24-bit pixels.
    IMAGE_QWORDS = 32766,
    COLUMN_HEIGHT = 4, // of PSMT8 and PSMT4: swizzling rearranges pixels within a column
};

static void write_qword(KilnWriter *writer, uint64_t low, uint64_t high) {
    kiln_write_le64(writer, low);
    kiln_write_le64(writer, high);
}

// Where a PSMT8 or PSMT4 pixel goes among the PSMCT32 or PSMCT16 pixels, each made of four, that
// land on the same bits. It follows from bit_in_block(), with the block orders being alike.
static uint32_t swizzled_index(uint32_t width, uint32_t x, uint32_t y) {
    const uint32_t wide_x = (x >> 4) << 3 | ((x & 7) ^ ((y >> 1 ^ y >> 2) & 1) << 2);
    const uint32_t wide_y = (y >> 2) << 1 | (y & 1);
    return 4 * (wide_y * (width / 2) + wide_x) + ((x >> 3 & 1) << 1 | (y >> 1 & 1));
}

static void write_swizzled(KilnWriter *writer, KilnGsPiece piece, const uint8_t *pixels,
                           uint32_t width, uint32_t height) {
    const unsigned bits = piece.layout->bits;
    const size_t start = writer->size;
    kiln_write_fill(writer, 0, width * height * bits / 8);
    for (uint32_t y = 0; y < height; y++) {
        const uint8_t *row = pixels + KILN_MIN(y, piece.height - 1) * piece.width;
        for (uint32_t x = 0; x < width; x++) {
            const uint32_t bit = bits * swizzled_index(width, x, y);
            writer->data[start + bit / 8] |=
                (uint8_t)(row[KILN_MIN(x, piece.width - 1)] << bit % 8);
        }
    }
}

// Spreads out the pixels written since `start`, and puts an IMAGE tag before each run of them.
// The first tag's place is already there.
static void insert_image_tags(KilnWriter *writer, size_t start) {
    const size_t qwords = (writer->size - start) / KILN_QWORD - 1;
    const size_t runs = KILN_DIVIDE_UP(qwords, IMAGE_QWORDS);
    kiln_write_fill(writer, 0, KILN_QWORD * (runs - 1));
    for (size_t run = runs; run-- > 0;) {
        const size_t count = KILN_MIN(qwords - run * IMAGE_QWORDS, IMAGE_QWORDS);
        uint8_t *tag = writer->data + start + KILN_QWORD * run * (IMAGE_QWORDS + 1);
        if (run)
            __builtin_memmove(tag + KILN_QWORD, tag + KILN_QWORD - KILN_QWORD * run,
                              KILN_QWORD * count);
        kiln_put_le64(tag, kiln_gs_put(KILN_GIF_NLOOP, (uint32_t)count) |
                               kiln_gs_put(KILN_GIF_FLG, KILN_GIF_IMAGE));
        kiln_put_le64(tag + 8, 0);
    }
}

static void write_setup(KilnWriter *writer, KilnGsBuffer buffer, uint32_t width, uint32_t height) {
    write_qword(writer, kiln_gif_registers_tag(4, false), KILN_GIF_ADDRESS_DATA);
    write_qword(writer,
                kiln_gs_put(KILN_BITBLTBUF_DBP, buffer.base) |
                    kiln_gs_put(KILN_BITBLTBUF_DBW, buffer.width) |
                    kiln_gs_put(KILN_BITBLTBUF_DPSM, buffer.layout->psm),
                KILN_GS_BITBLTBUF);
    write_qword(writer, 0, KILN_GS_TRXPOS);
    write_qword(writer,
                kiln_gs_put(KILN_TRXREG_WIDTH, width) | kiln_gs_put(KILN_TRXREG_HEIGHT, height),
                KILN_GS_TRXREG);
    write_qword(writer, 0, KILN_GS_TRXDIR);
}

// A transfer is widened to what the GS takes safely, which never reaches into another block.
static void write_upload(KilnWriter *writer, KilnGsPiece piece, const uint8_t *pixels,
                         uint32_t block, bool swizzle) {
    const KilnGsLayout *layout = piece.layout;
    const KilnGsBuffer buffer = kiln_gs_buffer(layout, block, piece.width);
    const uint32_t safe_unit = layout->bits >= 16 && layout->bits != 24 ? 64U / layout->bits : 8;
    const uint32_t unit = swizzle ? 1U << layout->block_width_log2 : safe_unit;
    const uint32_t width = KILN_ROUND_UP(piece.width, unit);
    const uint32_t height = swizzle ? KILN_ROUND_UP(piece.height, COLUMN_HEIGHT) : piece.height;
    if (swizzle) {
        const KilnGsLayout *wide = kiln_gs_layout(layout->bits == 8 ? KILN_PSMCT32 : KILN_PSMCT16);
        write_setup(writer,
                    (KilnGsBuffer){.layout = wide, .base = block, .width = buffer.width / 2},
                    width / 2, height / 2);
    } else {
        write_setup(writer, buffer, width, height);
    }
    const size_t start = writer->size;
    kiln_write_fill(writer, 0, KILN_QWORD);
    (swizzle ? write_swizzled : kiln_gs_write_pixels)(writer, piece, pixels, width, height);
    insert_image_tags(writer, start);
}

static void write_select(KilnWriter *writer, const KilnGsTexture *texture,
                         const uint16_t blocks[KILN_GS_PIECES]) {
    static const uint8_t address_registers[] = {KILN_GS_MIPTBP1, KILN_GS_MIPTBP2, KILN_GS_TEX0};
    write_qword(writer, kiln_gif_registers_tag(KILN_GS_SELECT_QWORDS - 1, true),
                KILN_GIF_ADDRESS_DATA);
    write_qword(writer, 0, KILN_GS_TEXFLUSH);
    write_qword(writer, kiln_gs_texa(&texture->shape), KILN_GS_TEXA);
    write_qword(writer, texture->tex1, KILN_GS_TEX1);
    for (size_t i = 0; i < KILN_COUNT(address_registers); i++)
        write_qword(writer, kiln_gs_address_register(&texture->shape, blocks, address_registers[i]),
                    address_registers[i]);
}

static uint32_t qwords_written(const KilnWriter *writer) {
    return (uint32_t)((writer->size - KILN_GS_PACKET_HEADER_BYTES) / KILN_QWORD);
}

void kiln_gs_packet_write(KilnWriter *writer, const KilnGsTexture *texture,
                          const uint16_t blocks[KILN_GS_PIECES], bool swizzle) {
    const KilnGsShape *shape = &texture->shape;
    kiln_write_text(writer, KILN_GS_PACKET_MAGIC);
    kiln_write_le16(writer, KILN_GS_PACKET_VERSION);
    kiln_write_le16(writer, shape->width);
    kiln_write_le16(writer, shape->height);
    kiln_write_u8(writer, shape->psm);
    kiln_write_u8(writer, shape->palette_psm);
    kiln_write_u8(writer, shape->levels);
    kiln_write_align(writer, KILN_GS_PACKET_HEADER_BYTES);

    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const KilnGsPiece piece = kiln_gs_piece(shape, i);
        if (!piece.layout)
            continue;
        kiln_put_le32(writer->data + KILN_GS_PACKET_UPLOADS_AT + 4 * i, qwords_written(writer) + 1);
        write_upload(writer, piece, texture->pixels[i], blocks[i],
                     swizzle &&
                         (piece.layout->psm == KILN_PSMT8 || piece.layout->psm == KILN_PSMT4));
    }
    write_select(writer, texture, blocks);
    kiln_put_le32(writer->data + 16, qwords_written(writer));
}
