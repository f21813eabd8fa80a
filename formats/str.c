#include "formats/str.h"

enum { MAGIC_BYTES = 4, FRAME_HEADER_AT = 20 };

KilnStatus kiln_str_piece(const uint8_t header[KILN_STR_HEADER_BYTES], KilnStrPiece *piece) {
    if (!kiln_has_text((KilnBytes){header, KILN_STR_HEADER_BYTES}, 0, KILN_STR_MAGIC))
        return KILN_WRONG_FORMAT;
    *piece = (KilnStrPiece){
        .piece = kiln_le16(header + 4),
        .pieces = kiln_le16(header + 6),
        .frame = kiln_le32(header + 8),
        .frame_bytes = kiln_le32(header + 12),
        .width = kiln_le16(header + 16),
        .height = kiln_le16(header + 18),
    };
    // Some encoders leave the bytes in use at 0, or count them wrongly.
    const uint32_t room = (uint32_t)piece->pieces * KILN_STR_PIECE_BYTES;
    if (piece->frame_bytes < KILN_BS_HEADER_BYTES || piece->frame_bytes > room)
        piece->frame_bytes = room;
    const bool possible = piece->piece < piece->pieces && piece->width - 1U < KILN_BS_WIDEST &&
                          piece->height - 1U < KILN_BS_TALLEST;
    return possible ? KILN_OK : KILN_DAMAGED;
}

void kiln_str_put_piece(uint8_t header[KILN_STR_HEADER_BYTES], const KilnStrPiece *piece,
                        const uint8_t *frame) {
    __builtin_memcpy(header, KILN_STR_MAGIC, MAGIC_BYTES);
    kiln_put_le16(header + 4, piece->piece);
    kiln_put_le16(header + 6, piece->pieces);
    kiln_put_le32(header + 8, piece->frame);
    kiln_put_le32(header + 12, piece->frame_bytes);
    kiln_put_le16(header + 16, piece->width);
    kiln_put_le16(header + 18, piece->height);
    __builtin_memcpy(header + FRAME_HEADER_AT, frame, KILN_BS_HEADER_BYTES);
    kiln_put_le32(header + FRAME_HEADER_AT + KILN_BS_HEADER_BYTES, 0);
}
