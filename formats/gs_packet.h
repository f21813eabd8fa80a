// The .gsp file: a 64-byte header, then GIF data that uploads a texture and selects it.
// kiln-gs(1) gives the layout.
#ifndef KILN_FORMATS_GS_PACKET_H
#define KILN_FORMATS_GS_PACKET_H

#include "formats/gs_texture.h"
#include "formats/status.h"

KILN_BEGIN_C

#define KILN_GS_PACKET_MAGIC "KGSP"

enum {
    KILN_GS_PACKET_VERSION = 1,
    KILN_GS_PACKET_HEADER_BYTES = 64,
    KILN_GS_PACKET_UPLOADS_AT = 32, // the header's table of each piece's BITBLTBUF
};

// The quadwords that end every packet. Sent alone, they select a texture that is already uploaded.
enum {
    KILN_GS_SELECT_TAG,
    KILN_GS_SELECT_TEXFLUSH,
    KILN_GS_SELECT_TEXA,
    KILN_GS_SELECT_TEX1,
    KILN_GS_SELECT_MIPTBP1,
    KILN_GS_SELECT_MIPTBP2,
    KILN_GS_SELECT_TEX0,
    KILN_GS_SELECT_QWORDS,
};

typedef struct {
    KilnGsShape shape;
    uint16_t blocks[KILN_GS_PIECES]; // each piece's address; 0 for an absent one
    uint32_t first_block, end_block; // of all the pieces together
    const uint8_t *gif;
    uint32_t qwords;
    const uint8_t *select; // the last KILN_GS_SELECT_QWORDS of `gif`
    uint64_t tex0;
} KilnGsPacket;

KilnStatus kiln_gs_packet_view(KilnBytes file, KilnGsPacket *packet);

// Gives each piece its own address. KILN_NO_ROOM, with nothing changed, if one would pass the end
// of GS memory. View the file again afterwards.
KilnStatus kiln_gs_packet_place(void *file, size_t size, const uint16_t blocks[KILN_GS_PIECES]);

// The same for all the pieces together, so that the lowest starts at `first_block`.
KilnStatus kiln_gs_packet_move(void *file, size_t size, uint32_t first_block);

// Appends a whole file to an empty writer that grows. With `swizzle`, PSMT8 and PSMT4 levels are
// sent as the PSMCT32 and PSMCT16 pixels that land on the same bits.
void kiln_gs_packet_write(KilnWriter *writer, const KilnGsTexture *texture,
                          const uint16_t blocks[KILN_GS_PIECES], bool swizzle);

KILN_END_C

#endif
