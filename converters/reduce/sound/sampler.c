#include "converters/reduce/sound/sampler.h"

#include <math.h>
#include <string.h>

struct Sampler {
    const Sound *sound;
    const SoundReader *reader;
    size_t position;
    bool repeating;
    int16_t *loop_head; // of a sound that is not in memory: as much as will be played again
    size_t head_frames;
    Resampler *resampler; // or NULL
    int16_t *piece;
    float *levels;
};

Sampler *sampler_new(Arena *arena, const Sound *sound, const SoundReader *reader, double ratio,
                     ResampleQuality quality, size_t frames) {
    // Over a loop of four hours, this unit drifts by less than a tenth of a frame.
    const uint64_t from = UINT64_C(1) << 36;
    const uint64_t to = (uint64_t)llround(ratio * (double)from);
    Sampler *sampler = ARENA_NEW(arena, Sampler, 1);
    *sampler = (Sampler){.sound = sound, .reader = reader};
    if (to != from) {
        sampler->resampler = resampler_new(arena, from, to, sound->channels, quality);
        sampler->piece =
            arena_resize(arena, NULL, RESAMPLER_PIECE, sound->channels * sizeof(int16_t));
        sampler->levels =
            arena_resize(arena, NULL, RESAMPLER_PIECE, sound->channels * sizeof(float));
    }
    if (!sound->samples && sound->loop.end) {
        const size_t needed =
            (size_t)((double)frames / ratio) + resampler_reach(ratio, quality) + 2;
        sampler->head_frames = KILN_MIN(sound->loop.end - sound->loop.start,
                                        needed - KILN_MIN(needed, sound->loop.end));
        sampler->loop_head =
            arena_resize(arena, NULL, sampler->head_frames, sound->channels * sizeof(int16_t));
    }
    return sampler;
}

void sampler_release(Arena *arena, Sampler *sampler) {
    resampler_release(arena, sampler->resampler);
    arena_release(arena, sampler->piece);
    arena_release(arena, sampler->levels);
    arena_release(arena, sampler->loop_head);
    arena_release(arena, sampler);
}

// The frames do not run past the end of the loop or the sound.
static bool fetch(const Sampler *sampler, int16_t *samples, size_t frames) {
    const Sound *sound = sampler->sound;
    const size_t channels = sound->channels;
    const size_t frame_bytes = channels * sizeof *samples;
    if (sound->samples) {
        memcpy(samples, sound->samples + sampler->position * channels, frames * frame_bytes);
        return true;
    }
    // A resampler reads ahead, beyond the loop's head, but makes no use of that.
    if (sampler->repeating)
        memset(samples, 0, frames * frame_bytes);
    else if (!sampler->reader->read(sampler->reader->context, samples, frames))
        return false;
    const size_t first = KILN_MAX(sampler->position, sound->loop.start);
    const size_t end =
        KILN_MIN(sampler->position + frames, sound->loop.start + sampler->head_frames);
    if (first < end) {
        int16_t *given = samples + (first - sampler->position) * channels;
        int16_t *kept = sampler->loop_head + (first - sound->loop.start) * channels;
        memcpy(sampler->repeating ? given : kept, sampler->repeating ? kept : given,
               (end - first) * frame_bytes);
    }
    return true;
}

static bool play_unchanged(Sampler *sampler, int16_t *samples, size_t frames) {
    const Sound *sound = sampler->sound;
    const size_t end = sound->loop.end ? sound->loop.end : sound->frames;
    while (frames && sampler->position < end) {
        const size_t count = KILN_MIN(frames, end - sampler->position);
        if (!fetch(sampler, samples, count))
            return false;
        samples += count * sound->channels;
        frames -= count;
        sampler->position += count;
        if (sampler->position == sound->loop.end) {
            sampler->position = sound->loop.start;
            sampler->repeating = true;
        }
    }
    memset(samples, 0, frames * sound->channels * sizeof *samples);
    return true;
}

static const float *feed(void *context, size_t frames) {
    Sampler *sampler = context;
    if (!play_unchanged(sampler, sampler->piece, frames))
        return NULL;
    for (size_t i = 0; i < frames * sampler->sound->channels; i++)
        sampler->levels[i] = sampler->piece[i];
    return sampler->levels;
}

bool sampler_play(Sampler *sampler, int16_t *samples, size_t frames) {
    if (!sampler->resampler)
        return play_unchanged(sampler, samples, frames);
    const size_t channels = sampler->sound->channels;
    for (size_t done = 0; done < frames; done += RESAMPLER_PIECE) {
        const size_t count = KILN_MIN(frames - done, RESAMPLER_PIECE);
        const float *levels = resampler_pull(sampler->resampler, count, feed, sampler);
        if (!levels)
            return false;
        resampler_quantise(levels, 1, samples + done * channels, count * channels);
    }
    return true;
}
