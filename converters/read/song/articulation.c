// From a zone's generators and modulators to seconds, factors and cents.
#include "converters/read/song/soundfont.h"

#include "converters/base/maths.h"
#include "formats/spu.h"

// Fonts are voiced on E-mu's hardware, which lowers the volume by this share of the stated amount.
#define EMU_ATTENUATION_SHARE 0.4

typedef struct {
    const FontZone *zone;
    int key, velocity;
} Trigger;

static Trigger trigger_of(const FontZone *zone, int key, int velocity) {
    const int32_t fixed_key = zone->generators[SF_FIXED_KEY];
    const int32_t fixed_velocity = zone->generators[SF_FIXED_VELOCITY];
    return (Trigger){zone, fixed_key >= 0 ? fixed_key & 0x7F : key,
                     fixed_velocity > 0 ? fixed_velocity & 0x7F : velocity};
}

static double concave(double x) {
    return x < 1 ? fmin(-40 / FONT_ENVELOPE_DB * exact_log10(1 - x), 1) : 1;
}

static double curve(unsigned shape, double x) {
    return shape == 0 ? x : shape == 1 ? concave(x) : shape == 2 ? 1 - concave(1 - x) : x >= 0.5;
}

// A source that moves while a note sounds cannot be baked in, and counts as 0.
static double source_value(Trigger trigger, unsigned source) {
    enum { CONSTANT = 0, VELOCITY = 2, KEY = 3, FALLS = 0x100, BIPOLAR = 0x200 };
    const unsigned input = source & 0xFF;
    if (input != VELOCITY && input != KEY)
        return input == CONSTANT;
    const double rising = (input == KEY ? trigger.key : trigger.velocity) / 127.0;
    const double x = source & FALLS ? 1 - rising : rising;
    const unsigned shape = source >> 10;
    if (!(source & BIPOLAR))
        return curve(shape, x);
    return copysign(shape > 2 ? 1 : curve(shape, fabs(2 * x - 1)), x - 0.5);
}

static double modulation(Trigger trigger, unsigned target) {
    enum { ABSOLUTE = 2 };
    double sum = 0;
    for (size_t i = 0; i < trigger.zone->modulators.count; i++) {
        const Modulator *modulator = &trigger.zone->modulators.items[i];
        if (modulator->target != target || !(modulator->source & 0xFF))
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
    };
}

double font_envelope_height(const FontEnvelope *envelope, double seconds) {
    const double since_delay = fmax(seconds - envelope->delay, 0);
    if (since_delay < envelope->attack)
        return since_delay / envelope->attack;
    const double decaying = fmax(since_delay - envelope->attack - envelope->hold, 0);
    return fmax(1 - decaying / envelope->decay, envelope->sustain);
}

double font_envelope_settling(const FontEnvelope *envelope) {
    const double falling =
        envelope->sustain < 1 ? envelope->hold + envelope->decay * (1 - envelope->sustain) : 0;
    return envelope->delay + envelope->attack + falling;
}

static double settled_glide_cents(Trigger trigger) {
    if (!trigger.zone->generators[SF_ENVELOPE_TO_PITCH])
        return 0;
    const FontEnvelope envelope = envelope_at(trigger, SF_MODULATION_ENVELOPE);
    return trigger.zone->generators[SF_ENVELOPE_TO_PITCH] *
           font_envelope_height(&envelope, GLIDE_SECONDS);
}

double zone_step(const FontZone *zone, int key) {
    const Trigger trigger = trigger_of(zone, key, 100);
    const double cents = (trigger.key - zone->root_key) * value(trigger, SF_SCALE_TUNING, 0, 1200) +
                         value(trigger, SF_COARSE_TUNE, -120, 120) * 100 +
                         value(trigger, SF_FINE_TUNE, -1200, 1200) + zone->correction_cents +
                         settled_glide_cents(trigger);
    return exact_exp2(KILN_CLAMP(cents, -14400, 14400) / 1200) * zone->recording.rate /
           KILN_SPU_CLOCK;
}

double zone_gain(const FontZone *zone, int key, int velocity) {
    const double centibels = EMU_ATTENUATION_SHARE * zone->generators[SF_ATTENUATION] +
                             modulation(trigger_of(zone, key, velocity), SF_ATTENUATION);
    return exact_pow(10, -KILN_CLAMP(centibels, 0, 1440) / 200);
}

Articulation zone_articulate(const FontZone *zone, int key, int velocity) {
    const Trigger trigger = trigger_of(zone, key, velocity);
    return (Articulation){
        .step = zone_step(zone, key),
        .gain = zone_gain(zone, key, velocity),
        .position = value(trigger, SF_PAN, -500, 500) / 500,
        .cutoff_cents = value(trigger, SF_CUTOFF, 1500, 13500),
        .resonance_db = value(trigger, SF_RESONANCE, 0, 960) / 10,
        .sweep_cents = value(trigger, SF_ENVELOPE_TO_CUTOFF, -12000, 12000),
        .glide_cents = KILN_CLAMP(zone->generators[SF_ENVELOPE_TO_PITCH], -4800, 4800),
        .volume = envelope_at(trigger, SF_VOLUME_ENVELOPE),
        .modulation = envelope_at(trigger, SF_MODULATION_ENVELOPE),
    };
}
