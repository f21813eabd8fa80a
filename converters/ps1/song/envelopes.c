// A note should be as loud, over time, as the font's envelope makes the font's sample. What the
// SPU plays is an ADSR on a wave that may have been shortened, so the ADSR is searched for that
// brings the two products nearest.
#include "converters/ps1/song/plan.h"

#include "converters/base/maths.h"

#define SILENT_DB 60.0    // below a note's full level
#define STOP_SECONDS 0.1  // in which a note that is stopped short falls that far
#define FAINT 0.002       // an amplitude, beside the note's peak, below which errors fade out
#define GOOD_ENOUGH 0.004 // a mean error of about half a decibel

enum { POINTS = 12, LONGEST_TAIL_SECONDS = 12 };

// The fields of the two registers that are searched (psx-spx, "SPU Volume and ADSR Generator").
enum { DECAY, SUSTAIN_LEVEL, SUSTAIN_RATE, SUSTAIN_EXPONENTIAL, FIELDS };
enum {
    FASTEST_DECAY = 6,
    SLOWEST_DECAY = 15,
    TOP_SUSTAIN = 15,
    FASTEST_RATE = 32,
    HOLDING_RATE = 88,
    HOLD_FOR_EVER = 0x7F,
    FALLS = 1 << 14,
    EXPONENTIAL_RELEASE = 1 << 5,
    RELEASE_BITS = 0x3F,
    FASTEST_RELEASE = 4,
    SLOWEST_RELEASE = 20
};

// A stretch of a note, at moments that lie closer together near its start.
typedef struct {
    uint32_t clocks[POINTS];               // from the one before
    double wanted[POINTS], stored[POINTS]; // amplitudes: of the note, and of the wave alone
    double seconds[POINTS];                // that each stands for, in an average note
} Course;

double envelope_seconds_to_bake(const FontEnvelope *envelope, double longest_seconds) {
    const double shortest = 0.02, longest = 2.5, lowest_sustain_db = 27, faint_db = 50;
    const double onset = envelope->delay + envelope->attack;
    const double drop_db = (1 - envelope->sustain) * FONT_ENVELOPE_DB;
    const double fall = envelope->decay * fmin(drop_db, faint_db) / FONT_ENVELOPE_DB;
    const double settled = onset + envelope->hold + fall;
    const bool holds = drop_db > 6 && envelope->hold > fmax(shortest, envelope->decay / 8) &&
                       longest_seconds > onset + envelope->hold;
    const bool sustains_low =
        drop_db > lowest_sustain_db && drop_db < faint_db && longest_seconds > 1.5 * settled;
    if ((holds || sustains_low) && fmin(settled, longest_seconds) < longest)
        return fmin(settled, longest_seconds);
    return envelope->delay > shortest ? onset : 0;
}

double region_audible_seconds(const BankLayer *layer, const BankRegion *region, double held) {
    const FontEnvelope *envelope = &region->articulation.volume;
    const double silent = SILENT_DB / FONT_ENVELOPE_DB;
    const double release = layer->kind == LAYER_STOPPED ? STOP_SECONDS : envelope->release * silent;
    const double dies_by =
        envelope->delay + envelope->attack + envelope->hold + envelope->decay * silent;
    return fmin(held + release, envelope->sustain < 1 - silent ? dies_by : INFINITY);
}

// The font's envelope, less what the wave has of it, for a note whose SEQ key is up at `held`.
static double font_gain(const BankPlan *plan, const BankRegion *region, double seconds,
                        double held) {
    const BankLayer *layer = &plan->layers.items[region->layer];
    const FontEnvelope *envelope = &region->articulation.volume;
    const double pressed = layer->kind == LAYER_STOPPED ? layer->pressed_seconds : held;
    const double baked = fmin(plan->waves.items[region->wave].model->envelope_seconds, seconds);
    const double released = fmax(seconds - pressed, 0) / envelope->release * FONT_ENVELOPE_DB;
    const bool stops = layer->kind == LAYER_STOPPED ||
                       (layer->kind == LAYER_HANDS_OVER && region->zone->leaves_loop);
    const double stopped = stops ? fmax(seconds - held, 0) / STOP_SECONDS * SILENT_DB : 0;
    const double reached = fmin(seconds, pressed);
    double gain = font_envelope_gain(envelope, reached, INFINITY);
    if (baked > 0)
        gain = reached <= baked
                   ? 1
                   : fmin(gain / fmax(font_envelope_gain(envelope, baked, INFINITY), 1e-9), 1);
    return gain * exact_exp(-(released + stopped) * LN_10 / 20);
}

// The frame of the recording at which a note is over, having left its loop.
static double last_frame(const BankRegion *region, double released_at) {
    const Recording *recording = &region->zone->recording;
    if (!region->zone->leaves_loop)
        return INFINITY;
    return fmax(released_at + (recording->loop_end - recording->loop_start) / 2.0,
                recording->loop_end) +
           region->zone->tail_frames;
}

static Course plot(const BankPlan *plan, const BankRegion *region, double from, double to,
                   double held) {
    const BankWave *wave = &plan->waves.items[region->wave];
    const double usual = plan->layers.items[region->layer].seconds;
    const double rate = usual_step(plan, region) * KILN_SPU_CLOCK;
    const double peak = fmax(wave->wanted.peak, 1e-9);
    Course course;
    double start = from, clock = from;
    for (int i = 0; i < POINTS; i++) {
        const double end = from + (to - from) * (i + 1) * (i + 2) / (POINTS * (POINTS + 1));
        const double middle = (start + end) / 2;
        const bool over = middle * rate > last_frame(region, held * rate);
        course.clocks[i] = (uint32_t)((middle - clock) * KILN_SPU_CLOCK);
        course.wanted[i] =
            over ? 0
                 : font_gain(plan, region, middle, held) *
                       sqrt(loudness_between(&wave->wanted, start * rate, end * rate) / peak);
        course.stored[i] = sqrt(loudness_between(&wave->stored, start * rate, end * rate) / peak) /
                           KILN_SPU_FULL_LEVEL;
        course.seconds[i] = (end - start) * (middle < held ? fmin(usual / middle, 1) : 1);
        start = end;
        clock = middle;
    }
    return course;
}

typedef struct {
    double error;          // close to the mean square of the natural logarithm of the ratio
    double wanted, played; // energies
} Fit;

static Fit follow(const Course *course, KilnEnvelope envelope, double gain) {
    Fit fit = {0};
    double total = 1e-12;
    for (int i = 0; i < POINTS; i++) {
        kiln_envelope_run(&envelope, course->clocks[i], NULL);
        const double played = gain * envelope.level * course->stored[i];
        const double wanted = course->wanted[i];
        const double weight = course->seconds[i] * sqrt(sqrt(wanted + FAINT));
        // A fall ends abruptly on the SPU, and a note that is gone is missed more than a long one.
        const double missed = 8 * played < wanted ? 3 : 1;
        fit.error += missed * weight * (played - wanted) * (played - wanted) /
                     ((played + FAINT) * (wanted + FAINT));
        fit.wanted += course->seconds[i] * wanted * wanted;
        fit.played += course->seconds[i] * played * played;
        total += weight;
    }
    fit.error /= total;
    return fit;
}

static KilnEnvelope envelope_with(uint16_t adsr1, const int fields[FIELDS]) {
    const int sustain = fields[SUSTAIN_RATE] >= HOLDING_RATE
                            ? HOLD_FOR_EVER << 6
                            : fields[SUSTAIN_EXPONENTIAL] << 15 | FALLS | fields[SUSTAIN_RATE] << 6;
    return kiln_envelope_start(
        (uint16_t)((adsr1 & 0xFF00) | fields[DECAY] << 4 | fields[SUSTAIN_LEVEL]),
        (uint16_t)sustain);
}

// Moves one field at a time, or two that trade against each other, while that helps.
static double descend(const Course *course, uint16_t adsr1, int fields[FIELDS]) {
    static const int moves[][FIELDS] = {{0, 0, 8}, {0, 0, 3},  {0, 0, 1}, {1},          {0, 4},
                                        {0, 1},    {0, 2, -1}, {1, -2},   {0, 0, -4, 1}};
    static const int least[FIELDS] = {FASTEST_DECAY, 0, FASTEST_RATE, 0};
    static const int most[FIELDS] = {SLOWEST_DECAY, TOP_SUSTAIN, HOLDING_RATE, 1};
    double best = follow(course, envelope_with(adsr1, fields), 1).error;
    for (size_t move = 0, failures = 0; failures < 2 * KILN_COUNT(moves) && best > GOOD_ENOUGH;) {
        int tried[FIELDS];
        bool differs = false;
        for (int i = 0; i < FIELDS; i++) {
            const int value = fields[i] + (move % 2 ? -1 : 1) * moves[move / 2][i];
            tried[i] = KILN_CLAMP(value, least[i], most[i]);
            differs |= tried[i] != fields[i];
        }
        const double error = differs ? follow(course, envelope_with(adsr1, tried), 1).error : best;
        if (error < 0.99 * best) {
            best = error;
            failures = 0;
            for (int i = 0; i < FIELDS; i++)
                fields[i] = tried[i];
        } else {
            failures++;
            move = (move + 1) % (2 * KILN_COUNT(moves));
        }
    }
    return best;
}

static KilnEnvelope fit_while_held(const BankPlan *plan, BankRegion *region) {
    static const int starts[][FIELDS] = {{13, TOP_SUSTAIN, 64, 1}, {13, 7, 72, 1}};
    const BankLayer *layer = &plan->layers.items[region->layer];
    const FontEnvelope *font = &region->articulation.volume;
    const bool baked = plan->waves.items[region->wave].model->envelope_seconds > 0;
    const Envelope plain = {.attack = font->delay + font->attack,
                            .hold = font->hold,
                            .decay = font->decay * SILENT_DB / FONT_ENVELOPE_DB,
                            .sustain = exact_pow(10, (font->sustain - 1) * FONT_ENVELOPE_DB / 20)};
    KilnVabTone tone;
    tone_fit_envelope(&tone, baked ? &(Envelope){.sustain = 1} : &plain);
    KilnEnvelope best = kiln_envelope_start(tone.adsr1, tone.adsr2);
    const double longest = layer->longest_seconds;
    const Course course =
        plot(plan, region, 0, fmin(longest, 1.5 * region_audible_seconds(layer, region, longest)),
             INFINITY);
    double least = follow(&course, best, 1).error;
    for (size_t i = 0; i < KILN_COUNT(starts) && least > GOOD_ENOUGH; i++) {
        int fields[FIELDS];
        for (int k = 0; k < FIELDS; k++)
            fields[k] = starts[i][k];
        const double error = descend(&course, tone.adsr1, fields);
        best = error < least ? envelope_with(tone.adsr1, fields) : best;
        least = fmin(least, error);
    }
    const Fit fit = follow(&course, best, 1);
    region->level = fit.played > 0 ? KILN_CLAMP(sqrt(fit.wanted / fit.played), 0.5, 2) : 1;
    return best;
}

static KilnEnvelope released(KilnEnvelope envelope, int release) {
    envelope.adsr2 = (uint16_t)((envelope.adsr2 & ~RELEASE_BITS) | EXPONENTIAL_RELEASE | release);
    kiln_envelope_release(&envelope);
    return envelope;
}

// The SPU's release times are a factor of two apart. Gives the seconds by which the note should be
// lengthened, so that its tail holds as much sound as it should.
static double fit_release(const BankPlan *plan, BankRegion *region, KilnEnvelope envelope) {
    const BankLayer *layer = &plan->layers.items[region->layer];
    const double held = layer->seconds;
    const double wanted = region_audible_seconds(layer, region, held);
    const double tail = KILN_CLAMP(wanted - held, 0.01, LONGEST_TAIL_SECONDS);
    const Course course = plot(plan, region, held, held + tail, held);
    kiln_envelope_run(&envelope, (uint32_t)(held * KILN_SPU_CLOCK), NULL);
    // A longer note may be released while this one is silent, so the font's own time is the
    // default.
    KilnVabTone tone;
    const double font_seconds = layer->kind == LAYER_STOPPED ? STOP_SECONDS
                                                             : region->articulation.volume.release *
                                                                   SILENT_DB / FONT_ENVELOPE_DB;
    tone_fit_envelope(&tone, &(Envelope){.sustain = 1, .release = font_seconds});
    int release = KILN_CLAMP(tone.adsr2 & 31, FASTEST_RELEASE, SLOWEST_RELEASE - 1);
    Fit best = follow(&course, released(envelope, release), region->level);
    for (int tried = release + 1; tried >= FASTEST_RELEASE && best.error > GOOD_ENOUGH; tried--) {
        const Fit fit = follow(&course, released(envelope, tried), region->level);
        if (fit.error < 0.9 * best.error) {
            best = fit;
            release = tried;
        }
    }
    region->adsr.adsr1 = envelope.adsr1;
    region->adsr.adsr2 = released(envelope, release).adsr2;
    region->release_seconds = ldexp(1.0 / 8192, release);
    const double level = region->level * envelope.level * course.stored[0];
    const double delay = level > FAINT ? (best.wanted - best.played) / (level * level) : 0;
    return layer->kind == LAYER_RELEASED ? KILN_CLAMP(delay, -held / 4, tail / 16) : 0;
}

static void time_notes(const BankPlan *plan, Score *score) {
    Note *on_key[KILN_SEQ_CHANNELS][MIDI_KEYS] = {0};
    for (size_t i = 0; i < score->notes.count; i++) {
        Note *note = &score->notes.items[i];
        const BankLayer *layer = &plan->layers.items[note->layer];
        const int64_t length = note->end - note->start;
        const int64_t end = note->end + KILN_MAX(layer->end_delay, -length / 4);
        note->end = (uint32_t)KILN_CLAMP(end, note->start + 1, score->frames);
        note->tail_frames = (uint16_t)ceil(
            plan->regions.items[layer->first_region].release_seconds * score->frame_rate);
        Note **earlier = &on_key[note->channel][note->key];
        if (layer->kind == LAYER_TAIL)
            continue;
        if (*earlier && (*earlier)->end > note->start && (*earlier)->layer == note->layer)
            (*earlier)->end = KILN_MAX(note->start, (*earlier)->start + 1);
        *earlier = note;
    }
}

void plan_envelopes(BankPlan *plan) {
    for (size_t i = 0; i < plan->regions.count; i++) {
        BankRegion *region = &plan->regions.items[i];
        const double delay = fit_release(plan, region, fit_while_held(plan, region));
        if (!region->doubling)
            plan->layers.items[region->layer].end_delay =
                (int)lround(delay * plan->scores[0].frame_rate);
    }
    for (size_t i = 0; i < plan->score_count; i++)
        time_notes(plan, &plan->scores[i]);
}
