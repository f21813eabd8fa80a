// Encodes frames as BS, each to a budget of bytes, for the least squared error.
#ifndef KILN_PS1_VIDEO_ENCODER_H
#define KILN_PS1_VIDEO_ENCODER_H

#include "converters/base/job.h"
#include "converters/read/video/video.h"

enum { BS_OUTPUT_SPARE = 16 }; // bytes after the budget, which the encoder may overwrite

typedef struct BsEncoder BsEncoder;

BsEncoder *bs_encoder_new(Arena *arena, unsigned width, unsigned height, unsigned version,
                          Effort effort);

// The least budget with which any frame can be encoded.
size_t bs_least_bytes(unsigned width, unsigned height, unsigned version);

// The search for a frame's settings starts from the last frame's, unless this comes between.
void bs_encoder_forget(BsEncoder *encoder);

typedef struct {
    size_t size; // a multiple of 4
    unsigned scale;
    double luma_error; // squared, and summed over the padded frame
} BsEncoded;

// Uses no arena, so it can be a parallel task. Where the MDEC's colours would wrap round, the
// frame's own are weakened.
BsEncoded bs_encode(BsEncoder *encoder, const VideoFrame *frame, size_t budget, uint8_t *output);

#endif
