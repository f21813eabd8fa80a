#include "converters/ps1/actor/track.h"

#include <string.h>

// A sample that may become a key: that at a tick, or the one just before it if there is a jump.
typedef struct {
    uint32_t tick;
    ExactValue exact;
    ExactValue stored; // as a key would hold it
} Candidate;

typedef struct {
    bool rotation;
    Candidate *candidates;
    size_t count;
    ExactValue low, high;
    float limit; // of a squared error
} Fitting;

typedef struct {
    KilnTrack head;
    unsigned step, bits; // of one key
    uint32_t *keys;      // candidates' numbers
    size_t key_count;
} Encoding;

static float dot(const ExactValue *a, const ExactValue *b) {
    return a->parts[0] * b->parts[0] + a->parts[1] * b->parts[1] + a->parts[2] * b->parts[2] +
           a->parts[3] * b->parts[3];
}

static ExactValue between(const ExactValue *a, const ExactValue *b, float share) {
    ExactValue value;
    for (int i = 0; i < 4; i++)
        value.parts[i] = a->parts[i] + (b->parts[i] - a->parts[i]) * share;
    return value;
}

// Only a quaternion's direction counts.
static float squared_error(bool rotation, const ExactValue *exact, const ExactValue *played) {
    const float scale = rotation ? dot(exact, played) / fmaxf(dot(played, played), 1) : 1;
    ExactValue gap;
    for (int i = 0; i < 4; i++)
        gap.parts[i] = exact->parts[i] - played->parts[i] * scale;
    return dot(&gap, &gap);
}

static const ExactValue *curve_value(const Curve *curve, size_t sample) {
    return &joint_samples(curve->samples, curve->joint)[sample].values[curve->target];
}

double curve_least_error(const Curve *curve) {
    const ClipSamples *samples = curve->samples;
    float worst = 0;
    for (size_t start = 0; start + 1 < samples->count; start += samples->per_tick) {
        const ExactValue *from = curve_value(curve, start),
                         *to = curve_value(curve, start + TICK_QUARTERS);
        for (size_t i = 1; i < TICK_QUARTERS; i++) {
            const ExactValue played = between(from, to, (float)i / TICK_QUARTERS);
            worst = fmaxf(worst, squared_error(curve->target == KILN_ROTATION,
                                               curve_value(curve, start + i), &played));
        }
    }
    return sqrtf(worst);
}

KilnJointValue value_rounded(ExactValue value) {
    KilnJointValue rounded;
    for (int i = 0; i < 4; i++)
        rounded.parts[i] = (int16_t)fminf(fmaxf(roundf(value.parts[i]), -INT16_MAX), INT16_MAX);
    return rounded;
}

static void add_candidate(Fitting *fitting, uint32_t tick, const ExactValue *value) {
    for (int i = 0; i < 4; i++) {
        const float part = value->parts[i];
        fitting->low.parts[i] = fitting->count ? KILN_MIN(fitting->low.parts[i], part) : part;
        fitting->high.parts[i] = fitting->count ? KILN_MAX(fitting->high.parts[i], part) : part;
    }
    fitting->candidates[fitting->count++] = (Candidate){.tick = tick, .exact = *value};
}

static Fitting start_fitting(Arena *arena, const Curve *curve, double tolerance) {
    const ClipSamples *samples = curve->samples;
    Fitting fitting = {.rotation = curve->target == KILN_ROTATION,
                       .candidates =
                           arena_resize(arena, NULL, samples->ticks + 1, 2 * sizeof(Candidate)),
                       .limit = (float)(tolerance * tolerance)};
    for (uint32_t tick = 0; tick <= samples->ticks; tick++) {
        const size_t sample = (size_t)tick * samples->per_tick;
        const ExactValue *value = curve_value(curve, sample);
        if (tick && samples->per_tick > TICK_QUARTERS &&
            squared_error(fitting.rotation, value, curve_value(curve, sample - 1)) >
                fitting.limit / 16)
            add_candidate(&fitting, tick, curve_value(curve, sample - 1));
        add_candidate(&fitting, tick, value);
    }
    return fitting;
}

static bool stays_at(const Fitting *fitting, KilnJointValue value) {
    const ExactValue played = {{value.parts[0], value.parts[1], value.parts[2], value.parts[3]}};
    for (size_t i = 0; i < fitting->count; i++)
        if (squared_error(fitting->rotation, &fitting->candidates[i].exact, &played) >
            fitting->limit)
            return false;
    return true;
}

// Whether keys at these two candidates would do for those between.
static bool spans(const Fitting *fitting, size_t first, size_t last) {
    const Candidate *from = &fitting->candidates[first], *to = &fitting->candidates[last];
    // The line must not pass near zero, and a jump's two sides are never one key.
    if (to[-1].tick == to->tick || from[1].tick == from->tick ||
        (fitting->rotation && dot(&from->stored, &to->stored) <= 0))
        return false;
    const float rate = 1 / (float)(to->tick - from->tick);
    for (const Candidate *at = from + 1; at < to; at++) {
        const ExactValue played =
            between(&from->stored, &to->stored, (float)(at->tick - from->tick) * rate);
        if (squared_error(fitting->rotation, &at->exact, &played) > fitting->limit)
            return false;
    }
    return true;
}

// Rounding makes some spans fail where a longer one would not, so it looks a little past a failure.
// Long spans are found by ever longer strides, or the work would grow with their square.
static size_t next_key(const Fitting *fitting, size_t key) {
    enum { MOST_FAILURES = 3, LENGTH_PER_STRIDE = 16 };
    size_t best = key + 1;
    for (size_t last = key + 2, failures = 0; last < fitting->count && failures < MOST_FAILURES;) {
        failures++;
        if (spans(fitting, key, last)) {
            best = last;
            failures = 0;
        }
        const size_t further = last + 1 + (last - key) / LENGTH_PER_STRIDE;
        last = last + 1 < fitting->count ? KILN_MIN(further, fitting->count - 1) : further;
    }
    return best;
}

static uint32_t field_of(const Encoding *encoding, int part, float value) {
    const float most = (float)((1 << (encoding->head.widths >> 4 * part & 15)) - 1);
    const float steps =
        (value - (float)encoding->head.base.parts[part]) / (float)(1 << encoding->step);
    return (uint32_t)KILN_CLAMP(steps + 0.5F, 0, most);
}

static Encoding encode(Arena *arena, const Fitting *fitting, unsigned step) {
    enum { WIDEST = 15 };
    Encoding encoding = {.step = step,
                         .keys = arena_resize(arena, NULL, fitting->count, sizeof(uint32_t))};
    const float size = (float)(1 << step);
    for (int i = 0; i < 4; i++) {
        // The ends of the range may lie a little outside the first and last steps.
        const float range = fitting->high.parts[i] - fitting->low.parts[i];
        const float steps = fmaxf(ceilf(range / size - 0.8F), 0);
        unsigned width = 0;
        while (width < WIDEST && (float)((1 << width) - 1) < steps)
            width++;
        encoding.head.base.parts[i] =
            (int16_t)fmaxf(roundf(fitting->low.parts[i] + (range - steps * size) / 2), INT16_MIN);
        encoding.head.widths |= (uint16_t)(width << 4 * i);
        encoding.bits += width;
    }
    for (Candidate *at = fitting->candidates; at < fitting->candidates + fitting->count; at++)
        for (int i = 0; i < 4; i++)
            at->stored.parts[i] = (float)encoding.head.base.parts[i] +
                                  (float)field_of(&encoding, i, at->exact.parts[i]) * size;
    for (size_t key = 0; key < fitting->count; key = next_key(fitting, key))
        encoding.keys[encoding.key_count++] = (uint32_t)key;
    return encoding;
}

static size_t encoded_size(const Encoding *encoding, size_t tick_bytes) {
    const size_t count = encoding->key_count > 1 ? encoding->key_count : 0;
    return KILN_ROUND_UP(
        sizeof(KilnTrack) + count * tick_bytes + KILN_DIVIDE_UP(count * encoding->bits, 8), 4);
}

static void write_keys(const Fitting *fitting, const Encoding *encoding, size_t tick_bytes,
                       uint8_t *at) {
    uint8_t *bits = at + encoding->key_count * tick_bytes;
    size_t position = 0;
    for (size_t key = 0; key < encoding->key_count; key++) {
        const Candidate *candidate = &fitting->candidates[encoding->keys[key]];
        for (size_t i = 0; i < tick_bytes; i++)
            *at++ = (uint8_t)(candidate->tick >> 8 * i);
        for (int i = 0; i < 4; i++) {
            uint32_t field = field_of(encoding, i, candidate->exact.parts[i]) << position % 8;
            for (uint8_t *byte = bits + position / 8; field; field >>= 8)
                *byte++ |= (uint8_t)field;
            position += encoding->head.widths >> 4 * i & 15;
        }
    }
}

// Coarser steps make narrower keys, but leave less of the tolerance for dropping keys.
static Encoding smallest_encoding(Arena *arena, const Fitting *fitting, size_t tick_bytes) {
    enum { COARSEST = 10 };
    unsigned finest = 0;
    for (int i = 0; i < 4; i++)
        finest |= fitting->high.parts[i] - fitting->low.parts[i] > INT16_MAX;
    unsigned step = finest;
    while (step < COARSEST && (float)(4 << 2 * step) <= 1.3F * fitting->limit)
        step++;
    const Encoding coarse = encode(arena, fitting, step);
    if (step == finest)
        return coarse;
    const Encoding fine = encode(arena, fitting, step - 1);
    const bool coarse_wins = encoded_size(&coarse, tick_bytes) < encoded_size(&fine, tick_bytes);
    arena_release(arena, coarse_wins ? fine.keys : coarse.keys);
    return coarse_wins ? coarse : fine;
}

static bool write_track(Arena *arena, const Curve *curve, const Fitting *fitting,
                        KilnWriter *writer) {
    const size_t tick_bytes = curve->samples->ticks > UINT8_MAX ? 2 : 1;
    const KilnJointValue middle = value_rounded(between(&fitting->low, &fitting->high, 0.5F));
    Encoding encoding = {.head = {.base = middle}, .key_count = 1};
    if (!stays_at(fitting, middle))
        encoding = smallest_encoding(arena, fitting, tick_bytes);
    const size_t size = encoded_size(&encoding, tick_bytes);
    if (size / 4 > UINT16_MAX || encoding.key_count > UINT16_MAX)
        return false;
    encoding.head.joint = curve->joint;
    encoding.head.target_and_step = (uint8_t)((unsigned)curve->target << 4 | encoding.step);
    encoding.head.words = (uint16_t)(size / 4);
    encoding.head.key_count = (uint16_t)encoding.key_count;
    uint8_t *track = memset(kiln_write_space(writer, size), 0, size);
    memcpy(track, &encoding.head, sizeof encoding.head);
    if (encoding.key_count > 1)
        write_keys(fitting, &encoding, tick_bytes, track + sizeof encoding.head);
    arena_release(arena, encoding.keys);
    return true;
}

bool curve_write(Arena *arena, const Curve *curve, double tolerance, KilnWriter *writer) {
    const Fitting fitting = start_fitting(arena, curve, tolerance);
    const bool written =
        stays_at(&fitting, curve->rest) || write_track(arena, curve, &fitting, writer);
    arena_release(arena, fitting.candidates);
    return written;
}
