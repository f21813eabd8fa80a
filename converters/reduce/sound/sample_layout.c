// Where a sample's loop goes, and at what rate it then plays.
#include <math.h>
#include <stdlib.h>

#include "converters/reduce/sound/emphasis_kernel.h"
#include "converters/reduce/sound/sample.h"

enum {
    FRAMES = KILN_ADPCM_FRAMES,
    // A loop of one block has the flags 7, which FFmpeg and vgmstream take for the end.
    SHORTEST_LOOP = 2 * FRAMES,
    HISTORY_FRAMES = 2,
    // The blocks that climb out of silence leave too coarse a history for a loop to return to.
    ONSET_FRAMES = 3 * FRAMES,
    LONG_SOUND_SECONDS = 4,
};

static const double ONE_CENT = 1.0005777;

// How far FIT_RETUNE may move the rate: lower loses treble, and higher loses the top notes.
static const double LEAST_STRETCH = 0.97;
static const double MOST_STRETCH = 1.06;

// A long sound is music or speech, and can afford a longer filter.
ResampleQuality sample_quality(const Sound *sound, Effort effort) {
    const bool is_long = sound->frames > LONG_SOUND_SECONDS * (size_t)sound->rate;
    return resample_quality(effort, is_long ? RESAMPLE_ADPCM : RESAMPLE_INSTRUMENT);
}

// Whether the loop is entered from the same frames the first time as every later time.
static bool enters_alike(const Sound *sound, size_t history) {
    const SoundLoop loop = sound->loop;
    if (!sound->samples || loop.end - loop.start < history)
        return false;
    const int16_t *start = sound->samples + loop.start * sound->channels;
    const int16_t *end = sound->samples + loop.end * sound->channels;
    for (size_t back = 1; back <= history * sound->channels; back++)
        if (abs((back <= loop.start * sound->channels ? *(start - back) : 0) - *(end - back)) > 1)
            return false;
    return true;
}

// A loop sounds the same wherever in its body it is cut. So it starts on the first block that has
// nothing but the loop in its history and under the filters, and no silence is put in front.
static SampleLayout lay_out_loop(const Sound *sound, const SampleSettings *settings, size_t repeats,
                                 size_t body) {
    const size_t history = HISTORY_FRAMES + (settings->match == MATCH_HEARD ? EMPHASIS_REACH : 0);
    const size_t length = repeats * (sound->loop.end - sound->loop.start);
    const double ratio = (double)body / (double)length;
    size_t start = sound->loop.start + (enters_alike(sound, history) ? 0 : history);
    if (body != length)
        start =
            (size_t)ceil((double)(sound->loop.start +
                                  resampler_reach(ratio, sample_quality(sound, settings->effort))) *
                         ratio) +
            history;
    start = start ? KILN_MAX(KILN_ROUND_UP(start, FRAMES), (size_t)ONSET_FRAMES) : 0;
    return (SampleLayout){.rate = body == length ? sound->rate : sound->rate * ratio,
                          .frames = start + body,
                          .loop = {start, start + body}};
}

static size_t whole_blocks(double blocks) {
    return KILN_MAX((size_t)blocks * FRAMES, (size_t)SHORTEST_LOOP);
}

// `length` is the loop's, in frames at the rate asked for.
static SampleLayout fit_within_a_cent(const Sound *sound, const SampleSettings *settings,
                                      double length) {
    for (size_t repeats = 1;; repeats++) {
        const double exact = length * (double)repeats;
        const size_t body = whole_blocks(round(exact / FRAMES));
        if ((double)body < exact * ONE_CENT && exact < (double)body * ONE_CENT)
            return lay_out_loop(sound, settings, repeats, body);
    }
}

static SampleLayout fit_with_fewest_repeats(const Sound *sound, const SampleSettings *settings,
                                            double length) {
    for (size_t repeats = 1;; repeats++) {
        const double exact = length * (double)repeats;
        const size_t body =
            whole_blocks(fmax(floor(exact / FRAMES), ceil(exact * LEAST_STRETCH / FRAMES)));
        if ((double)body <= exact * MOST_STRETCH)
            return lay_out_loop(sound, settings, repeats, body);
    }
}

SampleLayout sample_layout(const Sound *sound, const SampleSettings *settings) {
    const double rate = settings->rate > 0 ? settings->rate : sound->rate;
    const double ratio = rate / sound->rate;
    SampleLayout layout = {.rate = rate,
                           .frames = (size_t)fmax(round((double)sound->frames * ratio), 1)};
    if (sound->loop.end) {
        const double length = (double)(sound->loop.end - sound->loop.start) * ratio;
        layout = settings->fit == FIT_KEEP_RATE ? fit_within_a_cent(sound, settings, length)
                                                : fit_with_fewest_repeats(sound, settings, length);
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
