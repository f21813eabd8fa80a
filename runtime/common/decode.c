// Nearly every block has a defined filter and shift and stays within 16 bits. It is decoded on
// that assumption, and decoded again the general way if that was wrong.
#include "runtime/common/decode.h"

void kiln_decode_block(const uint8_t block[KILN_ADPCM_BLOCK_BYTES], KilnAdpcmHistory *history,
                       int16_t samples[KILN_ADPCM_FRAMES]) {
    const unsigned filter = block[0] >> 4, shift = block[0] & 15;
    if (filter < KILN_ADPCM_FILTERS && shift <= KILN_ADPCM_MAX_SHIFT) {
        const int32_t first = kiln_adpcm_weights[filter][0], second = kiln_adpcm_weights[filter][1];
        const unsigned down = 16 + shift; // from a code in the top four bits
        int32_t newer = history->newer, older = history->older;
        uint32_t seen = 0;
#pragma GCC unroll 14
        for (size_t i = 0; i < KILN_ADPCM_FRAMES / 2; i++) {
            const uint32_t codes = block[2 + i];
            // The two take turns to be the newer, which saves moving them.
            older =
                ((newer * first + (older * second & ~31)) >> 6) + ((int32_t)(codes << 28) >> down);
            newer = ((older * first + (newer * second & ~31)) >> 6) +
                    ((int32_t)(codes >> 4 << 28) >> down);
            samples[2 * i] = (int16_t)older;
            samples[2 * i + 1] = (int16_t)newer;
            seen |= (uint32_t)(older - INT16_MIN) | (uint32_t)(newer - INT16_MIN);
        }
        if (seen <= UINT16_MAX) {
            *history = (KilnAdpcmHistory){.newer = newer, .older = older};
            return;
        }
    }
    kiln_adpcm_decode(block, KILN_ADPCM_PS1, history, samples);
}
