// A sample is encoded in batches, so that memory does not grow with its length. They are counted
// back from its end, where a loop has to be closed.
#include "converters/reduce/sound/sample.h"

#include <stdlib.h>
#include <string.h>

#include "converters/reduce/sound/emphasis_kernel.h"
#include "formats/vag.h"

enum {
    FRAMES = KILN_ADPCM_FRAMES,
    MARGIN = EMPHASIS_MARGIN,
    BATCH_BLOCKS = 1 << 16, // of all channels together
    CLEAR_OF_CLAMP = 31,    // in 32nds of full scale, which is 0.3 dB down
};

typedef struct {
    KilnAdpcmHistory history; // after the batches so far
    AdpcmLoopHead head;       // of a loop that started in an earlier batch
} ChannelState;

typedef struct {
    Job *job;
    const SampleSettings *settings;
    SampleLayout layout;
    AdpcmCoding coding;
    size_t channels;
    ChannelState *states;
    AdpcmPower *power;

    size_t first, blocks; // the batch in hand, not counting the opening block
    int16_t *wanted;      // all channels, with a margin at both ends
    int16_t *stored;      // one channel
    KilnAdpcmUnit *units;
} Batch;

static unsigned loop_flags(const SampleLayout *layout, size_t frame) {
    if (!layout->loop.end || frame < layout->loop.start)
        return 0;
    return KILN_ADPCM_REPEAT | (frame == layout->loop.start ? KILN_ADPCM_LOOP_START : 0) |
           (frame + FRAMES == layout->loop.end ? KILN_ADPCM_END : 0);
}

static bool is_last(const Batch *batch) {
    return (batch->first + batch->blocks) * FRAMES >= batch->layout.frames;
}

static void pack_blocks(const Batch *batch, KilnWriter *writer) {
    const SampleLayout *layout = &batch->layout;
    const size_t lead = !batch->settings->no_lead;
    if (!batch->first)
        kiln_write_fill(writer, 0, lead * KILN_ADPCM_BLOCK_BYTES);
    uint8_t *bytes = kiln_write_space(writer, batch->blocks * KILN_ADPCM_BLOCK_BYTES);
    for (size_t i = 0; i < batch->blocks; i++)
        kiln_adpcm_pack(&batch->units[i], loop_flags(layout, (batch->first + i) * FRAMES),
                        bytes + i * KILN_ADPCM_BLOCK_BYTES);
    if (!is_last(batch) || layout->loop.end)
        return;
    // A one-shot ends on a silent block that loops on itself and frees the voice.
    kiln_adpcm_pack(&(KilnAdpcmUnit){0}, KILN_ADPCM_LOOP_START | KILN_ADPCM_END,
                    kiln_write_space(writer, KILN_ADPCM_BLOCK_BYTES));
    kiln_write_fill(writer, 0,
                    layout->bytes -
                        (lead + batch->first + batch->blocks + 1) * KILN_ADPCM_BLOCK_BYTES);
}

// Gives false if the loop may click.
static bool encode_units(const Batch *batch, const AdpcmRun *whole, ChannelState *state) {
    const SoundLoop loop = batch->layout.loop;
    const size_t loop_block = loop.end ? loop.start / FRAMES : SIZE_MAX;
    const bool starts_here =
        loop_block >= batch->first && loop_block - batch->first < whole->blocks;
    AdpcmRun rest = *whole;
    if (starts_here) {
        AdpcmRun opening = *whole;
        opening.blocks = loop_block - batch->first;
        adpcm_encode(batch->job, &batch->coding, &opening, 1);
        rest = adpcm_run_after(&opening, whole->blocks - opening.blocks);
    }
    if (starts_here && is_last(batch))
        return adpcm_encode_loop(batch->job, &batch->coding, &rest);
    if (loop.end && is_last(batch)) {
        adpcm_encode_loop_end(batch->job, &batch->coding, &rest, &state->head);
        return true;
    }
    const AdpcmRun entered = rest;
    adpcm_encode(batch->job, &batch->coding, &rest, 1);
    state->history = rest.history;
    if (starts_here)
        adpcm_keep_loop_head(&entered, &state->head);
    return true;
}

// Each time that a tone meets the decoder's clamp, a slight difference in history grows, so no
// seam is good enough. Gives false, and changes nothing, if the clamp is far off.
static bool lower_from_clamp(int16_t *samples, size_t frames) {
    int peak = 0;
    for (size_t i = 0; i < frames; i++)
        peak = KILN_MAX(peak, abs(samples[i]));
    if (peak <= INT16_MAX * CLEAR_OF_CLAMP / 32)
        return false;
    for (size_t i = 0; i < frames; i++)
        samples[i] = (int16_t)((samples[i] * CLEAR_OF_CLAMP + 16) >> 5);
    return true;
}

unsigned sample_clock(KilnArithmetic arithmetic) {
    return arithmetic == KILN_ADPCM_PCSX2 ? KILN_VAG_PS2_CLOCK : KILN_VAG_PS1_CLOCK;
}

static void encode_channel(const Batch *batch, size_t channel, KilnWriter *writer) {
    const SampleSettings *settings = batch->settings;
    const size_t frames =
        KILN_MIN(batch->blocks * FRAMES, batch->layout.frames - batch->first * FRAMES);
    const int16_t *wanted = batch->wanted + MARGIN * batch->channels + channel;
    if (settings->match == MATCH_HEARD) {
        const double rate = settings->fit == FIT_KEEP_RATE && settings->rate > 0
                                ? settings->rate
                                : batch->layout.rate;
        const bool in_step = rate == sample_clock(settings->arithmetic);
        KERNEL_PICK(emphasise)(wanted, batch->channels, frames, in_step, batch->stored);
    } else {
        for (size_t i = 0; i < frames; i++)
            batch->stored[i] = wanted[i * batch->channels];
    }
    ChannelState *state = &batch->states[channel];
    const AdpcmRun whole = {.signal = {.samples = batch->stored, .stride = 1, .frames = frames},
                            .blocks = batch->blocks,
                            .units = batch->units,
                            .history = state->history,
                            .history_unknown = settings->no_lead && !batch->first};
    if (!encode_units(batch, &whole, state) && lower_from_clamp(batch->stored, frames))
        encode_units(batch, &whole, state);
    KilnAdpcmHistory entry = whole.history;
    if (settings->measure)
        adpcm_measure(&batch->coding, &whole, &entry, batch->power);
    pack_blocks(batch, writer);
}

static bool encode_batches(Batch *batch, Sampler *sampler, size_t most, const SampleSink *sink) {
    const size_t channels = batch->channels;
    const size_t total = KILN_DIVIDE_UP(batch->layout.frames, FRAMES);
    memset(batch->wanted, 0, MARGIN * channels * sizeof(int16_t));
    if (!sampler_play(sampler, batch->wanted + MARGIN * channels, MARGIN))
        return false;
    for (; batch->first < total; batch->first += batch->blocks) {
        batch->blocks = (total - batch->first - 1) % most + 1;
        if (!sampler_play(sampler, batch->wanted + 2 * MARGIN * channels, batch->blocks * FRAMES))
            return false;
        for (size_t channel = 0; channel < channels; channel++)
            encode_channel(batch, channel, &sink->writers[channel]);
        if (sink->flush && !sink->flush(sink->context))
            return false;
        memmove(batch->wanted, batch->wanted + batch->blocks * FRAMES * channels,
                2 * MARGIN * channels * sizeof(int16_t));
    }
    return true;
}

// Shaped noise leaves a history that is harder to come back to, which on a pure tone would be
// heard at one seam in twenty-five.
static bool has_short_loop(const SampleLayout *layout) {
    return layout->loop.end && (double)(layout->loop.end - layout->loop.start) < 2 * layout->rate;
}

bool sample_stream(Job *job, const Sound *sound, const SoundReader *reader,
                   const SampleSettings *settings, const SampleSink *sink, AdpcmPower *power) {
    Arena *arena = job->arena;
    const SampleLayout layout = sample_layout(sound, settings);
    const size_t channels = sound->channels;
    const size_t most = KILN_MIN(KILN_DIVIDE_UP(layout.frames, FRAMES), BATCH_BLOCKS / channels);
    Batch batch = {
        .job = job,
        .settings = settings,
        .layout = layout,
        .coding = {.effort = settings->effort,
                   .arithmetic = settings->arithmetic,
                   .bits = 4,
                   .filters = KILN_ADPCM_FILTERS,
                   .shaped = settings->match == MATCH_HEARD && !has_short_loop(&layout)},
        .channels = channels,
        .states = ARENA_NEW(arena, ChannelState, channels),
        .power = power,
        .wanted =
            arena_resize(arena, NULL, (most * FRAMES + 2 * MARGIN) * channels, sizeof(int16_t)),
        .stored = arena_resize(arena, NULL, most * FRAMES, sizeof(int16_t)),
        .units = arena_resize(arena, NULL, most, sizeof(KilnAdpcmUnit)),
    };
    Sampler *sampler =
        sampler_new(arena, sound, reader, layout.rate / sound->rate,
                    sample_quality(sound, settings->effort), layout.frames + FRAMES + MARGIN);
    const bool encoded = encode_batches(&batch, sampler, most, sink);
    sampler_release(arena, sampler);
    arena_release(arena, batch.states);
    arena_release(arena, batch.wanted);
    arena_release(arena, batch.stored);
    arena_release(arena, batch.units);
    return encoded;
}

EncodedSample sample_encode(Job *job, const Sound *sound, const SampleSettings *settings) {
    EncodedSample sample = {.layout = sample_layout(sound, settings)};
    KilnWriter writer = arena_writer(job->arena);
    sample_stream(job, sound, NULL, settings, &(SampleSink){.writers = &writer}, &sample.power);
    sample.blocks = kiln_written(&writer);
    return sample;
}
