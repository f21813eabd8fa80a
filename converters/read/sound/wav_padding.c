#include "converters/read/sound/wav_padding.h"

#include <string.h>

#include "converters/read/sound/chunks.h"

enum { AT_CHANNELS = 2, AT_ALIGNMENT = 12, AT_BITS = 14, FORMAT_PCM = 1, WIDEST = 4 };

typedef enum { PADDED_BELOW, PADDED_ABOVE, NOT_PADDED } Padding;

// The standard puts zeros below the sample. ALSA puts zeros or the sign above it.
static Padding find_padding(const uint8_t *samples, size_t count, size_t used, size_t width) {
    bool below = true, above = true;
    for (const uint8_t *sample = samples; sample < samples + count * width; sample += width) {
        for (size_t i = used; i < width; i++) {
            below &= !sample[i - used];
            above &= !sample[i] || (sample[i] == 0xFF && sample[used - 1] >= 0x80);
        }
    }
    // A sound that fits both would be 42 dB down if it were padded below, which is less likely.
    if (above)
        return PADDED_ABOVE;
    return below ? PADDED_BELOW : NOT_PADDED;
}

bool wav_fill_padding(Job *job, Source *source) {
    SoundChunks chunks;
    KilnBytes format, file;
    if (!sound_chunks_read(job, source, &chunks) ||
        !sound_chunk_bytes(job, &chunks, "fmt ", &format))
        return false;
    const SoundChunk *data = sound_chunk_find(&chunks, "data");
    const size_t channels = sound_chunk_field(&chunks, format, AT_CHANNELS, 2);
    const unsigned bits = sound_chunk_field(&chunks, format, AT_BITS, 2);
    const size_t used = KILN_DIVIDE_UP(bits, 8);
    const size_t width =
        channels ? sound_chunk_field(&chunks, format, AT_ALIGNMENT, 2) / channels : 0;
    if (!data || chunks.big_endian || sound_chunk_field(&chunks, format, 0, 2) != FORMAT_PCM ||
        used < 2 || width <= used || width > WIDEST)
        return true;
    if (!source_bytes(job, source, &file))
        return false;
    const size_t count = data->size / width;
    const Padding padding = find_padding(file.data + data->offset, count, used, width);
    // At 16 bits it is the alignment that is wrong. At 24 they may be Cool Edit's floats.
    if (padding == NOT_PADDED)
        return used == 2 || job_fail(job, source->path,
                                     "gives %zu bytes to samples of %u bits, but they are not "
                                     "padded; save it again as plain 16- or 24-bit WAV",
                                     width, bits);
    uint8_t *copy = arena_copy(job->arena, file.data, file.size);
    kiln_put_le16(copy + sound_chunk_find(&chunks, "fmt ")->offset + AT_BITS, (uint32_t)width * 8);
    for (size_t i = 0; padding == PADDED_ABOVE && i < count; i++) {
        uint8_t *sample = copy + data->offset + i * width;
        memmove(sample + width - used, sample, used);
        memset(sample, 0, width - used);
    }
    source_close(source);
    *source = source_in_memory(source->path, (KilnBytes){copy, file.size});
    return true;
}
