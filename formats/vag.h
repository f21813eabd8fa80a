// VAG: a big-endian header and SPU ADPCM. "VAGp" is one sample. "VAGi" is a stream, whose
// channels take turns chunk by chunk.
#ifndef KILN_FORMATS_VAG_H
#define KILN_FORMATS_VAG_H

#include "formats/adpcm.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_VAG_HEADER_BYTES = 48,
    KILN_VAGI_HEADER_BYTES = 2048,
    KILN_VAG_NAME_BYTES = 16,
    KILN_VAG_MAX_CHANNELS = 24,
    KILN_VAG_PS1_CLOCK = 44100, // the rate that plays at pitch 0x1000
    KILN_VAG_PS2_CLOCK = 48000,
    KILN_VAG_MAX_PITCH = 0x4000,
};

typedef struct {
    uint32_t version;
    uint32_t rate; // Hz
    uint32_t channels;
    uint32_t interleave;    // one channel's bytes in a chunk; 0 in a VAGp
    uint32_t channel_bytes; // a whole number of blocks
    uint32_t loop_offset;   // VAGi: where to go on from after the end, in one channel's bytes, or 0
    KilnBytes name;         // not NUL-terminated
    KilnBytes data;         // all channels' blocks, without the padding that may follow
} KilnVag;

bool kiln_vag_recognise(KilnBytes head);
KilnStatus kiln_vag_view(KilnBytes file, KilnVag *vag);

// The sound RAM that it takes: all of a sample, in whole DMA units, or two chunks of a stream.
static inline uint32_t kiln_vag_ram_bytes(const KilnVag *vag) {
    const uint32_t bytes =
        vag->interleave ? 2 * vag->interleave * vag->channels : vag->channel_bytes;
    return KILN_ROUND_UP(bytes, (uint32_t)KILN_ADPCM_DMA_BYTES);
}

// The pitch register that plays `rate` on a chip whose own rate is `clock`.
static inline uint16_t kiln_vag_pitch(uint32_t rate, uint32_t clock) {
    return (uint16_t)(rate >= 4 * clock ? (uint32_t)KILN_VAG_MAX_PITCH
                                        : (rate * 0x1000 + clock / 2) / clock);
}

// Writes the header with its padding. `version` and `data` are not used.
void kiln_vag_write_header(KilnWriter *writer, const KilnVag *vag);

void kiln_vag_check(KilnBytes file, KilnChecker *checker);

KILN_END_C

#endif
