// Cuts a long wave short. The new loop cannot decay, so the wave's decay is taken out of it from
// the start, and the envelope puts it back.
#include "converters/ps1/song/plan.h"

#include "converters/base/maths.h"

#define DEAD 3e-5 // a power, beside the peak's, at which a sound is over

// The correlation of the last frames with those that lie `distance` before them.
static float likeness(const int16_t *end, size_t distance) {
    enum { COMPARED_FRAMES = 512 };
    int64_t both = 0, late = 1, early = 1;
    for (const int16_t *at = end - COMPARED_FRAMES; at < end; at++) {
        both += at[0] * *(at - distance);
        late += at[0] * at[0];
        early += *(at - distance) * *(at - distance);
    }
    return (float)((double)both / sqrt((double)late * (double)early));
}

// About half of the frames, and a whole number of the sound's periods, or the fade would cancel.
static size_t best_loop_length(const int16_t *samples, size_t frames) {
    enum { LONGEST_PERIOD = 1024 };
    size_t best = frames / 2;
    float most = -1;
    for (size_t length = frames / 2; length > frames / 2 - LONGEST_PERIOD; length--) {
        const float found = likeness(samples + frames, length);
        best = found > most ? length : best;
        most = fmaxf(most, found);
    }
    return best;
}

size_t wave_least_frames(const BankWave *wave) {
    size_t swell = 0;
    while (swell < wave->sound.frames &&
           loudness_between(&wave->wanted, (double)swell, (double)swell + LOUDNESS_HOP) <
               wave->wanted.peak / 4)
        swell += LOUDNESS_HOP;
    return 2 * KILN_MAX(wave->opening_frames, swell);
}

static bool dies_by(const Loudness *loudness, size_t frame) {
    for (; frame < loudness->frames; frame += LOUDNESS_HOP)
        if (loudness_between(loudness, (double)frame, (double)frame + LOUDNESS_HOP) >
            DEAD * loudness->peak)
            return false;
    return loudness->after <= DEAD * loudness->peak;
}

// The amplitude of the `span` frames before `end`, as a natural logarithm.
static double log_level(const Loudness *loudness, double end, double span) {
    return exact_log(loudness_between(loudness, end - span, end) + DEAD * loudness->peak + 1e-9) /
           2;
}

// The logarithm's fall in a frame, over the next 25 dB. Taking it out must not raise the peak.
static double decay_rate(const Loudness *loudness, double frames) {
    const double span = frames / 4, most_fall = 2.9;
    const double level = log_level(loudness, frames, span);
    double later = frames + span;
    while (later + span < (double)loudness->frames &&
           log_level(loudness, later, span) > level - most_fall)
        later += span;
    const double rate = (level - log_level(loudness, later, span)) / (later - frames);
    return fmax(fmin(rate, (exact_log(loudness->peak + 1e-9) / 2 - level) / frames), 0);
}

// Makes both ends of the loop as loud as each other.
static void level_out(const Loudness *loudness, SoundLoop loop, float *levels) {
    const double most_correction = 1.4;
    const double end = (double)loop.end, length = (double)(loop.end - loop.start);
    const double rate = decay_rate(loudness, end);
    const double fall =
        log_level(loudness, (double)loop.start, end / 4) - log_level(loudness, end, end / 4);
    const double correction = KILN_CLAMP(fall - rate * length, -most_correction, most_correction);
    const double steps[2] = {exact_exp(rate), exact_exp(rate + correction / length)};
    double gain = 1;
    for (size_t i = 0; i < loop.end; i++) {
        levels[i] *= (float)gain;
        gain *= steps[i >= loop.start];
    }
}

void wave_shorten(Arena *arena, BankWave *wave, size_t frames) {
    const int16_t *from = wave->sound.samples;
    const bool loops = !dies_by(&wave->wanted, frames);
    const size_t loop_length = loops ? best_loop_length(from, frames) : 0;
    const float alike = fmaxf(likeness(from + frames, loop_length), 0);
    const size_t fade = frames / 4;
    float *to = arena_resize(arena, NULL, frames, sizeof *to);
    for (size_t i = 0; i < frames; i++)
        to[i] = from[i];
    wave->sound.frames = frames;
    wave->sound.loop = loops ? (SoundLoop){frames - loop_length, frames} : (SoundLoop){0};
    if (loops)
        level_out(&wave->wanted, wave->sound.loop, to);
    for (size_t i = frames - fade; i < frames; i++) {
        const float share = (float)(frames - 1 - i) / (float)fade;
        const float power = 1 - 2 * share * (1 - share) * (1 - alike);
        to[i] = loops ? (to[i] * share + to[i - loop_length] * (1 - share)) / sqrtf(power)
                      : to[i] * share;
    }
    wave_store(arena, wave, to, 0);
    wave->stored = loudness_of(arena, &wave->sound, 1 / wave->scale);
}
