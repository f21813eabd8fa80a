// From a zone's generators and modulators to seconds, factors and cents.
#include "converters/read/song/soundfont.h"

#include "converters/base/maths.h"
#include "formats/spu.h"

// Fonts are voiced on E-mu's hardware, which lowers the volume by this share of the stated amount.
#define EMU_ATTENUATION_SHARE 0.4

// A modulator's source (SoundFont 2.04, section 8.2).
enum {
    CONSTANT = 0,
    VELOCITY = 2,
    KEY = 3,
    PRESSURE = 13,
    IS_CONTROLLER = 0x80,
    FALLS = 0x100,
    BIPOLAR = 0x200
};
enum { LINEAR, CONCAVE, CONVEX };

typedef struct {
    const FontZone *zone;
    int key, velocity;
    const uint8_t *controllers;
} Trigger;

static Trigger trigger_of(const FontZone *zone, NoteInputs inputs) {
    const int32_t fixed_key = zone->generators[SF_FIXED_KEY];
    const int32_t fixed_velocity = zone->generators[SF_FIXED_VELOCITY];
    return (Trigger){.zone = zone,
                     .controllers = inputs.controllers,
                     .key = fixed_key >= 0 ? fixed_key & 0x7F : inputs.key,
                     .velocity = fixed_velocity > 0 ? fixed_velocity & 0x7F : inputs.velocity};
}

static double concave(double x) {
    return x < 1 ? fmin(-40 / FONT_ENVELOPE_DB * exact_log10(1 - x), 1) : 1;
}

static double curve(unsigned shape, double x) {
    switch (shape) {
    case LINEAR:
        return x;
    case CONCAVE:
        return concave(x);
    case CONVEX:
        return 1 - concave(1 - x);
    default:
        return x >= 0.5;
    }
}

// Gives -1 for one that Kiln does not follow. A controller counts as it is when the note starts.
static int source_input(Trigger trigger, unsigned input) {
    if (input & IS_CONTROLLER)
        return trigger.controllers[input & 0x7F];
    if (input == VELOCITY || input == KEY)
        return input == KEY ? trigger.key : trigger.velocity;
    return input == PRESSURE ? trigger.controllers[MIDI_PRESSURE] : -1;
}

static double source_value(Trigger trigger, unsigned source) {
    const int input = source_input(trigger, source & 0xFF);
    if (input < 0)
        return (source & 0xFF) == CONSTANT;
    // A controller's middle is 64.
    const double rising = input / (source & BIPOLAR ? 128.0 : 127.0);
    const double x = source & FALLS ? 1 - rising : rising;
    const unsigned shape = source >> 10;
    if (!(source & BIPOLAR))
        return curve(shape, x);
    return copysign(shape > CONVEX ? 1 : curve(shape, fabs(2 * x - 1)), x - 0.5);
}

// The channel's volume and pan are played as they change, and not through the font.
static bool is_played_live(const Modulator *modulator) {
    const unsigned controller = (modulator->source & 0xFF) ^ IS_CONTROLLER;
    if (modulator->target == SF_ATTENUATION)
        return controller == KILN_CC_VOLUME || controller == KILN_CC_EXPRESSION;
    return modulator->target == SF_PAN && controller == KILN_CC_PAN;
}

static double modulation(Trigger trigger, unsigned target) {
    enum { ABSOLUTE = 2 };
    double sum = 0;
    for (size_t i = 0; i < trigger.zone->modulators.count; i++) {
        const Modulator *modulator = &trigger.zone->modulators.items[i];
        if (modulator->target != target || !(modulator->source & 0xFF) || is_played_live(modulator))
            continue;
        const double amount = modulator->amount * source_value(trigger, modulator->source) *
                              source_value(trigger, modulator->amount_source);
        sum += modulator->transform == ABSOLUTE ? fabs(amount) : amount;
    }
    return sum;
}

static double value(Trigger trigger, unsigned generator, double low, double high) {
    return fmin(fmax(trigger.zone->generators[generator] + modulation(trigger, generator), low),
                high);
}

static double stage_seconds(Trigger trigger, unsigned generator, double extra_cents) {
    const double cents = value(trigger, generator, INT16_MIN, INT16_MAX) + extra_cents;
    return exact_exp2(KILN_CLAMP(cents, -12000, 8000) / 1200);
}

static FontEnvelope envelope_at(Trigger trigger, unsigned first) {
    const int below_middle = 60 - trigger.key;
    const double hold_cents = below_middle * value(trigger, first + SF_KEY_TO_HOLD, -1200, 1200);
    const double decay_cents = below_middle * value(trigger, first + SF_KEY_TO_DECAY, -1200, 1200);
    return (FontEnvelope){
        .delay = stage_seconds(trigger, first + SF_DELAY, 0),
        .attack = stage_seconds(trigger, first + SF_ATTACK, 0),
        .hold = stage_seconds(trigger, first + SF_HOLD, hold_cents),
        .decay = stage_seconds(trigger, first + SF_DECAY, decay_cents),
        .release = stage_seconds(trigger, first + SF_RELEASE, 0),
        .sustain = 1 - value(trigger, first + SF_SUSTAIN, 0, 1000) / 1000,
        .convex = first == SF_MODULATION_ENVELOPE,
    };
}

double font_envelope_height(const FontEnvelope *envelope, double seconds) {
    const double since_delay = fmax(seconds - envelope->delay, 0);
    if (since_delay < envelope->attack)
        return curve(envelope->convex ? CONVEX : LINEAR, since_delay / envelope->attack);
    const double decaying = fmax(since_delay - envelope->attack - envelope->hold, 0);
    return fmax(1 - decaying / envelope->decay, envelope->sustain);
}

double font_envelope_settling(const FontEnvelope *envelope) {
    const double falling =
        envelope->sustain < 1 ? envelope->hold + envelope->decay * (1 - envelope->sustain) : 0;
    return envelope->delay + envelope->attack + falling;
}

double font_envelope_gain(const FontEnvelope *envelope, double seconds, double held) {
    const double pressed = fmin(seconds, held);
    const double height = font_envelope_height(envelope, pressed);
    const bool rising = pressed < envelope->delay + envelope->attack;
    const double fall = (rising ? 0 : 1 - height) + (seconds - pressed) / envelope->release;
    return (rising ? height : 1) * exact_exp(-fall * FONT_ENVELOPE_DB * LN_10 / 20);
}

double zone_step(const FontZone *zone, int key) {
    const int32_t *generators = zone->generators;
    const int played = trigger_of(zone, (NoteInputs){.key = key}).key;
    const int cents = (played - zone->root_key) * KILN_CLAMP(generators[SF_SCALE_TUNING], 0, 1200) +
                      generators[SF_COARSE_TUNE] * 100 + generators[SF_FINE_TUNE] +
                      zone->correction_cents;
    return exact_exp2(KILN_CLAMP(cents, -14400, 14400) / 1200.0) * zone->recording.rate /
           KILN_SPU_CLOCK;
}

Articulation zone_articulate(const FontZone *zone, NoteInputs inputs) {
    const Trigger trigger = trigger_of(zone, inputs);
    const double centibels = EMU_ATTENUATION_SHARE * zone->generators[SF_ATTENUATION] +
                             modulation(trigger, SF_ATTENUATION);
    const double detune =
        modulation(trigger, SF_FINE_TUNE) + 100 * modulation(trigger, SF_COARSE_TUNE);
    return (Articulation){
        .detune_cents = KILN_CLAMP(detune, -4800, 4800),
        .start_frames =
            modulation(trigger, SF_START) + 32768 * modulation(trigger, SF_START_COARSE),
        .gain = exact_exp(-KILN_CLAMP(centibels, 0, 1440) * LN_10 / 200),
        .position = value(trigger, SF_PAN, -1000, 1000) / 500,
        .cutoff_cents = value(trigger, SF_CUTOFF, -12000, 24000),
        .resonance_db = value(trigger, SF_RESONANCE, 0, 960) / 10,
        .sweep_cents = value(trigger, SF_ENVELOPE_TO_CUTOFF, -12000, 12000),
        .glide_cents = value(trigger, SF_ENVELOPE_TO_PITCH, -4800, 4800),
        .volume = envelope_at(trigger, SF_VOLUME_ENVELOPE),
        .modulation = envelope_at(trigger, SF_MODULATION_ENVELOPE),
    };
}
