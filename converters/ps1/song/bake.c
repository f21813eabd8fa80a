// The SPU has no filter, no pitch envelope and a dull interpolator. All three are seen to in the
// samples themselves.
#include "converters/base/maths.h"
#include "converters/ps1/song/plan.h"

#define OPEN_CUTOFF 0.49 // cycles a frame, at which a filter does nothing
#define AUDIBLE_GLIDE_CENTS 10.0
#define AUDIBLE_SWEEP_CENTS 400.0
#define LONGEST_SWEEP 0.5 // seconds that are written out for it
#define LOUDEST 31000.0F  // leaves room for the resampler's overshoot

enum {
    FRAMES_PER_CUTOFF = 32,
    SETTLING_FRAMES = 1024,
    FADE_FRAMES = 128,
    SWEEP_POINTS = 4,
    MOST_OPENING_FRAMES = 1 << 18,
};

// A filter as it acts on a recording that is played at the region's usual pitch.
typedef struct {
    const Articulation *articulation;
    double frame_rate;
    double loop_start, loop_lead; // in seconds
} Sweep;

// A loop can have only one cutoff. It gets the one from a third of the way through the time that
// notes spend in it, and the sweep hurries to get there.
static Sweep sweep_of(const BankPlan *plan, const BankRegion *region, SoundLoop loop) {
    const BankLayer *layer = &plan->layers.items[region->layer];
    const double frame_rate = usual_step(plan, region) * KILN_SPU_CLOCK;
    const double loop_start = loop.end ? (double)loop.start / frame_rate : INFINITY;
    return (Sweep){.articulation = &region->articulation,
                   .frame_rate = frame_rate,
                   .loop_start = loop_start,
                   .loop_lead = fmax(layer->seconds - loop_start, 0) / 3};
}

static double cutoff_for(const Sweep *sweep, double height) {
    const double key_0_hertz = 8.176;
    const double top_cents = 13500; // which means no filter
    const double cents =
        sweep->articulation->cutoff_cents + sweep->articulation->sweep_cents * height;
    const double hertz = key_0_hertz * exact_exp2(fmax(cents, 1500) / 1200);
    return cents >= top_cents ? OPEN_CUTOFF : fmin(hertz / sweep->frame_rate, OPEN_CUTOFF);
}

static double cutoff_at(const Sweep *sweep, double frame) {
    const double seconds = frame / sweep->frame_rate;
    const double progress = seconds < sweep->loop_start ? seconds / sweep->loop_start : 1;
    const double hurried =
        fmin(seconds, sweep->loop_start) + sweep->loop_lead * progress * progress;
    return cutoff_for(sweep, font_envelope_height(&sweep->articulation->modulation, hurried));
}

// The cutoffs in octaves below open, at a few times in a usual note.
static void outline(const BankPlan *plan, const BankRegion *region, double octaves[SWEEP_POINTS]) {
    static const double seconds[SWEEP_POINTS] = {0.01, 0.05, 0.2, 0.5};
    const Sweep sweep = sweep_of(plan, region, (SoundLoop){0});
    for (int i = 0; i < SWEEP_POINTS; i++)
        octaves[i] = exact_log2(OPEN_CUTOFF / cutoff_at(&sweep, seconds[i] * sweep.frame_rate));
}

// Above the pitch at which it settles.
static double glide_cents_at(const BankRegion *region, double seconds) {
    const Articulation *articulation = &region->articulation;
    return articulation->glide_cents *
           (font_envelope_height(&articulation->modulation, fmin(seconds, region->glide_seconds)) -
            font_envelope_height(&articulation->modulation, region->glide_seconds));
}

double bake_distance(const BankPlan *plan, const BankRegion *a, const BankRegion *b) {
    const double decibels_like_an_octave = 8;
    const double cents_like_an_octave = 30;
    double first[SWEEP_POINTS];
    double second[SWEEP_POINTS];
    outline(plan, a, first);
    outline(plan, b, second);
    double distance =
        fabs(glide_cents_at(a, 0.01) - glide_cents_at(b, 0.01)) / cents_like_an_octave;
    // What is written out for a time goes faster on a higher key.
    const double shortest = 0.05;
    if (a->envelope_seconds > 0 || b->envelope_seconds > 0)
        distance =
            fmax(distance,
                 (a->envelope_seconds > 0) != (b->envelope_seconds > 0)
                     ? 2
                     : fabs(exact_log2((a->envelope_seconds + shortest) * usual_step(plan, a) /
                                       ((b->envelope_seconds + shortest) * usual_step(plan, b)))));
    for (int i = 0; i < SWEEP_POINTS; i++) {
        distance = fmax(distance, fabs(first[i] - second[i]));
        if (first[i] > 0)
            distance =
                fmax(distance, fabs(a->articulation.resonance_db - b->articulation.resonance_db) /
                                   decibels_like_an_octave);
    }
    return distance;
}

// A two-pole low-pass in state-variable form, which stays stable while its cutoff moves.
typedef struct {
    float band, low;
} Filter;

static void run_filter(Filter *filter, const Sweep *sweep, const int16_t *from, float *to,
                       size_t first, size_t end) {
    const double damping = ROOT_2 * exact_pow(10, -sweep->articulation->resonance_db / 20);
    const float offset = 1e-6F; // keeps silence from decaying into slow denormal numbers
    float band = filter->band;
    float low = filter->low;
    while (first < end) {
        const double g = exact_tan(PI * cutoff_at(sweep, (double)first));
        const double gain = 1 / (1 + g * (g + damping));
        const float keep = (float)(2 * gain - 1);
        const float cross = (float)(2 * g * gain);
        const float feed = (float)(2 * g * g * gain);
        for (const size_t stop = KILN_MIN(first + FRAMES_PER_CUTOFF, end); first < stop; first++) {
            const float excess = (float)from[first] + offset - low;
            const float rise = cross * band + feed * excess;
            to[first] = low + rise / 2;
            band = keep * band + cross * excess;
            low += rise;
        }
    }
    *filter = (Filter){band, low};
}

static bool is_filtered(const BankPlan *plan, const BankWave *wave) {
    const Sweep sweep = sweep_of(plan, wave->model, wave->sound.loop);
    return fmin(cutoff_for(&sweep, 0), cutoff_for(&sweep, 1)) < OPEN_CUTOFF;
}

static void filter_wave(const BankPlan *plan, const BankWave *wave, float *to) {
    const Sound *sound = &wave->sound;
    const SoundLoop loop = sound->loop;
    const Sweep sweep = sweep_of(plan, wave->model, loop);
    Filter filter = {0};
    run_filter(&filter, &sweep, sound->samples, to, 0, sound->frames);
    // Round the loop until the filter enters it as it leaves it.
    for (size_t done = 0; loop.end && done < SETTLING_FRAMES; done += loop.end - loop.start)
        run_filter(&filter, &sweep, sound->samples, to, loop.start,
                   KILN_MIN(loop.end, loop.start + SETTLING_FRAMES));
}

static float peak_of(const float *levels, size_t count) {
    float peak = 1;
    for (size_t i = 0; i < count; i++)
        peak = KILN_MAX(fabsf(levels[i]), peak);
    return peak;
}

void wave_store(Arena *arena, BankWave *wave, const float *from, float least_peak) {
    int16_t *to = arena_resize(arena, NULL, wave->sound.frames, sizeof *to);
    const float peak = peak_of(from, wave->sound.frames);
    const float scale = fminf(1, LOUDEST / fmaxf(peak, least_peak));
    for (size_t i = 0; i < wave->sound.frames; i++)
        to[i] = (int16_t)((int32_t)(from[i] * scale + 32768.5F) - 32768);
    wave->scale *= scale;
    wave->peak = peak * scale / 32768;
    arena_release(arena, wave->sound.samples);
    arena_release(arena, from);
    wave->sound.samples = to;
}

static float frame_after(const Sound *sound, size_t index) {
    const SoundLoop loop = sound->loop;
    if (index < sound->frames)
        return sound->samples[index];
    return loop.end
               ? (float)sound->samples[loop.start + (index - loop.end) % (loop.end - loop.start)]
               : 0;
}

static float frame_between(const Sound *sound, double position) {
    const size_t index = (size_t)position;
    const float t = (float)(position - (double)index);
    const float a = index ? frame_after(sound, index - 1) : 0;
    const float b = frame_after(sound, index);
    const float c = frame_after(sound, index + 1);
    const float d = frame_after(sound, index + 2);
    return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

// For how long the start of a note must be written out, for a glide or a sweep to be heard in it.
static double opening_seconds(const BankPlan *plan, const BankRegion *region, const Sweep *sweep) {
    const Articulation *articulation = &region->articulation;
    const double moving = fmin(region->glide_seconds, LONGEST_SWEEP);
    if (fabs(articulation->glide_cents) >= AUDIBLE_GLIDE_CENTS)
        return region->glide_seconds;
    const double heard = fmin(moving, plan->layers.items[region->layer].seconds);
    const double height = font_envelope_height(&articulation->modulation, heard);
    const bool sweeps =
        sweep->loop_start < heard &&
        fabs(articulation->sweep_cents *
             (font_envelope_height(&articulation->modulation, sweep->loop_start + 0.005) -
              height)) >= AUDIBLE_SWEEP_CENTS;
    return sweeps ? heard : 0;
}

// Writes out that opening, with its glide, and moves the loop behind it.
static void unroll(const BankPlan *plan, BankWave *wave) {
    Arena *arena = plan->job->arena;
    const Sound old = wave->sound;
    const Sweep sweep = sweep_of(plan, wave->model, old.loop);
    const double wanted =
        fmax(opening_seconds(plan, wave->model, &sweep), wave->model->envelope_seconds) *
        sweep.frame_rate;
    const size_t most = (size_t)fmin(wanted, MOST_OPENING_FRAMES);
    const bool glides = fabs(sweep.articulation->glide_cents) >= AUDIBLE_GLIDE_CENTS;
    wave->opening_frames = glides || wave->model->envelope_seconds > 0 ? most : 0;
    if (!most || (!glides && most <= (old.loop.end ? old.loop.start : SIZE_MAX)))
        return;
    double *positions = arena_resize(arena, NULL, most, sizeof *positions);
    double position = 0;
    double step = 1;
    size_t opening = 0;
    for (; opening < most && (old.loop.end || position < (double)old.frames); position += step) {
        if (opening % FRAMES_PER_CUTOFF == 0)
            step =
                exact_exp2(glide_cents_at(wave->model, (double)opening / sweep.frame_rate) / 1200);
        positions[opening++] = position;
    }
    // Started a fraction late, the opening ends on a whole frame and the rest is a plain copy.
    const size_t resume = (size_t)ceil(position);
    const size_t loop_length = old.loop.end - old.loop.start;
    const size_t end = KILN_MAX(old.frames, resume + loop_length);
    const size_t count = opening + end - resume;
    int16_t *frames = arena_resize(arena, NULL, count, sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        const float value = i < opening
                                ? frame_between(&old, positions[i] + ((double)resume - position))
                                : frame_after(&old, resume + i - opening);
        frames[i] = (int16_t)KILN_CLAMP(value, INT16_MIN, INT16_MAX);
    }
    wave->sound.samples = frames;
    wave->sound.frames = count;
    wave->sound.loop = loop_length ? (SoundLoop){count - loop_length, count} : old.loop;
    arena_release(arena, positions);
    arena_release(arena, old.samples);
}

// A delay holds back the sample itself, and not only its envelope.
static void apply_envelope(const BankPlan *plan, BankWave *wave) {
    const FontEnvelope *envelope = &wave->model->articulation.volume;
    const double frame_rate = usual_step(plan, wave->model) * KILN_SPU_CLOCK;
    const Sound old = wave->sound;
    const size_t delay = (size_t)fmin(envelope->delay * frame_rate, MOST_OPENING_FRAMES);
    const double last =
        fmin(wave->model->envelope_seconds,
             old.loop.end ? envelope->delay + (double)old.loop.start / frame_rate : INFINITY);
    float *levels = ARENA_NEW(plan->job->arena, float, delay + old.frames);
    double gain = font_envelope_gain(envelope, envelope->delay, INFINITY);
    for (size_t first = 0; first < old.frames; first += FRAMES_PER_CUTOFF) {
        const double seconds = envelope->delay + (double)(first + FRAMES_PER_CUTOFF) / frame_rate;
        const double step = (font_envelope_gain(envelope, fmin(seconds, last), INFINITY) - gain) /
                            FRAMES_PER_CUTOFF;
        for (size_t i = first; i < KILN_MIN(first + FRAMES_PER_CUTOFF, old.frames); i++) {
            levels[delay + i] = (float)(old.samples[i] * gain);
            gain += step;
        }
    }
    wave->sound.frames += delay;
    if (old.loop.end)
        wave->sound.loop = (SoundLoop){old.loop.start + delay, old.loop.end + delay};
    wave_store(plan->job->arena, wave, levels, 0);
}

bool wave_bake(const BankPlan *plan, BankWave *wave) {
    Arena *arena = plan->job->arena;
    const Recording *recording = &wave->recording;
    const size_t count = recording->frames;
    int16_t *frames = arena_resize(arena, NULL, count, sizeof *frames);
    if (!soundfont_read(plan->job, plan->font, recording, count, frames))
        return false;
    if (count < wave->model->source->recording.frames)
        for (size_t i = 0, fade = KILN_MIN(count / 4, FADE_FRAMES); i < fade; i++)
            frames[count - 1 - i] = (int16_t)(frames[count - 1 - i] * (int)i / (int)fade);
    wave->scale = 1;
    wave->sound = (Sound){.samples = frames,
                          .frames = count,
                          .channels = 1,
                          .rate = recording->rate,
                          .loop = {recording->loop_start, recording->loop_end}};
    unroll(plan, wave);
    if (is_filtered(plan, wave)) {
        float *filtered = arena_resize(arena, NULL, wave->sound.frames, sizeof *filtered);
        filter_wave(plan, wave, filtered);
        wave_store(arena, wave, filtered, 0);
    }
    if (wave->model->envelope_seconds > 0)
        apply_envelope(plan, wave);
    wave->wanted = wave->stored = loudness_of(arena, &wave->sound, 1 / wave->scale);
    return true;
}

static float frame_before(const Sound *sound, size_t index, size_t distance) {
    const SoundLoop loop = sound->loop;
    const size_t length = loop.end - loop.start;
    if (loop.end && index >= loop.start && index < loop.start + distance)
        return frame_after(sound, index + KILN_ROUND_UP(distance, length) - distance);
    return index >= distance ? (float)sound->samples[index - distance] : 0;
}

// The interpolator is 3 dB down at a quarter of a sample's rate. Three taps, a frame of the new
// rate apart, undo that.
static void brighten(const Sound *sound, double rate, float *to) {
    const double spacing = sound->rate / rate;
    const size_t distance = (size_t)fmax(round(spacing), 1);
    const float amount = (float)(0.2 * exact_pow(spacing / (double)distance, 2));
    const int16_t *from = sound->samples;
    for (size_t i = 0; i < sound->frames; i++) {
        const bool inside =
            i >= distance && i + distance < sound->frames && i - sound->loop.start >= distance;
        const float neighbours =
            inside ? (float)(from[i - distance] + from[i + distance])
                   : frame_before(sound, i, distance) + frame_after(sound, i + distance);
        to[i] = (float)from[i] + amount * (2 * (float)from[i] - neighbours);
    }
}

void wave_encode(const BankPlan *plan, BankWave *wave) {
    Arena *arena = plan->job->arena;
    float *bright = arena_resize(arena, NULL, wave->sound.frames, sizeof *bright);
    brighten(&wave->sound, wave->coding.rate, bright);
    // The encoder does this better. Then only the peak is wanted, to leave it the room.
    const float peak = peak_of(bright, wave->sound.frames);
    for (size_t i = 0; wave->coding.match == MATCH_HEARD && i < wave->sound.frames; i++)
        bright[i] = wave->sound.samples[i];
    wave_store(arena, wave, bright, peak);
    wave->sample = sample_encode(plan->job, &wave->sound, &wave->coding);
    arena_release(arena, wave->sound.samples);
    wave->sound.samples = NULL;
}
