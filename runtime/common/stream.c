// The buffer is a ring of the file's rows, each of which has a chunk of every channel.
#include "runtime/common/stream.h"

#include "formats/vag.h"
#include "runtime/common/decode.h"

enum { FULL_VOLUME = 127, READS_PER_RING = 4 };

static uint32_t row_bytes(const KilnStream *stream) {
    return stream->interleave * stream->sides;
}

static uint32_t row_count(const KilnStream *stream) {
    return KILN_DIVIDE_UP(stream->side_bytes, stream->interleave);
}

static size_t read_block(KilnChannel *channel, int16_t *to, size_t wanted) {
    (void)wanted;
    KilnStream *stream = channel->stream;
    const size_t side = (size_t)(channel - stream->channels);
    uint32_t *row = &stream->places[side].row, *offset = &stream->places[side].offset;
    if (*offset == stream->side_bytes || *row == stream->arrived)
        return 0;
    if (!channel->at) {
        const uint8_t *chunk =
            stream->buffer + *row % stream->slots * row_bytes(stream) + side * stream->interleave;
        channel->at = chunk + *offset % stream->interleave;
        channel->end = chunk + stream->interleave;
    }
    kiln_decode_block(channel->at, &channel->history, to);
    channel->at += KILN_ADPCM_BLOCK_BYTES;
    *offset += KILN_ADPCM_BLOCK_BYTES;
    if (channel->at == channel->end || *offset == stream->side_bytes) {
        channel->at = NULL;
        ++*row;
    }
    if (*offset == stream->side_bytes && stream->repeat)
        *offset = stream->loop_offset;
    return KILN_ADPCM_FRAMES;
}

static bool is_all_read(const KilnStream *stream) {
    return stream->next_row == row_count(stream);
}

// Whether the ring surely holds a mix's worth. The row in hand and one more may be short ones.
static bool can_mix(const KilnStream *stream, uint32_t step) {
    const uint32_t samples = (step * KILN_MIX_FRAMES >> KILN_STEP_BITS) + 2;
    const uint32_t bytes = KILN_DIVIDE_UP(samples, KILN_ADPCM_FRAMES) * KILN_ADPCM_BLOCK_BYTES;
    const uint32_t rows = stream->arrived - stream->places[0].row;
    return is_all_read(stream) || rows * stream->interleave >= bytes + 2 * stream->interleave;
}

static void add(KilnStream *stream, uint32_t rate, int32_t master, KilnMix *mix) {
    if (stream->status != KILN_BUSY || !stream->arrived)
        return;
    const uint32_t step = (stream->rate << KILN_STEP_BITS) / rate;
    if (!can_mix(stream, step)) {
        stream->gaps++;
        return;
    }
    const int32_t gain =
        (KILN_MIN(stream->volume, FULL_VOLUME) * master << (KILN_GAIN_BITS - 7)) / FULL_VOLUME;
    for (uint32_t side = 0; side < stream->sides; side++) {
        const KilnGains gains = {.left = side == 0 ? gain : 0,
                                 .right = side == stream->sides - 1 ? gain : 0};
        kiln_channel_mix(&stream->channels[side], step, gains, gains, mix);
    }
    if (!stream->channels[0].read)
        stream->status = KILN_OK;
}

void kiln_stream_start(KilnStream *stream, bool repeat) {
    __builtin_memset(stream, 0, offsetof(KilnStream, buffer));
    stream->volume = FULL_VOLUME;
    stream->status = KILN_BUSY;
    stream->add = add;
    stream->repeat = repeat;
    for (size_t side = 0; side < KILN_COUNT(stream->channels); side++)
        stream->channels[side] = (KilnChannel){.read = read_block, .stream = stream};
}

KilnStreamRead kiln_stream_wanted(KilnStream *stream) {
    if (stream->status != KILN_BUSY)
        return (KilnStreamRead){0};
    if (!stream->has_header)
        return (KilnStreamRead){.size = KILN_VAG_HEADER_BYTES, .to = stream->buffer};
    // A disk gives a large piece for little more than a small one.
    const uint32_t slot = stream->arrived % stream->slots;
    const uint32_t rows = KILN_MIN(KILN_MIN(stream->slots / READS_PER_RING, stream->slots - slot),
                                   row_count(stream) - stream->next_row);
    if (stream->arrived + rows - stream->places[0].row > stream->slots)
        return (KilnStreamRead){0};
    return (KilnStreamRead){.offset = KILN_VAGI_HEADER_BYTES + stream->next_row * row_bytes(stream),
                            .size = rows * row_bytes(stream),
                            .to = stream->buffer + slot * row_bytes(stream)};
}

static KilnStatus read_header(KilnStream *stream) {
    KilnVag vag;
    const KilnStatus status =
        kiln_vag_view((KilnBytes){.data = stream->buffer, .size = KILN_VAG_HEADER_BYTES}, &vag);
    // The view fills in the header's fields, and then finds that the rest is not here.
    if (status != KILN_TRUNCATED)
        return status;
    if (!vag.interleave || vag.channels > KILN_COUNT(stream->channels) || vag.rate > UINT16_MAX)
        return KILN_WRONG_FORMAT;
    if (vag.loop_offset >= vag.channel_bytes || vag.loop_offset % KILN_ADPCM_BLOCK_BYTES)
        return KILN_DAMAGED;
    stream->rate = vag.rate;
    stream->sides = vag.channels;
    stream->interleave = vag.interleave;
    stream->side_bytes = vag.channel_bytes;
    stream->loop_offset = vag.loop_offset;
    stream->repeat |= vag.loop_offset != 0;
    stream->slots = KILN_STREAM_BYTES / row_bytes(stream);
    stream->has_header = true;
    return stream->slots >= READS_PER_RING ? KILN_BUSY : KILN_NO_ROOM;
}

void kiln_stream_arrived(KilnStream *stream, uint32_t size) {
    if (!stream->has_header) {
        stream->status = read_header(stream);
        return;
    }
    stream->arrived += size / row_bytes(stream);
    stream->next_row += size / row_bytes(stream);
    if (stream->repeat && is_all_read(stream))
        stream->next_row = stream->loop_offset / stream->interleave;
}
