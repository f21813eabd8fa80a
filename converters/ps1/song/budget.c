// Lowering a wave's rate takes away its top band. What that costs is the wave's share, in that
// band as played, of everything in the songs: a band in which louder instruments cover it, or
// one that is too high to hear well, goes first.
#include "converters/ps1/song/plan.h"

#include <stdlib.h>

#include "converters/base/json.h"
#include "converters/base/maths.h"
#include "converters/reduce/sound/spectrum.h"

// The furthest that a rate is moved for the sake of the pitch register.
#define LEAST_RATIO (1.0 / 256)
#define MOST_RATIO 16.0

enum {
    BANDS_PER_OCTAVE = 4,
    BANDS = 5 * BANDS_PER_OCTAVE, // of a wave, from half its rate downwards
    MIX_BANDS = 16 * BANDS_PER_OCTAVE,
    WINDOW = 256,
    MOST_WINDOWS = 6,
    LEAST_PITCH = 192, // of the register; below it one unit is too large a step in tuning
    LEAST_RATE = 2000,
};

// A wave's choices: cut n is its own rate lowered by n bands.
typedef struct {
    int cut, bottom;
    size_t bytes[BANDS + 1];
    double costs[BANDS];    // of the step down from each cut
    double lost[BANDS + 1]; // the share of its power that each cut takes away
    int next;               // the best cut to go to, or -1
    double price;           // of that, for each byte saved
} RateChoice;

static double ratio_of(int cut) {
    return exact_exp2(-(double)cut / BANDS_PER_OCTAVE);
}

// The register must reach the highest note, with a margin for fitting the loop, and should
// resolve the lowest.
static double rate_at(const BankWave *wave, int cut) {
    const double highest = 0.9 * KILN_SPU_TOP_PITCH / KILN_SPU_UNIT_PITCH / wave->highest_step;
    const double lowest = (double)LEAST_PITCH / KILN_SPU_UNIT_PITCH / wave->lowest_step;
    return wave->sound.rate *
           fmin(fmax(ratio_of(cut), fmin(lowest, MOST_RATIO)), fmax(highest, LEAST_RATIO));
}

static SampleSettings coding_at(const BankPlan *plan, double rate, LoopFit fit) {
    SampleSettings coding = plan->coding;
    coding.rate = rate;
    coding.fit = fit;
    return coding;
}

static SampleLayout layout_of(const BankWave *wave, SampleSettings coding) {
    Sound shape = wave->sound;
    shape.samples = NULL;
    return sample_layout(&shape, &coding);
}

static size_t bytes_at(const BankPlan *plan, const BankWave *wave, int cut) {
    return layout_of(wave, coding_at(plan, rate_at(wave, cut), FIT_RETUNE)).bytes;
}

// A tone is tuned in steps of 6 cents, and unisons that are 3 cents out beat. So a wave moves to
// a rate close by at which a step is exact, and may take some of the `spare` bytes to do so.
static void fine_tune(const BankPlan *plan, BankWave *wave, size_t *spare) {
    enum { STEPS_PER_OCTAVE = 192, STEPS_DOWN = 12, STEPS_UP = 12 };
    const double bytes_like_a_cent = 4096;
    const double pitch_per_hertz =
        usual_step(plan, wave->model) * KILN_SPU_UNIT_PITCH / wave->sound.rate;
    if (pitch_per_hertz * wave->coding.rate < LEAST_PITCH / 2.0)
        return;
    const double nearest =
        round(STEPS_PER_OCTAVE * exact_log2(pitch_per_hertz * wave->coding.rate));
    const size_t allowed = layout_of(wave, wave->coding).bytes + *spare;
    double least = INFINITY;
    for (int step = -STEPS_DOWN; step <= STEPS_UP; step++) {
        const double rounding_down = 0.5; // what the register loses on average
        const double rate =
            (exact_exp2((nearest + step) / STEPS_PER_OCTAVE) - rounding_down) / pitch_per_hertz;
        const SampleLayout layout = layout_of(wave, coding_at(plan, rate, FIT_KEEP_RATE));
        const double cents = 1200 * exact_log2(layout.rate / rate);
        // All else being equal, the rate stays where it was.
        const double cost =
            (double)layout.bytes * exact_exp2((abs(step) * 2.0 - step) / STEPS_PER_OCTAVE) +
            bytes_like_a_cent * cents * cents;
        if (layout.bytes <= allowed && cost < least) {
            least = cost;
            wave->coding = coding_at(plan, rate, FIT_KEEP_RATE);
            *spare = allowed - layout.bytes;
        }
    }
}

static void measure_bands(const Analyser *analyser, const BankWave *wave, RateChoice *choice) {
    double *bands = choice->costs;
    const Sound *sound = &wave->sound;
    const size_t windows = KILN_CLAMP(sound->frames / WINDOW, 1, MOST_WINDOWS);
    const size_t loop_length = sound->loop.end - sound->loop.start;
    double power[WINDOW / 2] = {0};
    for (size_t window = 0; window < windows; window++) {
        int16_t samples[WINDOW] = {0};
        // Closer together near the start, which every note plays.
        size_t at = sound->frames * window * (window + 1) / (windows * (windows + 1));
        for (size_t i = 0; i < WINDOW && at < sound->frames; i++) {
            samples[i] = sound->samples[at++];
            at -= at == sound->loop.end ? loop_length : 0;
        }
        analyser_add(analyser, samples, 1, power);
    }
    const double loudness = wave->weight * wave->model->gain / (wave->scale * wave->scale);
    double total = 1e-30;
    for (size_t bin = 0; bin < WINDOW / 2; bin++)
        total += power[bin] * loudness / (double)windows;
    for (int band = 0, bin = WINDOW / 2 - 1; band < BANDS; band++) {
        bands[band] = 0;
        for (const double edge = ratio_of(band + 1) * WINDOW / 2; bin >= edge; bin--)
            bands[band] += power[bin] * loudness / (double)windows;
        choice->lost[band + 1] = choice->lost[band] + bands[band] / total;
    }
}

// The band of the mix, counted from 1 Hz upwards, in which a wave's top band is usually heard.
static int top_mix_band(const BankPlan *plan, const BankWave *wave) {
    const double top = usual_step(plan, wave->model) * KILN_SPU_CLOCK / 2;
    return (int)KILN_CLAMP(lround(exact_log2(top) * BANDS_PER_OCTAVE) - 1, 1, MIX_BANDS - 2);
}

static void price_bands(const BankPlan *plan, RateChoice *choices) {
    const Analyser analyser = analyser_new(plan->job->arena, WINDOW);
    double mix[MIX_BANDS] = {0};
    double total = 0;
    int tops[KILN_VAB_SAMPLES];
    for (size_t i = 0; i < plan->waves.count; i++) {
        measure_bands(&analyser, &plan->waves.items[i], &choices[i]);
        tops[i] = top_mix_band(plan, &plan->waves.items[i]);
        for (int band = 0; band < BANDS; band++) {
            mix[KILN_MAX(tops[i] - band, 1)] += choices[i].costs[band];
            total += choices[i].costs[band];
        }
    }
    for (size_t i = 0; i < plan->waves.count; i++) {
        for (int band = 0; band < BANDS; band++) {
            const int heard = KILN_MAX(tops[i] - band, 1);
            const double hertz = exact_exp2((heard + 0.5) / BANDS_PER_OCTAVE);
            const double cover = mix[heard] + (mix[heard - 1] + mix[heard + 1]) / 4 + total * 1e-5;
            // The root, because an instrument that is quiet on average still has its solos.
            const double share = cover > 0 ? sqrt(choices[i].costs[band] / cover) : 0;
            choices[i].costs[band] = share / (1 + exact_pow(hertz / 7000, 4));
            // However well it is covered, an instrument must not vanish.
            const double *lost = &choices[i].lost[band];
            choices[i].costs[band] +=
                exact_log((fmax(1 - lost[0], 0) + 1e-4) / (fmax(1 - lost[1], 0) + 1e-4)) * lost[1] /
                4;
        }
    }
}

static void look_down(RateChoice *choice) {
    double cost = 0;
    choice->next = -1;
    for (int cut = choice->cut + 1; cut <= choice->bottom; cut++) {
        cost += choice->costs[cut - 1];
        if (choice->bytes[cut] >= choice->bytes[choice->cut])
            continue;
        const double price = cost / (double)(choice->bytes[choice->cut] - choice->bytes[cut]);
        if (choice->next < 0 || price < choice->price) {
            choice->next = cut;
            choice->price = price;
        }
    }
}

// Gives the bytes left, which are more than `room` only if nothing can be lowered further.
static size_t descend(const BankPlan *plan, RateChoice *choices, size_t bytes, size_t room) {
    for (size_t i = 0; i < plan->waves.count; i++) {
        const BankWave *wave = &plan->waves.items[i];
        RateChoice *choice = &choices[i];
        while (choice->bottom < BANDS && rate_at(wave, choice->bottom + 1) >= LEAST_RATE) {
            choice->bottom++;
            choice->bytes[choice->bottom] = bytes_at(plan, wave, choice->bottom);
        }
        look_down(choice);
    }
    while (bytes > room) {
        RateChoice *cheapest = NULL;
        for (RateChoice *choice = choices; choice < choices + plan->waves.count; choice++)
            if (choice->next >= 0 && (!cheapest || choice->price < cheapest->price))
                cheapest = choice;
        if (!cheapest)
            break;
        while (bytes > room && cheapest->cut < cheapest->next) {
            bytes -= cheapest->bytes[cheapest->cut++];
            bytes += cheapest->bytes[cheapest->cut];
        }
        look_down(cheapest);
    }
    return bytes;
}

// It has lost most of its sound, or all above the band of a telephone and most of what it had.
static bool is_dulled(const BankPlan *plan, const BankWave *wave, const RateChoice *choice) {
    const double ratio = wave->coding.rate / wave->sound.rate;
    const double top_hertz = usual_step(plan, wave->model) * KILN_SPU_CLOCK / 2 * ratio;
    return choice->lost[choice->cut] > 0.75 || (ratio < 0.25 && top_hertz < 3400);
}

static void report_lowered(const BankPlan *plan, const RateChoice *choices, size_t wanted,
                           size_t budget) {
    Arena *arena = plan->job->arena;
    cJSON *lowered = cJSON_AddArrayToObject(plan->facts, "lowered");
    const BankWave *most = NULL, *dullest = NULL;
    size_t dulled = 0;
    size_t count = 0;
    for (size_t i = 0; i < plan->waves.count; i++) {
        const BankWave *wave = &plan->waves.items[i];
        if (!choices[i].cut)
            continue;
        count++;
        most = most && most->coding.rate / most->sound.rate <= wave->coding.rate / wave->sound.rate
                   ? most
                   : wave;
        if (is_dulled(plan, wave, &choices[i]) && !dulled++)
            dullest = wave;
        cJSON *entry = json_append_object(lowered);
        cJSON_AddStringToObject(entry, "sample", wave->model->source->name);
        cJSON_AddNumberToObject(entry, "from_hz", wave->sound.rate);
        cJSON_AddNumberToObject(entry, "to_hz", round(wave->coding.rate));
    }
    if (dullest)
        job_warn(plan->job, plan->scores[0].path,
                 "to fit its bank into %s, %zu sample%s lowered a long way, such as \"%s\" from %u "
                 "to %.0f Hz; raise --budget, or use fewer instruments or a smaller SoundFont",
                 text_size(arena, budget), dulled, dulled == 1 ? " was" : "s were",
                 dullest->model->source->name, dullest->sound.rate, dullest->coding.rate);
    if (most)
        job_note(plan->job, plan->scores[0].path,
                 "to fit its bank of %s into %s, %zu of %zu samples were lowered in rate, \"%s\" "
                 "the most, from %u to %.0f Hz; --json lists them",
                 text_size(arena, wanted), text_size(arena, budget), count, plan->waves.count,
                 most->model->source->name, most->sound.rate, most->coding.rate);
}

static size_t frames_within(const BankPlan *plan, const BankWave *wave, double seconds) {
    const double frames = seconds * usual_step(plan, wave->model) * KILN_SPU_CLOCK;
    const double least = fmin((double)wave->least_frames, 4 * frames);
    return (size_t)fmin(fmax(fmax(frames, least), SHORTEST_CUT), (double)wave->sound.frames);
}

static bool fits_when_lowered(size_t frames, size_t room) {
    const double most_lowering = 2.5;
    return (double)frames * KILN_ADPCM_BLOCK_BYTES / KILN_ADPCM_FRAMES <=
           most_lowering * (double)room;
}

bool plan_is_over_budget(const BankPlan *plan, size_t budget) {
    size_t frames = 0;
    for (size_t i = 0; i < plan->waves.count; i++)
        frames += plan->waves.items[i].recording.frames;
    return !fits_when_lowered(frames, budget);
}

// A large font's samples run for seconds. Past a point, it is better to cut them short than to
// lower them further.
static void shorten_long_waves(const BankPlan *plan, size_t room) {
    static const double limits[] = {INFINITY, 4, 3, 2, 1.5, 1, 0.7, 0.5}; // in seconds as played
    for (size_t i = 0; i < plan->waves.count; i++)
        plan->waves.items[i].least_frames = wave_least_frames(&plan->waves.items[i]);
    size_t limit = 0;
    for (; limit + 1 < KILN_COUNT(limits); limit++) {
        size_t frames = 0;
        for (size_t i = 0; i < plan->waves.count; i++)
            frames += frames_within(plan, &plan->waves.items[i], limits[limit]);
        if (fits_when_lowered(frames, room))
            break;
    }
    size_t count = 0;
    for (size_t i = 0; i < plan->waves.count; i++) {
        BankWave *wave = &plan->waves.items[i];
        const size_t frames = frames_within(plan, wave, limits[limit]);
        if (frames < wave->sound.frames) {
            wave_shorten(plan->job->arena, wave, frames);
            count++;
        }
    }
    cJSON_AddNumberToObject(plan->facts, "shortened", (double)count);
    if (count)
        job_note(plan->job, plan->scores[0].path,
                 "to fit its bank, %zu long sample%s cut to %g s, and looped anew or faded out",
                 count, count == 1 ? " was" : "s were", limits[limit]);
}

bool plan_rates(BankPlan *plan, size_t budget) {
    const size_t room = budget / KILN_ADPCM_DMA_BYTES * KILN_ADPCM_DMA_BYTES;
    shorten_long_waves(plan, room);
    RateChoice *choices = ARENA_NEW(plan->job->arena, RateChoice, plan->waves.count);
    size_t wanted = 0;
    for (size_t i = 0; i < plan->waves.count; i++) {
        choices[i].bytes[0] = bytes_at(plan, &plan->waves.items[i], 0);
        wanted += choices[i].bytes[0];
    }
    size_t least = wanted;
    if (wanted > room) {
        price_bands(plan, choices);
        least = descend(plan, choices, wanted, room);
        if (least > room)
            return job_fail(plan->job, plan->scores[0].path,
                            "its bank needs %zu bytes even at the lowest rates, and the budget is "
                            "%zu; raise that, or use fewer instruments",
                            KILN_ROUND_UP(least, KILN_ADPCM_DMA_BYTES), budget);
    }
    size_t spare = room - least;
    for (size_t i = 0; i < plan->waves.count; i++) {
        BankWave *wave = &plan->waves.items[i];
        wave->coding = coding_at(plan, rate_at(wave, choices[i].cut), FIT_RETUNE);
        fine_tune(plan, wave, &spare);
    }
    report_lowered(plan, choices, wanted, budget);
    return true;
}
