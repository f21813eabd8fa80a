// The .kpc file: signed 16-bit sound behind a 32-byte header. The header is little endian; the
// samples are in the console's order. kiln-pcm(1) gives the layout.
#ifndef KILN_FORMATS_PCM_H
#define KILN_FORMATS_PCM_H

#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

#define KILN_PCM_MAGIC "KPCM"

enum {
    KILN_PCM_VERSION = 1,
    KILN_PCM_HEADER_BYTES = 32,
    KILN_PCM_ALIGNMENT = 8, // the N64's audio interface moves whole 64-bit words
    KILN_PCM_MIN_RATE = 1000,
    KILN_PCM_MAX_RATE = 48000,
    KILN_PCM_BIG_ENDIAN = 1, // among the header's flags
};

typedef struct {
    uint32_t rate;
    uint32_t channels; // 1, or 2 with left first
    uint32_t frames;
    uint32_t loop_start, loop_end; // in frames, without the end; both 0 if it does not loop
    bool big_endian;
    const uint8_t *samples;
} KilnPcm;

KilnStatus kiln_pcm_view(KilnBytes file, KilnPcm *pcm);

// A file is its header, its samples in any number of calls, and zeros up to KILN_PCM_ALIGNMENT.
// The writer must be one that grows.
void kiln_pcm_write_header(KilnWriter *writer, const KilnPcm *pcm);
void kiln_pcm_write_samples(KilnWriter *writer, const KilnPcm *pcm, const int16_t *samples,
                            size_t frames);

KILN_END_C

#endif
