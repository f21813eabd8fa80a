#include "converters/ps1/sound/tone.h"

#include "converters/base/maths.h"
#include "formats/vag.h"

enum { SHIFT_STEPS = 16, SHIFT_UNIT = 8 }; // in a semitone, and of the `shift` field

bool tone_tune(KilnVabTone *tone, double rate, double root_key, double cents) {
    const double exact = root_key + 12 * exact_log2(KILN_VAG_PS1_CLOCK / rate) - cents / 100;
    const double steps = round(exact * SHIFT_STEPS);
    const double centre = ceil(steps / SHIFT_STEPS);
    tone->centre = (uint8_t)KILN_CLAMP(centre, 0, KILN_VAB_FULL);
    tone->shift = (uint8_t)((centre * SHIFT_STEPS - steps) * SHIFT_UNIT);
    return centre >= 0 && centre <= KILN_VAB_FULL;
}

double tone_rate(const KilnVabTone *tone, int key) {
    const int steps = (key - tone->centre) * SHIFT_STEPS + tone->shift / SHIFT_UNIT;
    return KILN_VAG_PS1_CLOCK * exact_exp2(steps / (12.0 * SHIFT_STEPS));
}

// A rate is a phase's shift times 4 plus its step. Decay and release have only step 0.
enum {
    STEPS = 4,
    SLOWEST_DECAY = 15 * STEPS,
    SLOWEST_MOVING = 26 * STEPS, // a period of 32768 clocks, which takes over an hour to sweep
    HOLD_FOR_EVER = 31 * STEPS + 3,
    TOP_SUSTAIN = 15,
    EXPONENTIAL_RELEASE = 1 << 5,
    EXPONENTIAL_FALL = 3 << 14,
};

// Falls are matched where they reach this amplitude: what follows is heard much less.
static const double MATCHED_LEVEL = 0.125;

// How long the SPU takes from silence to full, with a linear attack.
static double rise_seconds(int rate) {
    return ldexp(16.0 / KILN_VAG_PS1_CLOCK, rate / STEPS) / (7 - rate % STEPS);
}

// How long it takes to fall exponentially from full to `level`. Each move is rounded up, which
// makes slow falls nearly straight at their end.
static double fall_seconds(int rate, double level) {
    const int shift = rate / STEPS;
    const int step = 8 - rate % STEPS;
    const double rounding = 0.5 / (step << KILN_MAX(0, 11 - shift));
    return ldexp(16.0 / KILN_VAG_PS1_CLOCK, shift) / step *
           exact_log((1 + rounding) / (level + rounding));
}

static double phase_seconds(int rate, double level) {
    return level < 1 ? fall_seconds(rate, level) : rise_seconds(rate);
}

// The multiple of `unit` up to `slowest` that reaches `level` in the time nearest to `seconds`.
static unsigned nearest_rate(double seconds, double level, int unit, int slowest) {
    int low = 0;
    int high = slowest / unit;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        *(phase_seconds(middle * unit, level) < seconds ? &low : &high) = middle;
    }
    const double between = phase_seconds(low * unit, level) * phase_seconds(high * unit, level);
    return (unsigned)((seconds * seconds < between ? low : high) * unit);
}

static double seconds_to_reach(double level, double seconds_for_60_db) {
    return seconds_for_60_db * -exact_log10(level) / 3;
}

void tone_fit_envelope(KilnVabTone *tone, const Envelope *envelope) {
    const int level = (int)lround(KILN_CLAMP(envelope->sustain, 0, 1) * 16) - 1;
    const double matched = fmax((level + 1) / 16.0, MATCHED_LEVEL);
    const double fall = envelope->hold + seconds_to_reach(matched, envelope->decay);
    unsigned decay = SLOWEST_DECAY;
    unsigned sustain_level = TOP_SUSTAIN;
    unsigned sustain = HOLD_FOR_EVER << 6;
    if (level < TOP_SUSTAIN) {
        // The decay phase can neither end below -24 dB nor be very slow. A falling sustain can,
        // but it never levels off.
        const bool too_slow = fall > 2 * fall_seconds(SLOWEST_DECAY, matched);
        if (level < 0 || (too_slow && fall > 3)) {
            sustain = EXPONENTIAL_FALL | nearest_rate(fall, matched, 1, SLOWEST_MOVING) << 6;
        } else if (!too_slow || level < TOP_SUSTAIN - 2) {
            decay = nearest_rate(fall, matched, STEPS, SLOWEST_DECAY);
            sustain_level = (unsigned)level;
        }
    }
    const unsigned attack = nearest_rate(envelope->attack, 1, 1, SLOWEST_MOVING);
    const unsigned release = nearest_rate(seconds_to_reach(MATCHED_LEVEL, envelope->release),
                                          MATCHED_LEVEL, STEPS, SLOWEST_MOVING);
    tone->adsr1 = (uint16_t)(attack << 8 | decay / STEPS << 4 | sustain_level);
    tone->adsr2 = (uint16_t)(sustain | EXPONENTIAL_RELEASE | release / STEPS);
}
