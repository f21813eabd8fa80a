// The mixer's ADPCM decoder.
#ifndef KILN_COMMON_DECODE_H
#define KILN_COMMON_DECODE_H

#include "formats/adpcm.h"

// Gives just what kiln_adpcm_decode() does with KILN_ADPCM_PS1, in half the instructions.
void kiln_decode_block(const uint8_t block[KILN_ADPCM_BLOCK_BYTES], KilnAdpcmHistory *history,
                       int16_t samples[KILN_ADPCM_FRAMES]);

#endif
