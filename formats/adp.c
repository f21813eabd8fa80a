#include "formats/adp.h"

#include "formats/vag.h"

KilnStatus kiln_adp_view(KilnBytes file, KilnAdp *adp) {
    if (!kiln_has_text(file, 0, KILN_ADP_MAGIC))
        return KILN_WRONG_FORMAT;
    if (file.size < KILN_ADP_HEADER_BYTES)
        return KILN_TRUNCATED;
    const uint8_t *header = file.data;
    *adp = (KilnAdp){.channels = header[5],
                     .loops = header[6],
                     .pitch = kiln_le32(header + 8),
                     .frames = kiln_le32(header + 12)};
    if (!adp->channels || adp->channels > KILN_ADP_MAX_CHANNELS || !adp->pitch ||
        adp->pitch > KILN_VAG_MAX_PITCH)
        return KILN_DAMAGED;
    const size_t blocks =
        (file.size - KILN_ADP_HEADER_BYTES) / KILN_ADPCM_BLOCK_BYTES / adp->channels;
    if (!blocks || blocks < adp->frames / KILN_ADPCM_FRAMES)
        return KILN_TRUNCATED;
    const size_t size = blocks * KILN_ADPCM_BLOCK_BYTES;
    for (size_t channel = 0; channel < adp->channels; channel++)
        adp->blocks[channel] = kiln_slice(file, KILN_ADP_HEADER_BYTES + channel * size, size);
    return KILN_OK;
}

void kiln_adp_write(KilnWriter *writer, const KilnAdp *adp) {
    kiln_write_text(writer, KILN_ADP_MAGIC);
    kiln_write_le32(writer, KILN_ADP_VERSION | adp->channels << 8 | (uint32_t)adp->loops << 16);
    kiln_write_le32(writer, adp->pitch);
    kiln_write_le32(writer, adp->frames);
    for (const KilnBytes *blocks = adp->blocks; blocks < adp->blocks + adp->channels; blocks++) {
        kiln_write_bytes(writer, blocks->data, blocks->size);
        kiln_write_fill(writer, 0,
                        KILN_ROUND_UP(blocks->size, KILN_ADPCM_DMA_BYTES) - blocks->size);
    }
}

void kiln_adp_check(KilnBytes file, KilnChecker *checker) {
    KilnAdp adp;
    const KilnStatus status = kiln_adp_view(file, &adp);
    if (status != KILN_OK) {
        kiln_report(checker, KILN_ERROR, "adp-header", "%s", kiln_status_text(status));
        return;
    }
    kiln_adpcm_check(adp.blocks[0], adp.channels == 1 ? "the sound" : "the left channel", checker);
    if (adp.channels > 1)
        kiln_adpcm_check(adp.blocks[1], "the right channel", checker);
}
