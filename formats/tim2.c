#include "formats/tim2.h"

enum {
    VERSION = 4,
    FILE_HEADER_BYTES = 16,
    PICTURE_HEADER_BYTES = 48,
    MIP_SIZES_AT = PICTURE_HEADER_BYTES + 16, // after MIPTBP1 and MIPTBP2
    CLUT_TYPE_MASK = 0x3F,
    CLUT_COMPOUND = 0x40, // 16-colour palettes stand in pairs, in CSM1 order
    CLUT_CSM2 = 0x80,
    LAST_DIRECT_TYPE = 3,
    SIDE_LIMIT = 16384,
};

// By image or CLUT type, from 1.
static const uint8_t type_psms[] = {KILN_PSMCT16, KILN_PSMCT24, KILN_PSMCT32, KILN_PSMT4,
                                    KILN_PSMT8};

KilnStatus kiln_tim2_view(KilnBytes file, KilnTim2 *tim2) {
    if (!kiln_has_text(file, 0, KILN_TIM2_MAGIC))
        return KILN_WRONG_FORMAT;
    if (file.size < FILE_HEADER_BYTES)
        return KILN_TRUNCATED;
    const uint8_t alignment = file.data[5];
    *tim2 = (KilnTim2){.file = file,
                       .pictures = kiln_le16(file.data + 6),
                       .offset = alignment ? 128 : FILE_HEADER_BYTES};
    return alignment <= 1 && tim2->pictures ? KILN_OK : KILN_DAMAGED;
}

static KilnStatus find_levels(KilnBytes header, KilnBytes image, KilnTim2Picture *picture) {
    const unsigned levels = picture->shape.levels;
    if (levels > 1 && !kiln_has(header, MIP_SIZES_AT, 4 * levels))
        return KILN_DAMAGED;
    KilnReader reader = kiln_reader(image);
    for (unsigned level = 0; level < levels; level++) {
        const size_t size =
            levels > 1 ? kiln_le32(header.data + MIP_SIZES_AT + 4 * level) : image.size;
        const KilnBytes pixels = kiln_read_bytes(&reader, size);
        if (pixels.size < kiln_gs_sent_bytes(kiln_gs_piece(&picture->shape, level)))
            return KILN_DAMAGED;
        picture->levels[level] = pixels.data;
    }
    return KILN_OK;
}

static KilnStatus find_clut(const uint8_t *header, KilnBytes clut, KilnTim2Picture *picture) {
    const unsigned flags = header[18], type = flags & CLUT_TYPE_MASK;
    if (!type || !kiln_gs_colours(kiln_gs_layout(picture->shape.psm)))
        return KILN_OK;
    if (type > LAST_DIRECT_TYPE)
        return KILN_DAMAGED;
    picture->shape.palette_psm = type_psms[type - 1];
    picture->clut = clut.data;
    picture->clut_colours = kiln_le16(header + 14);
    const bool plain = flags & CLUT_CSM2 || kiln_gs_get(picture->tex0, KILN_TEX0_CSM);
    picture->clut_exchanged = !plain && picture->clut_colours > 16 &&
                              (picture->shape.psm == KILN_PSMT8 || flags & CLUT_COMPOUND);
    const size_t size = kiln_gs_pixel_bytes(kiln_gs_layout(picture->shape.palette_psm));
    return picture->clut_colours * size <= clut.size ? KILN_OK : KILN_DAMAGED;
}

KilnStatus kiln_tim2_next(KilnTim2 *tim2, KilnTim2Picture *picture) {
    if (!kiln_has(tim2->file, tim2->offset, PICTURE_HEADER_BYTES))
        return KILN_TRUNCATED;
    const uint8_t *at = tim2->file.data + tim2->offset;
    KilnReader reader = kiln_reader((KilnBytes){at, tim2->file.size - tim2->offset});
    const KilnBytes header = kiln_read_bytes(&reader, kiln_le16(at + 12));
    const KilnBytes image = kiln_read_bytes(&reader, kiln_le32(at + 8));
    const KilnBytes clut = kiln_read_bytes(&reader, kiln_le32(at + 4));
    if (reader.overrun)
        return KILN_TRUNCATED;
    // The total may count padding that the last picture lacks.
    tim2->offset += KILN_CLAMP(kiln_le32(at), reader.offset, reader.bytes.size);

    // No levels means palettes alone, which are shown as a row of colours. Some writers mean by it
    // that there are no mipmaps.
    const bool swatch = !at[17] && !image.size;
    const unsigned levels = KILN_MAX(at[17], 1U),
                   type = swatch ? at[18] & (unsigned)CLUT_TYPE_MASK : at[19];
    const uint16_t width = kiln_le16(at + (swatch ? 14 : 20)),
                   height = swatch ? 1 : kiln_le16(at + 22);
    if (header.size < PICTURE_HEADER_BYTES || !type || type > KILN_COUNT(type_psms) ||
        levels > KILN_GS_MAX_LEVELS || !width || !height || KILN_MAX(width, height) > SIDE_LIMIT)
        return KILN_DAMAGED;
    *picture = (KilnTim2Picture){
        .shape = {.width = width,
                  .height = height,
                  .psm = type_psms[type - 1],
                  .palette_psm = KILN_PSMCT32,
                  .levels = (uint8_t)levels},
        .tex0 = kiln_le64(at + 24),
        .tex1 = kiln_le64(at + 32),
        // It is packed into a word with FBA and PABE, and TA1 moved down.
        .texa = (kiln_le32(at + 40) & 0x80FFU) | (uint64_t)at[42] << 32,
    };
    const KilnStatus status = find_levels(header, swatch ? clut : image, picture);
    return status == KILN_OK ? find_clut(at, clut, picture) : status;
}

// PSMT8H and its like have no type of their own: only TEX0 tells them.
static uint32_t type_of(KilnGsPiece piece) {
    for (uint32_t i = 0; piece.layout && i < KILN_COUNT(type_psms); i++)
        if (kiln_gs_layout(type_psms[i])->bits == piece.layout->bits)
            return i + 1;
    return 0;
}

static uint32_t padded_size(KilnGsPiece piece) {
    return piece.layout ? KILN_ROUND_UP((uint32_t)kiln_gs_sent_bytes(piece), KILN_QWORD) : 0;
}

static void write_picture_header(KilnWriter *writer, const KilnGsTexture *texture,
                                 const uint16_t blocks[KILN_GS_PIECES]) {
    const KilnGsShape *shape = &texture->shape;
    const KilnGsPiece palette = kiln_gs_piece(shape, KILN_GS_PALETTE);
    const uint32_t header_size = shape->levels > 1
                                     ? KILN_ROUND_UP(MIP_SIZES_AT + 4U * shape->levels, KILN_QWORD)
                                     : PICTURE_HEADER_BYTES;
    uint32_t image_size = 0;
    for (unsigned level = 0; level < shape->levels; level++)
        image_size += padded_size(kiln_gs_piece(shape, level));

    kiln_write_le32(writer, header_size + image_size + padded_size(palette));
    kiln_write_le32(writer, padded_size(palette));
    kiln_write_le32(writer, image_size);
    kiln_write_le16(writer, header_size);
    kiln_write_le16(writer, palette.width * palette.height);
    kiln_write_u8(writer, 0);
    kiln_write_u8(writer, shape->levels);
    kiln_write_u8(writer, type_of(palette));
    kiln_write_u8(writer, type_of(kiln_gs_piece(shape, 0)));
    kiln_write_le16(writer, shape->width);
    kiln_write_le16(writer, shape->height);
    kiln_write_le64(writer, kiln_gs_address_register(shape, blocks, KILN_GS_TEX0));
    kiln_write_le64(writer, texture->tex1);
    kiln_write_le64(writer, 0); // TEXA and TEXCLUT are left to the game
    if (shape->levels == 1)
        return;
    kiln_write_le64(writer, kiln_gs_address_register(shape, blocks, KILN_GS_MIPTBP1));
    kiln_write_le64(writer, kiln_gs_address_register(shape, blocks, KILN_GS_MIPTBP2));
    for (unsigned level = 0; level < shape->levels; level++)
        kiln_write_le32(writer, padded_size(kiln_gs_piece(shape, level)));
    kiln_write_align(writer, KILN_QWORD);
}

void kiln_tim2_write(KilnWriter *writer, const KilnGsTexture *texture,
                     const uint16_t blocks[KILN_GS_PIECES]) {
    kiln_write_text(writer, KILN_TIM2_MAGIC);
    kiln_write_le16(writer, VERSION); // and 16-byte alignment
    kiln_write_le16(writer, 1);
    kiln_write_align(writer, FILE_HEADER_BYTES);
    write_picture_header(writer, texture, blocks);
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const KilnGsPiece piece = kiln_gs_piece(&texture->shape, i);
        if (piece.layout)
            kiln_gs_write_pixels(writer, piece, texture->pixels[i], piece.width, piece.height);
    }
}
