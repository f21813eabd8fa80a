#include "formats/gs_packet.h"

static bool shape_is_valid(const KilnGsShape *shape) {
    return kiln_gs_layout(shape->psm) &&
           (shape->palette_psm == KILN_PSMCT32 || shape->palette_psm == KILN_PSMCT16) &&
           shape->width && shape->width <= KILN_GS_MAX_SIDE && shape->height &&
           shape->height <= KILN_GS_MAX_SIDE && shape->levels &&
           shape->levels <= KILN_GS_MAX_LEVELS;
}

// Which quadword of the GIF data holds a piece's BITBLTBUF.
static uint32_t upload_qword(const uint8_t *file, unsigned piece) {
    return kiln_le32(file + KILN_GS_PACKET_UPLOADS_AT + 4 * piece);
}

static KilnStatus find_pieces(const uint8_t *file, KilnGsPacket *packet) {
    packet->first_block = KILN_GS_BLOCKS;
    packet->end_block = 0;
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        const uint32_t span = kiln_gs_piece_span(kiln_gs_piece(&packet->shape, i));
        packet->blocks[i] = 0;
        if (!span)
            continue;
        if (upload_qword(file, i) >= packet->qwords)
            return KILN_DAMAGED;
        const uint8_t *upload = packet->gif + KILN_QWORD * upload_qword(file, i);
        if (upload[8] != KILN_GS_BITBLTBUF)
            return KILN_DAMAGED;
        const uint32_t block = kiln_gs_get(kiln_le64(upload), KILN_BITBLTBUF_DBP);
        packet->blocks[i] = (uint16_t)block;
        packet->first_block = KILN_MIN(packet->first_block, block);
        packet->end_block = KILN_MAX(packet->end_block, block + span);
    }
    return KILN_OK;
}

KilnStatus kiln_gs_packet_view(KilnBytes file, KilnGsPacket *packet) {
    if (!kiln_has_text(file, 0, KILN_GS_PACKET_MAGIC))
        return KILN_WRONG_FORMAT;
    if (file.size < KILN_GS_PACKET_HEADER_BYTES)
        return KILN_TRUNCATED;
    const uint8_t *header = file.data;
    const uint16_t version = kiln_le16(header + 4);
    if (version > KILN_GS_PACKET_VERSION)
        return KILN_NEWER_VERSION;
    packet->shape = (KilnGsShape){.width = kiln_le16(header + 6),
                                  .height = kiln_le16(header + 8),
                                  .psm = header[10],
                                  .palette_psm = header[11],
                                  .levels = header[12]};
    packet->qwords = kiln_le32(header + 16);
    if (!version || !shape_is_valid(&packet->shape) || packet->qwords < KILN_GS_SELECT_QWORDS)
        return KILN_DAMAGED;
    if (packet->qwords > (file.size - KILN_GS_PACKET_HEADER_BYTES) / KILN_QWORD)
        return KILN_TRUNCATED;
    packet->gif = header + KILN_GS_PACKET_HEADER_BYTES;
    packet->select = packet->gif + (size_t)KILN_QWORD * (packet->qwords - KILN_GS_SELECT_QWORDS);
    const uint8_t *tex0 = packet->select + KILN_QWORD * KILN_GS_SELECT_TEX0;
    packet->tex0 = kiln_le64(tex0);
    return tex0[8] == KILN_GS_TEX0 ? find_pieces(header, packet) : KILN_DAMAGED;
}

static void set_field(uint8_t *qword, KilnGsField field, uint32_t value) {
    kiln_put_le64(qword,
                  (kiln_le64(qword) & ~kiln_gs_put(field, UINT32_MAX)) | kiln_gs_put(field, value));
}

KilnStatus kiln_gs_packet_place(void *file, size_t size, const uint16_t blocks[KILN_GS_PIECES]) {
    KilnGsPacket packet;
    const KilnStatus status = kiln_gs_packet_view((KilnBytes){file, size}, &packet);
    if (status != KILN_OK)
        return status;
    uint32_t spans[KILN_GS_PIECES];
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        spans[i] = kiln_gs_piece_span(kiln_gs_piece(&packet.shape, i));
        if (spans[i] && blocks[i] + spans[i] > KILN_GS_BLOCKS)
            return KILN_NO_ROOM;
    }

    // Only the addresses change, so that a game's own edits to TEX0 survive.
    static const uint8_t homes[KILN_GS_PIECES] = {KILN_GS_SELECT_TEX0,    KILN_GS_SELECT_MIPTBP1,
                                                  KILN_GS_SELECT_MIPTBP1, KILN_GS_SELECT_MIPTBP1,
                                                  KILN_GS_SELECT_MIPTBP2, KILN_GS_SELECT_MIPTBP2,
                                                  KILN_GS_SELECT_MIPTBP2, KILN_GS_SELECT_TEX0};
    uint8_t *gif = (uint8_t *)file + KILN_GS_PACKET_HEADER_BYTES;
    uint8_t *select = gif + (packet.select - packet.gif);
    for (unsigned i = 0; i < KILN_GS_PIECES; i++) {
        if (!spans[i])
            continue;
        set_field(gif + KILN_QWORD * upload_qword(file, i), KILN_BITBLTBUF_DBP, blocks[i]);
        set_field(select + KILN_QWORD * homes[i],
                  i == KILN_GS_PALETTE ? KILN_TEX0_CBP : kiln_gs_level_fields(i).base, blocks[i]);
    }
    return KILN_OK;
}

KilnStatus kiln_gs_packet_move(void *file, size_t size, uint32_t first_block) {
    KilnGsPacket packet;
    const KilnStatus status = kiln_gs_packet_view((KilnBytes){file, size}, &packet);
    if (status != KILN_OK)
        return status;
    if (first_block >= KILN_GS_BLOCKS)
        return KILN_NO_ROOM;
    for (unsigned i = 0; i < KILN_GS_PIECES; i++)
        packet.blocks[i] = (uint16_t)(packet.blocks[i] - packet.first_block + first_block);
    return kiln_gs_packet_place(file, size, packet.blocks);
}
