#include "converters/reduce/sound/sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/reduce/sound/resampler.h"

enum {
    FRAMES = KILN_ADPCM_FRAMES,
    // A loop of one block has the flags 7, which FFmpeg and vgmstream take for the end.
    SHORTEST_LOOP = 2 * FRAMES,
    HISTORY_FRAMES = 2,
    // The blocks that climb out of silence leave too coarse a history for a loop to return to.
    ONSET_FRAMES = 3 * FRAMES,
    CLEAR_OF_CLAMP = 31, // in 32nds of full scale, which is 0.3 dB down
    LONG_SOUND_SECONDS = 4,
};

static const double ONE_CENT = 1.0005777;

// How far FIT_RETUNE may move the rate: lower loses treble, and higher loses the top notes.
static const double LEAST_STRETCH = 0.97;
static const double MOST_STRETCH = 1.06;

// A long sound is music or speech, and can afford a longer filter.
static ResampleQuality quality_for(const Sound *sound) {
    return sound->frames > LONG_SOUND_SECONDS * (size_t)sound->rate ? RESAMPLE_ADPCM
                                                                    : RESAMPLE_INSTRUMENT;
}

// Whether the loop is entered from the same two frames the first time as every later time.
static bool enters_alike(const Sound *sound) {
    const SoundLoop loop = sound->loop;
    if (!sound->samples || loop.end - loop.start < HISTORY_FRAMES)
        return false;
    const int16_t *start = sound->samples + loop.start * sound->channels;
    const int16_t *end = sound->samples + loop.end * sound->channels;
    for (size_t back = 1; back <= HISTORY_FRAMES * sound->channels; back++)
        if (abs((back <= loop.start * sound->channels ? *(start - back) : 0) - *(end - back)) > 1)
            return false;
    return true;
}

// A loop sounds the same wherever in its body it is cut. So it starts on the first block that has
// nothing but the loop in its history and under the resampler, and no silence is put in front.
static SampleLayout lay_out_loop(const Sound *sound, size_t repeats, size_t body) {
    const size_t length = repeats * (sound->loop.end - sound->loop.start);
    const double ratio = (double)body / (double)length;
    size_t start = sound->loop.start + (enters_alike(sound) ? 0 : HISTORY_FRAMES);
    if (body != length)
        start =
            (size_t)ceil((double)(sound->loop.start + resampler_reach(ratio, quality_for(sound))) *
                         ratio) +
            HISTORY_FRAMES;
    start = start ? KILN_MAX(KILN_ROUND_UP(start, FRAMES), (size_t)ONSET_FRAMES) : 0;
    return (SampleLayout){.rate = body == length ? sound->rate : sound->rate * ratio,
                          .frames = start + body,
                          .loop = {start, start + body}};
}

static size_t whole_blocks(double blocks) {
    return KILN_MAX((size_t)blocks * FRAMES, (size_t)SHORTEST_LOOP);
}

// `length` is the loop's, in frames at the rate asked for.
static SampleLayout fit_within_a_cent(const Sound *sound, double length) {
    for (size_t repeats = 1;; repeats++) {
        const double exact = length * (double)repeats;
        const size_t body = whole_blocks(round(exact / FRAMES));
        if ((double)body < exact * ONE_CENT && exact < (double)body * ONE_CENT)
            return lay_out_loop(sound, repeats, body);
    }
}

static SampleLayout fit_with_fewest_repeats(const Sound *sound, double length) {
    for (size_t repeats = 1;; repeats++) {
        const double exact = length * (double)repeats;
        const size_t body =
            whole_blocks(fmax(floor(exact / FRAMES), ceil(exact * LEAST_STRETCH / FRAMES)));
        if ((double)body <= exact * MOST_STRETCH)
            return lay_out_loop(sound, repeats, body);
    }
}

SampleLayout sample_layout(const Sound *sound, const SampleSettings *settings) {
    const double rate = settings->rate > 0 ? settings->rate : sound->rate;
    const double ratio = rate / sound->rate;
    SampleLayout layout = {.rate = rate,
                           .frames = (size_t)fmax(round((double)sound->frames * ratio), 1)};
    if (sound->loop.end) {
        const double length = (double)(sound->loop.end - sound->loop.start) * ratio;
        layout = settings->fit == FIT_KEEP_RATE ? fit_within_a_cent(sound, length)
                                                : fit_with_fewest_repeats(sound, length);
    }
    const size_t blocks =
        !settings->no_lead + KILN_DIVIDE_UP(layout.frames, FRAMES) + !layout.loop.end;
    const size_t unit = KILN_MAX(settings->chunk_bytes / KILN_ADPCM_BLOCK_BYTES, 1);
    const size_t spare = KILN_ROUND_UP(blocks, unit) - blocks;
    layout.bytes = (blocks + spare) * KILN_ADPCM_BLOCK_BYTES;
    if (layout.loop.end) {
        layout.loop.start += spare * FRAMES;
        layout.frames = layout.loop.end += spare * FRAMES;
    }
    return layout;
}

// Plays one channel as a sampler would: round its loop, or on into silence.
typedef struct {
    const Sound *sound;
    size_t channel;
    size_t position;
    float levels[RESAMPLER_PIECE];
} Player;

static const float *play(void *context, size_t frames) {
    Player *player = context;
    const Sound *sound = player->sound;
    const size_t end = sound->loop.end ? sound->loop.end : sound->frames;
    size_t done = 0;
    while (done < frames && player->position < end) {
        const size_t count = KILN_MIN(frames - done, end - player->position);
        const int16_t *samples =
            sound->samples + player->position * sound->channels + player->channel;
        for (size_t i = 0; i < count; i++)
            player->levels[done + i] = samples[i * sound->channels];
        done += count;
        player->position += count;
        if (player->position == sound->loop.end)
            player->position = sound->loop.start;
    }
    memset(player->levels + done, 0, (frames - done) * sizeof(float));
    return player->levels;
}

static int16_t *render(Arena *arena, const Sound *sound, size_t channel,
                       const SampleLayout *layout) {
    // Over a loop of four hours, this unit drifts by less than a tenth of a frame.
    const uint64_t from = UINT64_C(1) << 36;
    const uint64_t to = (uint64_t)llround(layout->rate / sound->rate * (double)from);
    Resampler *resampler =
        to == from ? NULL : resampler_new(arena, from, to, 1, quality_for(sound));
    Player player = {sound, channel};
    int16_t *samples = arena_resize(arena, NULL, layout->frames, sizeof *samples);
    for (size_t done = 0; done < layout->frames; done += RESAMPLER_PIECE) {
        const size_t count = KILN_MIN(layout->frames - done, RESAMPLER_PIECE);
        const float *levels =
            resampler ? resampler_pull(resampler, count, play, &player) : play(&player, count);
        resampler_quantise(levels, 1, samples + done, count);
    }
    resampler_release(arena, resampler);
    return samples;
}

static unsigned loop_flags(const SampleLayout *layout, size_t frame) {
    if (!layout->loop.end || frame < layout->loop.start)
        return 0;
    return KILN_ADPCM_REPEAT | (frame == layout->loop.start ? KILN_ADPCM_LOOP_START : 0) |
           (frame + FRAMES == layout->loop.end ? KILN_ADPCM_END : 0);
}

static KilnBytes pack_blocks(Arena *arena, const SampleLayout *layout, const KilnAdpcmUnit *units,
                             bool lead) {
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, layout->bytes);
    uint8_t *block = bytes + (lead ? KILN_ADPCM_BLOCK_BYTES : 0);
    for (size_t frame = 0; frame < layout->frames; frame += FRAMES, block += KILN_ADPCM_BLOCK_BYTES)
        kiln_adpcm_pack(&units[frame / FRAMES], loop_flags(layout, frame), block);
    // A one-shot ends on a silent block that loops on itself and frees the voice.
    if (!layout->loop.end)
        kiln_adpcm_pack(&(KilnAdpcmUnit){0}, KILN_ADPCM_LOOP_START | KILN_ADPCM_END, block);
    return (KilnBytes){bytes, layout->bytes};
}

// Gives false if the loop may click.
static bool encode_units(Job *job, const AdpcmCoding *coding, const AdpcmRun *whole,
                         SoundLoop loop) {
    AdpcmRun opening = *whole;
    opening.blocks = loop.end ? loop.start / FRAMES : whole->blocks;
    adpcm_encode(job, coding, &opening, 1);
    AdpcmRun body = {{whole->signal.samples + loop.start, 1, loop.end - loop.start},
                     whole->blocks - opening.blocks,
                     whole->units + opening.blocks,
                     opening.history,
                     whole->history_unknown && !opening.blocks};
    return !loop.end || adpcm_encode_loop(job, coding, &body);
}

// Each time that a tone meets the decoder's clamp, a slight difference in history grows, so no
// seam is good enough. Gives a copy that is a little quieter, or NULL if the clamp is far off.
static int16_t *clear_of_clamp(Arena *arena, const Signal *signal) {
    int peak = 0;
    for (size_t i = 0; i < signal->frames; i++)
        peak = KILN_MAX(peak, abs(signal->samples[i]));
    if (peak <= INT16_MAX * CLEAR_OF_CLAMP / 32)
        return NULL;
    int16_t *quieter = arena_resize(arena, NULL, signal->frames, sizeof *quieter);
    for (size_t i = 0; i < signal->frames; i++)
        quieter[i] = (int16_t)((signal->samples[i] * CLEAR_OF_CLAMP + 16) >> 5);
    return quieter;
}

EncodedSample sample_encode(Job *job, const Sound *sound, const SampleSettings *settings) {
    Arena *arena = job->arena;
    const AdpcmCoding coding = {settings->effort, settings->arithmetic, 4, KILN_ADPCM_FILTERS};
    EncodedSample sample = {.layout = sample_layout(sound, settings)};
    const SampleLayout *layout = &sample.layout;
    const bool as_it_is = sound->channels == 1 && layout->rate == sound->rate &&
                          layout->frames <= (sound->loop.end ? sound->loop.end : sound->frames);
    const int16_t *rendered = as_it_is ? NULL : render(arena, sound, settings->channel, layout);

    const size_t blocks = KILN_DIVIDE_UP(layout->frames, FRAMES);
    AdpcmRun whole = {{as_it_is ? sound->samples : rendered, 1, layout->frames},
                      blocks,
                      arena_resize(arena, NULL, blocks, sizeof(KilnAdpcmUnit)),
                      .history_unknown = settings->no_lead};
    const int16_t *quieter = encode_units(job, &coding, &whole, layout->loop)
                                 ? NULL
                                 : clear_of_clamp(arena, &whole.signal);
    if (quieter) {
        whole.signal.samples = quieter;
        encode_units(job, &coding, &whole, layout->loop);
    }
    if (settings->measure)
        adpcm_measure(&coding, &whole, &(KilnAdpcmHistory){0}, &sample.power);
    sample.blocks = pack_blocks(arena, layout, whole.units, !settings->no_lead);
    arena_release(arena, whole.units);
    arena_release(arena, rendered);
    arena_release(arena, quieter);
    return sample;
}
