// Decodes BS frames exactly as the console does.
#ifndef KILN_PS1_VIDEO_DECODER_H
#define KILN_PS1_VIDEO_DECODER_H

#include "converters/reduce/video/frame.h"
#include "formats/bs.h"

typedef struct {
    KilnBsTables tables;
    KilnBsHeader header;
    KilnBsUnpacking unpacking; // of the last frame
    uint16_t codes[KILN_MDEC_MOST_CODES + KILN_BS_SPARE_CODES];
} BsDecoder;

BsDecoder *bs_decoder_new(Arena *arena);

// Unpacks a frame of up to that many macroblocks.
KilnStatus bs_decoder_unpack(Arena *arena, BsDecoder *decoder, KilnBytes frame,
                             uint32_t macroblocks);

// Decodes what was unpacked into a frame made by frame_new(), and into an image of its size unless
// that is NULL. Gives false if a value wrapped round.
bool bs_decoder_draw(const BsDecoder *decoder, const VideoFrame *frame, const Image *image);

// Reports what keeps the frame just unpacked from playing. `what` names it: "frame 3".
void bs_decoder_check(const BsDecoder *decoder, KilnStatus status, const char *what,
                      KilnChecker *checker);

#endif
