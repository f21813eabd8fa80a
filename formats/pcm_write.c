#include "formats/pcm.h"

void kiln_pcm_write_header(KilnWriter *writer, const KilnPcm *pcm) {
    kiln_write_text(writer, KILN_PCM_MAGIC);
    kiln_write_le16(writer, KILN_PCM_VERSION);
    kiln_write_u8(writer, pcm->channels);
    kiln_write_u8(writer, pcm->big_endian ? KILN_PCM_BIG_ENDIAN : 0);
    kiln_write_le32(writer, pcm->rate);
    kiln_write_le32(writer, pcm->frames);
    kiln_write_le32(writer, pcm->loop_start);
    kiln_write_le32(writer, pcm->loop_end);
    kiln_write_align(writer, KILN_PCM_HEADER_BYTES);
}

void kiln_pcm_write_samples(KilnWriter *writer, const KilnPcm *pcm, const int16_t *samples,
                            size_t frames) {
    const size_t count = frames * pcm->channels;
    uint8_t *stored = kiln_write_space(writer, 2 * count);
    if (pcm->big_endian)
        for (size_t i = 0; i < count; i++)
            kiln_put_be16(stored + 2 * i, (uint16_t)samples[i]);
    else
        for (size_t i = 0; i < count; i++)
            kiln_put_le16(stored + 2 * i, (uint16_t)samples[i]);
}
