#include "formats/vag.h"

enum {
    AT_VERSION = 0x04,
    AT_INTERLEAVE = 0x08, // little-endian, unlike the rest
    AT_SIZE = 0x0C,
    AT_RATE = 0x10,
    AT_LOOP = 0x14,
    AT_CHANNELS = 0x1E,
    AT_NAME = 0x20,
    VERSION = 0x20,
    MAX_INTERLEAVE = 1 << 20,
    MAX_RATE = 4 * KILN_VAG_PS2_CLOCK,
};

bool kiln_vag_recognise(KilnBytes head) {
    return kiln_has_text(head, 0, "VAGp") || kiln_has_text(head, 0, "VAGi") ||
           kiln_has_text(head, 0, "pGAV");
}

static void read_header(const uint8_t *header, KilnVag *vag) {
    // Some programs write "VAGp" over little-endian fields.
    const bool little_endian = header[0] == 'p' || (kiln_be32(header + AT_RATE) > MAX_RATE &&
                                                    kiln_le32(header + AT_RATE) <= MAX_RATE);
    const bool stream = header[3] == 'i';
    uint32_t (*const field)(const uint8_t *) = little_endian ? kiln_le32 : kiln_be32;
    vag->version = field(header + AT_VERSION);
    vag->rate = field(header + AT_RATE);
    vag->channel_bytes = field(header + AT_SIZE);
    vag->channels = 1;
    if (stream)
        vag->channels = header[AT_CHANNELS] ? header[AT_CHANNELS] : 2;
    vag->interleave = stream ? kiln_le32(header + AT_INTERLEAVE) : 0;
    vag->loop_offset = stream ? kiln_be32(header + AT_LOOP) : 0;
    vag->name = (KilnBytes){header + AT_NAME, 0};
    while (vag->name.size < KILN_VAG_NAME_BYTES && vag->name.data[vag->name.size])
        vag->name.size++;
}

// psxavenc pads the header to any power of two that it is asked for.
static size_t stream_start(KilnBytes file, uint64_t data_bytes) {
    size_t zeros = KILN_VAG_HEADER_BYTES;
    while (zeros < KILN_MIN(file.size, KILN_VAGI_HEADER_BYTES) && !file.data[zeros])
        zeros++;
    const size_t spare = data_bytes < file.size ? file.size - (size_t)data_bytes : 0;
    const bool short_header = zeros < KILN_MIN(file.size, KILN_VAGI_HEADER_BYTES) &&
                              spare >= KILN_VAG_HEADER_BYTES && spare <= zeros;
    return short_header ? spare : KILN_VAGI_HEADER_BYTES;
}

static KilnStatus find_chunks(KilnBytes file, KilnVag *vag) {
    if (!vag->interleave || vag->interleave % KILN_ADPCM_BLOCK_BYTES ||
        vag->interleave > MAX_INTERLEAVE || vag->channels > KILN_VAG_MAX_CHANNELS ||
        !vag->channel_bytes)
        return KILN_DAMAGED;
    // Some tools count all the channels in the size.
    if (vag->channel_bytes == file.size - KILN_VAGI_HEADER_BYTES &&
        vag->channel_bytes % (vag->interleave * vag->channels) == 0)
        vag->channel_bytes /= vag->channels;
    const size_t chunks = (vag->channel_bytes - 1) / vag->interleave + 1;
    const uint64_t data_bytes = (uint64_t)chunks * (vag->interleave * vag->channels);
    const size_t start = stream_start(file, data_bytes);
    if (start + data_bytes > file.size)
        return KILN_TRUNCATED;
    vag->data = kiln_slice(file, start, (size_t)data_bytes);
    return KILN_OK;
}

// Tools count the header, or part of it, in the size, or leave that 0. The sound is whole if a
// block of it ends it.
static KilnStatus find_blocks(KilnBytes file, KilnVag *vag) {
    const size_t present =
        (file.size - KILN_VAG_HEADER_BYTES) / KILN_ADPCM_BLOCK_BYTES * KILN_ADPCM_BLOCK_BYTES;
    bool whole = vag->channel_bytes && vag->channel_bytes <= present;
    if (!whole) {
        whole = vag->channel_bytes == file.size / KILN_ADPCM_BLOCK_BYTES * KILN_ADPCM_BLOCK_BYTES;
        for (size_t at = 0; at < present; at += KILN_ADPCM_BLOCK_BYTES)
            whole |= file.data[KILN_VAG_HEADER_BYTES + at + 1] & KILN_ADPCM_END;
        vag->channel_bytes = (uint32_t)present;
    }
    vag->data = kiln_slice(file, KILN_VAG_HEADER_BYTES, vag->channel_bytes);
    return whole && present ? KILN_OK : KILN_TRUNCATED;
}

KilnStatus kiln_vag_view(KilnBytes file, KilnVag *vag) {
    if (!kiln_vag_recognise(file))
        return KILN_WRONG_FORMAT;
    if (file.size < KILN_VAG_HEADER_BYTES)
        return KILN_TRUNCATED;
    read_header(file.data, vag);
    vag->channel_bytes -= vag->channel_bytes % KILN_ADPCM_BLOCK_BYTES;
    if (!vag->rate)
        vag->rate = KILN_VAG_PS1_CLOCK;
    if (vag->rate > MAX_RATE)
        return KILN_DAMAGED;
    return file.data[3] == 'i' ? find_chunks(file, vag) : find_blocks(file, vag);
}

void kiln_vag_write_header(KilnWriter *writer, const KilnVag *vag) {
    const size_t start = writer->size;
    kiln_write_fill(writer, 0, vag->interleave ? KILN_VAGI_HEADER_BYTES : KILN_VAG_HEADER_BYTES);
    if (writer->overrun)
        return;
    uint8_t *header = writer->data + start;
    kiln_put_be32(header, 'V' << 24 | 'A' << 16 | 'G' << 8 | (vag->interleave ? 'i' : 'p'));
    kiln_put_be32(header + AT_VERSION, VERSION);
    kiln_put_le32(header + AT_INTERLEAVE, vag->interleave);
    kiln_put_be32(header + AT_SIZE, vag->channel_bytes);
    kiln_put_be32(header + AT_RATE, vag->rate);
    kiln_put_be32(header + AT_LOOP, vag->loop_offset);
    header[AT_CHANNELS] = (uint8_t)vag->channels;
    for (size_t i = 0; i < KILN_MIN(vag->name.size, (size_t)KILN_VAG_NAME_BYTES); i++)
        header[AT_NAME + i] = vag->name.data[i];
}

static void check_stream(const KilnVag *vag, KilnChecker *checker) {
    kiln_adpcm_check_blocks(vag->data, "the stream", checker);
    if (vag->loop_offset >= vag->channel_bytes || vag->loop_offset % KILN_ADPCM_BLOCK_BYTES)
        kiln_report(checker, KILN_ERROR, "vag-loop",
                    "the loop offset %u is not on a block of a channel's %u bytes",
                    (unsigned)vag->loop_offset, (unsigned)vag->channel_bytes);
    const unsigned jump = KILN_ADPCM_END | KILN_ADPCM_REPEAT;
    for (size_t end = vag->interleave; end <= vag->data.size; end += vag->interleave) {
        if ((vag->data.data[end - KILN_ADPCM_BLOCK_BYTES + 1] & jump) != jump) {
            kiln_report(checker, KILN_NOTE, "vag-chunk-flags",
                        "chunk %zu does not end in a loop flag, which PSn00bSDK's streaming needs",
                        (end / vag->interleave - 1) / vag->channels);
            return;
        }
    }
}

void kiln_vag_check(KilnBytes file, KilnChecker *checker) {
    KilnVag vag = {0};
    const KilnStatus status = kiln_vag_view(file, &vag);
    if (status == KILN_WRONG_FORMAT)
        kiln_report(checker, KILN_ERROR, "vag-magic", "does not start with VAGp or VAGi");
    else if (status == KILN_TRUNCATED)
        kiln_report(checker, KILN_ERROR, "vag-truncated",
                    "is cut short: it ends at byte %zu, before its sound does", file.size);
    else if (status != KILN_OK)
        kiln_report(checker, KILN_ERROR, "vag-header",
                    "has an impossible header: %u Hz, %u channels of %u bytes, interleave %u",
                    (unsigned)vag.rate, (unsigned)vag.channels, (unsigned)vag.channel_bytes,
                    (unsigned)vag.interleave);
    if (status != KILN_OK)
        return;

    KilnVag stated;
    read_header(file.data, &stated);
    if (stated.channel_bytes / KILN_ADPCM_BLOCK_BYTES != vag.channel_bytes / KILN_ADPCM_BLOCK_BYTES)
        kiln_report(checker, KILN_WARNING, "vag-size", "states a size of %u bytes, but has %u",
                    (unsigned)stated.channel_bytes, (unsigned)vag.channel_bytes);
    if (!stated.rate)
        kiln_report(checker, KILN_WARNING, "vag-rate",
                    "states no rate, so it is taken to be at 44100 Hz");
    if (vag.version == 0x20001 || vag.version == 0x30000)
        kiln_report(checker, KILN_WARNING, "vag-version",
                    "version 0x%X may hold HEVAG, which the PlayStation and PS2 cannot play",
                    (unsigned)vag.version);
    if (kiln_vag_ram_bytes(&vag) > KILN_SAMPLE_RAM)
        kiln_report(checker, KILN_NOTE, "vag-large",
                    "needs %u bytes, more than the PlayStation's %d of sound RAM",
                    (unsigned)kiln_vag_ram_bytes(&vag), KILN_SAMPLE_RAM);
    if (vag.interleave)
        check_stream(&vag, checker);
    else
        kiln_adpcm_check(vag.data, "the sound", checker);
}
