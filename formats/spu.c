#include "formats/spu.h"

enum { STEPS_PER_SEMITONE = 16, FINE_PER_STEP = 8, STEPS_PER_OCTAVE = 12 * STEPS_PER_SEMITONE };

uint16_t kiln_spu_pitch(int semitones, int fine) {
    // 2^(n/12) and 2^(n/192), times 32768.
    static const uint16_t by_semitone[12] = {32768, 34716, 36781, 38968, 41285, 43740,
                                             46341, 49097, 52016, 55109, 58386, 61858};
    static const uint16_t by_step[STEPS_PER_SEMITONE] = {32768, 32887, 33005, 33125, 33245, 33365,
                                                         33486, 33607, 33728, 33850, 33973, 34095,
                                                         34219, 34343, 34467, 34591};
    // Counted from the octave in which the register is 1, so that nothing is negative.
    const int above_lowest = (semitones + 12 * 12) * STEPS_PER_SEMITONE * FINE_PER_STEP + fine;
    const uint32_t steps = (uint32_t)KILN_MAX(above_lowest, 0) / FINE_PER_STEP;
    const uint32_t octave = steps / STEPS_PER_OCTAVE;
    if (octave >= 14)
        return KILN_SPU_TOP_PITCH;
    const uint32_t semitone = steps % STEPS_PER_OCTAVE / STEPS_PER_SEMITONE;
    const uint32_t pitch =
        (uint32_t)by_semitone[semitone] * by_step[steps % STEPS_PER_SEMITONE] >> 18;
    return (uint16_t)(pitch << octave >> 12);
}

KilnEnvelope kiln_envelope_start(uint16_t adsr1, uint16_t adsr2) {
    return (KilnEnvelope){
        .phase = KILN_ENVELOPE_ATTACK, .adsr1 = adsr1, .adsr2 = adsr2, .level = 0, .waited = 0};
}

static void enter(KilnEnvelope *envelope, KilnEnvelopePhase phase) {
    envelope->phase = phase;
    envelope->waited = 0;
}

void kiln_envelope_release(KilnEnvelope *envelope) {
    if (envelope->phase != KILN_ENVELOPE_OFF)
        enter(envelope, KILN_ENVELOPE_RELEASE);
}

// A straight stretch: the level moves by `change` every 2^`period_bits` clocks until it reaches or
// passes `until`. A change of 0 lasts for ever.
typedef struct {
    int32_t change, until;
    unsigned period_bits;
} Ramp;

enum { KNEE = 0x6000, SLOWEST_PERIOD_BITS = 15, HOLDING_RATE = 0x7F };

// `rate` is a shift of five bits above a step of two.
static Ramp ramp_at_rate(unsigned rate, bool exponential, bool falls, int32_t level) {
    unsigned shift = rate >> 2;
    if (rate == HOLDING_RATE || level == (falls ? 0 : KILN_SPU_FULL_LEVEL))
        return (Ramp){0};
    if (exponential && !falls && level > KNEE)
        shift += 2;
    const int32_t size = (int32_t)((falls ? 8 : 7) - (rate & 3)) << (shift < 11 ? 11 - shift : 0);
    const unsigned period_bits = shift > 11 ? KILN_MIN(shift - 11, SLOWEST_PERIOD_BITS) : 0;
    if (!falls)
        return (Ramp){.change = size,
                      .until = exponential && level <= KNEE ? KNEE + 1 : KILN_SPU_FULL_LEVEL,
                      .period_bits = period_bits};
    if (!exponential)
        return (Ramp){.change = -size, .until = 0, .period_bits = period_bits};
    // The move is scaled by the level and rounded away from zero, so it keeps one value for a
    // while.
    const int32_t scaled = KILN_DIVIDE_UP(size * level, 0x8000);
    return (Ramp){
        .change = -scaled, .until = (scaled - 1) * 0x8000 / size, .period_bits = period_bits};
}

static int32_t sustain_level(const KilnEnvelope *envelope) {
    return ((envelope->adsr1 & 15) + 1) * 0x800;
}

static Ramp current_ramp(const KilnEnvelope *envelope) {
    const unsigned adsr1 = envelope->adsr1;
    const unsigned adsr2 = envelope->adsr2;
    const int32_t level = envelope->level;
    switch (envelope->phase) {
    case KILN_ENVELOPE_ATTACK:
        return ramp_at_rate(adsr1 >> 8 & 0x7F, adsr1 >> 15, false, level);
    case KILN_ENVELOPE_DECAY: {
        Ramp ramp = ramp_at_rate((adsr1 >> 4 & 15) << 2, true, true, level);
        ramp.until = KILN_MAX(ramp.until, sustain_level(envelope));
        return ramp;
    }
    case KILN_ENVELOPE_SUSTAIN:
        return ramp_at_rate(adsr2 >> 6 & 0x7F, adsr2 >> 15, adsr2 >> 14 & 1, level);
    case KILN_ENVELOPE_RELEASE:
        return ramp_at_rate((adsr2 & 31) == 31 ? HOLDING_RATE : (adsr2 & 31) << 2, adsr2 >> 5 & 1,
                            true, level);
    default:
        return (Ramp){0};
    }
}

static void leave_finished_phases(KilnEnvelope *envelope) {
    if (envelope->phase == KILN_ENVELOPE_ATTACK && envelope->level == KILN_SPU_FULL_LEVEL)
        enter(envelope, KILN_ENVELOPE_DECAY);
    if (envelope->phase == KILN_ENVELOPE_DECAY && envelope->level <= sustain_level(envelope))
        enter(envelope, KILN_ENVELOPE_SUSTAIN);
    if (envelope->phase == KILN_ENVELOPE_RELEASE && !envelope->level)
        enter(envelope, KILN_ENVELOPE_OFF);
}

static int32_t level_after(int32_t level, Ramp ramp, uint32_t clocks) {
    const int32_t moved = level + ramp.change * (int32_t)(clocks >> ramp.period_bits);
    return KILN_CLAMP(moved, 0, KILN_SPU_FULL_LEVEL);
}

void kiln_envelope_run(KilnEnvelope *envelope, uint32_t clocks, int16_t *levels) {
    while (clocks) {
        const Ramp ramp = current_ramp(envelope);
        const int32_t level = envelope->level;
        const uint32_t period_mask = (1U << ramp.period_bits) - 1;
        const uint32_t waited = envelope->waited & period_mask;
        uint32_t span = clocks;
        if (ramp.change) {
            const int32_t moves = (ramp.until - level + (ramp.change < 0 ? 1 : -1)) / ramp.change;
            span = KILN_MIN(span, ((uint32_t)(moves + 1) << ramp.period_bits) - waited);
        }
        for (uint32_t i = 1; levels && i <= span; i++)
            *levels++ = (int16_t)level_after(level, ramp, waited + i);
        envelope->level = level_after(level, ramp, waited + span);
        envelope->waited = (waited + span) & period_mask;
        leave_finished_phases(envelope);
        clocks -= span;
    }
}
