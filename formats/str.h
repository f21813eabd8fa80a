// STR, a film: BS frames in pieces of a sector each, between sectors of XA sound. It has no header
// and no frame rate: the drive's speed sets the pace.
#ifndef KILN_FORMATS_STR_H
#define KILN_FORMATS_STR_H

#include "formats/bs.h"
#include "formats/cd.h"

KILN_BEGIN_C

#define KILN_STR_MAGIC "\x60\x01\x01\x80"

enum {
    KILN_STR_HEADER_BYTES = 32,
    KILN_STR_PIECE_BYTES = KILN_CD_FORM1_BYTES - KILN_STR_HEADER_BYTES,
    KILN_STR_SUBMODE = KILN_CD_DATA | KILN_CD_REAL_TIME,
};

// What a sector of video opens with.
typedef struct {
    uint16_t piece, pieces; // from 0
    uint32_t frame;         // from 1
    uint32_t frame_bytes;   // in use
    uint16_t width, height;
} KilnStrPiece;

// KILN_WRONG_FORMAT for a sector of another kind.
KilnStatus kiln_str_piece(const uint8_t header[KILN_STR_HEADER_BYTES], KilnStrPiece *piece);

// `frame` is the start of the frame, whose own header each piece repeats.
void kiln_str_put_piece(uint8_t header[KILN_STR_HEADER_BYTES], const KilnStrPiece *piece,
                        const uint8_t *frame);

KILN_END_C

#endif
