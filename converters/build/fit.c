// "fit": lowers depths, sample rates and budgets one rung at a time, always where that adds the
// least error for each byte that it saves.
#include <string.h>

#include "converters/base/maths.h"
#include "converters/build/build.h"
#include "converters/reduce/sound/load.h"

static Memory memory_of(const Unit *unit) {
    return text_in_list(unit->conversion->lowered_by, "bpp psm") ? MEMORY_VIDEO : MEMORY_SOUND;
}

static uint64_t cost_of(const Variant *variant) {
    const Record *record = variant->step.record;
    uint64_t cost = 0;
    for (unsigned i = 0; i < record->products.count; i++)
        cost += asset_cost(&(Asset){.shape = record->products.items[i].shape}, i,
                           memory_of(variant->unit));
    return cost;
}

// The next value down, or 0 at the bottom.
static int next_rung(const Variant *variant) {
    enum { LEAST_BUDGET = 16 << 10 };
    static const int depths[] = {8, 4, 0};
    static const int rates[] = {32000, 22050, 16000, 11025, 8000, 5512, 4000, 0};
    const AssetShape *shape = &variant->step.record->products.items[0].shape;
    if (strcmp(variant->unit->conversion->lowered_by, "budget") == 0) {
        const uint64_t now = variant->lowered ? (uint64_t)variant->lowered : cost_of(variant);
        return now * 3 / 4 >= LEAST_BUDGET ? (int)(now * 3 / 4) : 0;
    }
    const bool is_picture = memory_of(variant->unit) == MEMORY_VIDEO;
    const uint32_t now = variant->lowered ? (uint32_t)variant->lowered
                         : is_picture     ? shape->bpp
                                          : shape->rate;
    const int *rung = is_picture ? depths : rates;
    while (now && (uint32_t)*rung >= now)
        rung++;
    return *rung;
}

// --- Errors

static double mean_square(const Sound *sound) {
    uint64_t sum = 0;
    for (size_t i = 0; i < sound->frames; i++)
        sum += (uint64_t)(sound->samples[i] * sound->samples[i]);
    return (double)sum / (double)KILN_MAX(sound->frames, 1);
}

bool fit_measure_sound(Job *job, const Variant *variant, KilnWriter *note) {
    if (variant->unit->recipe != &recipes[RECIPE_SOUND])
        return true;
    SoundSettings settings = {.channels = 1, .gain = -6, .loop = {LOOP_NONE}};
    Sound whole, lowered;
    const char *path = variant->unit->members.items[0].path;
    if (!sound_load(job, path, &settings, &whole))
        return false;
    settings.rate = variant->lowered;
    if (!sound_load(job, path, &settings, &lowered))
        return false;
    // What a lower rate loses is the energy above its Nyquist frequency.
    const double share_lost = fmax(0, 1 - (mean_square(&lowered) + 1) / (mean_square(&whole) + 1));
    const double error = share_lost * (double)whole.frames / whole.rate;
    kiln_write_bytes(note, &error, sizeof error);
    return true;
}

static double psnr_of(const Product *product) {
    const double psnr = product_fact(product, "psnr");
    return psnr > 0 ? psnr : INFINITY;
}

// For pictures, the squared error summed over their pixels. For sounds, the share of the energy
// that is lost, times the seconds.
static double error_of(const Variant *variant) {
    const Record *record = variant->step.record;
    double error = 0;
    if (memory_of(variant->unit) == MEMORY_VIDEO) {
        for (const Product *product = record->products.items;
             product < record->products.items + record->products.count; product++)
            error += (double)product->shape.width * product->shape.height *
                     exact_pow(10, -psnr_of(product) / 10);
    } else if (variant->unit->recipe != &recipes[RECIPE_SOUND]) {
        // A bank is not measured. It is taken to lose a hundredth of a second's energy as it
        // halves.
        error = -0.01 * exact_log2((double)cost_of(variant) + 1);
    } else if (record->note.size) {
        memcpy(&error, record->note.data, sizeof error);
    }
    return error;
}

// --- Choosing

typedef struct {
    Unit *unit;
    Variant *next; // the first lower variant that saves anything, or NULL
    double error_a_byte;
} Candidate;

typedef LIST(Candidate) Candidates;

static void prepare_lower(Build *build, Variant *variant, Steps *steps) {
    const int rung = variant->lower ? 0 : next_rung(variant);
    if (!rung)
        return;
    variant->lower = variant_new(variant->unit, rung);
    LIST_PUSH(build->job->arena, steps, &variant->lower->step);
}

static void weigh(Build *build, Candidate *candidate) {
    Variant *now = candidate->unit->variant;
    Variant *next = now;
    do {
        Steps steps = {0};
        prepare_lower(build, next, &steps);
        steps_run(&build->runner, &steps);
        next = next->lower && next->lower->step.succeeded ? next->lower : NULL;
    } while (next && cost_of(next) >= cost_of(now));
    candidate->next = next;
    // Of two that lose nothing, the one that saves more goes first.
    if (next)
        candidate->error_a_byte = (fmax(0, error_of(next) - error_of(now)) + 1e-6) /
                                  (double)(cost_of(now) - cost_of(next));
}

static Candidates candidates_in(Build *build, const Scene *scene, Memory memory) {
    Candidates candidates = {0};
    Steps steps = {0};
    for (size_t i = 0; i < scene->assets.count; i++) {
        Unit *unit = build->origins.items[scene->assets.items[i]].unit;
        const bool repeats =
            candidates.count && candidates.items[candidates.count - 1].unit == unit;
        if (repeats || !unit->rules->fit || !unit->conversion->lowered_by ||
            memory_of(unit) != memory || !cost_of(unit->variant))
            continue;
        LIST_PUSH(build->job->arena, &candidates, (Candidate){unit});
        prepare_lower(build, unit->variant, &steps);
    }
    steps_run(&build->runner, &steps);
    for (size_t i = 0; i < candidates.count; i++)
        weigh(build, &candidates.items[i]);
    return candidates;
}

static bool lower_scene(Build *build, const Scene *scene, Memory memory) {
    const Candidates candidates = candidates_in(build, scene, memory);
    // Where the sum fits and only the gaps do not, one rung may be all that it takes.
    // On the PS2 the shortfall counts all of each texture left out, which may be far more.
    const uint64_t cost = scene_cost(&build->link, scene, memory),
                   capacity = build->link.machine.capacity[memory];
    const uint64_t wanted =
        cost > capacity ? KILN_MIN(cost - capacity, scene->shortfall[memory]) : 1;
    uint64_t saved = 0;
    while (saved < wanted) {
        Candidate *best = NULL;
        for (Candidate *at = candidates.items; at < candidates.items + candidates.count; at++)
            if (at->next && (!best || at->error_a_byte < best->error_a_byte))
                best = at;
        if (!best)
            break;
        saved += cost_of(best->unit->variant) - cost_of(best->next);
        best->unit->variant = best->next;
        weigh(build, best);
    }
    return saved;
}

bool fit_lower(Build *build) {
    // One scene at a time, since what it saves may be what another needs too.
    for (const Scene *scene = build->link.scenes.items;
         scene < build->link.scenes.items + build->link.scenes.count; scene++)
        for (Memory memory = 0; memory < MEMORY_MAIN; memory++)
            if (scene->shortfall[memory] && lower_scene(build, scene, memory))
                return true;
    return false;
}

void fit_report(Build *build) {
    Job *job = build->job;
    for (size_t i = 0; i < build->units.count; i++) {
        const Unit *unit = build->units.items[i];
        const Variant *variant = unit->variant;
        if (!variant->lowered)
            continue;
        const double psnr = psnr_of(&variant->step.record->products.items[0]);
        job_note(job, unit->members.items[0].path,
                 "lowered to \"%s\": %d so that its scene fits; it now takes %s%s",
                 unit->conversion->lowered_by, variant->lowered,
                 text_size(job->arena, cost_of(variant)),
                 isfinite(psnr) ? text_format(job->arena, ", at %.1f dB", psnr) : "");
    }
}
