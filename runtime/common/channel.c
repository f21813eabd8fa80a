#include "runtime/common/channel.h"

#include "runtime/common/decode.h"

enum {
    SPAN_FRAMES = 32, // share their gains
    SPANS = KILN_MIX_FRAMES / SPAN_FRAMES,
    FRACTION_MASK = (1 << KILN_STEP_BITS) - 1,
    MOST_SAMPLES = (KILN_LONGEST_STEP >> KILN_STEP_BITS) * KILN_MIX_FRAMES + KILN_ADPCM_FRAMES + 2,
};

static size_t read_pcm(KilnChannel *channel, int16_t *to, size_t wanted) {
    if (channel->at >= channel->end && channel->loop)
        channel->at = channel->loop;
    size_t count = 0;
    const uint8_t *at = channel->at;
    for (; count < wanted && at < channel->end; at += channel->stride)
        to[count++] = *(const int16_t *)at;
    channel->at = at;
    return count;
}

void kiln_channel_start_pcm(KilnChannel *channel, const KilnPcm *pcm, unsigned side) {
    const uint32_t stride = (uint32_t)sizeof(int16_t) * pcm->channels;
    const uint8_t *first = pcm->samples + sizeof(int16_t) * side;
    *channel = (KilnChannel){
        .read = read_pcm,
        .at = first,
        .end = pcm->samples + stride * (pcm->loop_end ? pcm->loop_end : pcm->frames),
        .loop = pcm->loop_end ? first + stride * pcm->loop_start : NULL,
        .stride = stride,
    };
}

static size_t read_adpcm(KilnChannel *channel, int16_t *to, size_t wanted) {
    (void)wanted;
    const uint8_t *block = channel->at;
    if (channel->end - block < KILN_ADPCM_BLOCK_BYTES)
        return 0;
    kiln_decode_block(block, &channel->history, to);
    if (block[1] & KILN_ADPCM_LOOP_START)
        channel->loop = block;
    channel->at += KILN_ADPCM_BLOCK_BYTES;
    if (block[1] & KILN_ADPCM_END)
        channel->at = block[1] & KILN_ADPCM_REPEAT ? channel->loop : channel->end;
    return KILN_ADPCM_FRAMES;
}

void kiln_channel_start_adpcm(KilnChannel *channel, KilnBytes blocks) {
    *channel = (KilnChannel){.read = read_adpcm,
                             .at = blocks.data,
                             .end = blocks.data + blocks.size,
                             .loop = blocks.data};
}

// Gives how many it put in `samples`, which is at least `wanted`.
static size_t gather(KilnChannel *channel, int16_t *samples, size_t wanted) {
    size_t count = channel->kept_count;
    for (size_t i = 0; i < count; i++)
        samples[i] = channel->kept[i];
    for (size_t more = 1; more && count < wanted; count += more)
        more = channel->read(channel, samples + count, wanted - count);
    for (; count < wanted; channel->past_end++)
        samples[count++] = 0;
    return count;
}

// Draws straight lines between the samples. Gives the position that follows.
static uint32_t mix_span(const int16_t *samples, uint32_t position, uint32_t step, int32_t left,
                         int32_t right, int32_t *sides) {
#ifndef __OPTIMIZE_SIZE__
#pragma GCC unroll 8
#endif
    for (int frame = 0; frame < SPAN_FRAMES; frame++, sides += 2) {
        const int16_t *pair = samples + (position >> KILN_STEP_BITS);
        const int32_t part = (int32_t)(position & FRACTION_MASK);
        const int32_t sample = pair[0] + ((pair[1] - pair[0]) * part >> KILN_STEP_BITS);
        sides[0] += sample * left;
        sides[1] += sample * right;
        position += step;
    }
    return position;
}

void kiln_channel_mix(KilnChannel *channel, uint32_t step, KilnGains from, KilnGains to,
                      KilnMix *mix) {
    int16_t samples[MOST_SAMPLES];
    step = KILN_MIN(step, KILN_LONGEST_STEP);
    uint32_t position = channel->fraction;
    const uint32_t end = position + step * KILN_MIX_FRAMES, passed = end >> KILN_STEP_BITS;
    const size_t count = gather(channel, samples, passed + 2);
    for (int32_t span = 0; span < SPANS && (from.left | from.right | to.left | to.right); span++)
        position =
            mix_span(samples, position, step, from.left + (to.left - from.left) * span / SPANS,
                     from.right + (to.right - from.right) * span / SPANS,
                     mix->sides + 2 * SPAN_FRAMES * span);
    channel->fraction = end & FRACTION_MASK;
    channel->kept_count = (uint32_t)count - passed;
    for (size_t i = 0; i < channel->kept_count; i++)
        channel->kept[i] = samples[passed + i];
    if (channel->past_end >= channel->kept_count)
        channel->read = NULL;
}

void kiln_mix_finish(KilnMix *mix, int16_t frames[2 * KILN_MIX_FRAMES]) {
    for (size_t i = 0; i < KILN_COUNT(mix->sides); i++) {
        int32_t sample = mix->sides[i] >> KILN_GAIN_BITS;
        if (__builtin_expect((uint32_t)(sample - INT16_MIN) > UINT16_MAX, false))
            sample = sample >> 31 ^ INT16_MAX;
        frames[i] = (int16_t)sample;
        mix->sides[i] = 0;
    }
}
