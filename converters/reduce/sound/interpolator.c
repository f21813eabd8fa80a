#include "converters/reduce/sound/interpolator.h"

#include "converters/base/maths.h"
#include "formats/vag.h"

// The chip's "Gaussian" table is a four-term cosine window (psx-spx, "4-Point Gaussian
// Interpolation"). These terms give each entry to within 6 parts in 32768.
static int16_t interpolation_weight(int entry) {
    const double angle = PI * (511.5 - entry) / 512;
    return (int16_t)lround(8160.004 + 11216.625 * exact_cos(angle) +
                           3319.433 * exact_cos(2 * angle) + 269.387 * exact_cos(3 * angle));
}

Interpolator interpolator_new(void) {
    Interpolator interpolator;
    for (int phase = 0; phase < INTERPOLATOR_PHASES; phase++) {
        const int entries[INTERPOLATOR_TAPS] = {0xFF - phase, 0x1FF - phase, 0x100 + phase, phase};
        for (int tap = 0; tap < INTERPOLATOR_TAPS; tap++)
            interpolator.weights[phase][tap] = interpolation_weight(entries[tap]);
    }
    return interpolator;
}

static size_t clocks_by(size_t frame, uint32_t pitch) {
    return (size_t)KILN_DIVIDE_UP((uint64_t)frame << INTERPOLATOR_POSITION_BITS, pitch);
}

static int16_t sample_at(const Sound *sound, size_t frame, size_t channel) {
    const SoundLoop loop = sound->loop;
    if (loop.end && frame >= loop.end && frame != SIZE_MAX)
        frame = loop.start + (frame - loop.end) % (loop.end - loop.start);
    if (frame >= sound->frames)
        return 0;
    return sound->samples[frame * sound->channels + channel];
}

Sound interpolator_play(Arena *arena, const Sound *sound, unsigned clock) {
    const Interpolator interpolator = interpolator_new();
    const uint32_t pitch = KILN_MAX(kiln_vag_pitch(sound->rate, clock), 1U);
    Sound played = {
        .frames = clocks_by(sound->frames, pitch),
        .channels = sound->channels,
        .rate = clock,
        .loop = {clocks_by(sound->loop.start, pitch), clocks_by(sound->loop.end, pitch)}};
    int16_t *samples = arena_resize(arena, NULL, played.frames, played.channels * sizeof *samples);
    played.samples = samples;
    for (size_t frame = 0; frame < played.frames; frame++) {
        const uint64_t position = (uint64_t)frame * pitch;
        for (size_t channel = 0; channel < played.channels; channel++) {
            int16_t from[INTERPOLATOR_TAPS];
            for (size_t tap = 0; tap < INTERPOLATOR_TAPS; tap++)
                from[tap] = sample_at(
                    sound, (size_t)(position >> INTERPOLATOR_POSITION_BITS) + tap - 1, channel);
            *samples++ = interpolator_level(&interpolator, from, (uint32_t)position);
        }
    }
    return played;
}
