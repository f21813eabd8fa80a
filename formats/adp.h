// .adp, the sound file of ps2sdk's audsrv (tools/adpenc): a little-endian header, then all of each
// channel's SPU ADPCM in turn.
//
//     "APCM", u8 version, channels, loops, 0, u32 pitch, frames
#ifndef KILN_FORMATS_ADP_H
#define KILN_FORMATS_ADP_H

#include "formats/adpcm.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

#define KILN_ADP_MAGIC "APCM"

enum { KILN_ADP_VERSION = 1, KILN_ADP_HEADER_BYTES = 16, KILN_ADP_MAX_CHANNELS = 2 };

typedef struct {
    uint32_t channels;
    bool loops;
    uint32_t pitch; // 0x1000 is 48000 Hz
    uint32_t frames;
    KilnBytes blocks[KILN_ADP_MAX_CHANNELS]; // of equal size
} KilnAdp;

KilnStatus kiln_adp_view(KilnBytes file, KilnAdp *adp);

static inline uint32_t kiln_adp_rate(const KilnAdp *adp) {
    return (adp->pitch * 48000 + 0x800) / 0x1000;
}

// Appends a whole file. Each channel is padded to what DMA moves at a time.
void kiln_adp_write(KilnWriter *writer, const KilnAdp *adp);

void kiln_adp_check(KilnBytes file, KilnChecker *checker);

KILN_END_C

#endif
