// "fit": lowers depths, sample rates and budgets one step at a time, always where that adds the
// least loss for each byte that it saves.
#include <string.h>

#include "converters/base/maths.h"
#include "converters/base/output.h"
#include "converters/build/build.h"

static uint64_t cost_of(const Variant *variant, Memory memory) {
    const Record *record = variant->step.record;
    uint64_t cost = 0;
    for (unsigned i = 0; i < record->products.count; i++)
        cost +=
            asset_cost(&variant->unit->build->link,
                       &(Asset){.name = "", .shape = record->products.items[i].shape}, i, memory);
    return cost;
}

// --- Losses

bool fit_measure_loss(Job *job, const Variant *variant) {
    const Lowering *lowering = variant->unit->recipe->lowering;
    return !variant->higher || !lowering->measure_loss ||
           lowering->measure_loss(job, variant->unit->members.items[0].path, variant->lowered,
                                  &job->outputs.items[0]->quality.lost);
}

static double loss_of(const Variant *variant) {
    const Lowering *lowering = variant->unit->recipe->lowering;
    if (lowering->estimate_loss)
        return lowering->estimate_loss(cost_of(variant, lowering->memory));
    const Record *record = variant->step.record;
    double loss = 0;
    for (const Product *product = record->products.items;
         product < record->products.items + record->products.count; product++) {
        loss += product->quality.lost;
        if (product->quality.psnr > 0)
            loss += (double)product->shape.width * product->shape.height *
                    exact_pow(10, -product->quality.psnr / 10);
    }
    return loss;
}

// --- Choosing

typedef struct {
    Unit *unit;
    Variant *next; // the first lower variant that saves anything, or NULL
    double loss_a_byte;
} Candidate;

typedef LIST(Candidate) Candidates;

static void prepare_lower(Build *build, Variant *variant, Steps *steps) {
    if (variant->lower)
        return;
    Arena *arena = build->job->arena;
    const Lowering *lowering = variant->unit->recipe->lowering;
    const LoweringState state = {.settings = variant_settings(arena, variant),
                                 .last = variant->lowered,
                                 .shape = &variant->step.record->products.items[0].shape,
                                 .cost = cost_of(variant, lowering->memory)};
    const LoweredOption next = lowering->next(&state);
    if (!next.option)
        return;
    variant->lower = variant_new(variant->unit, variant, next);
    LIST_PUSH(arena, steps, &variant->lower->step);
}

static void weigh(Build *build, Candidate *candidate, Memory memory) {
    Variant *now = candidate->unit->variant;
    Variant *next = now;
    do {
        Steps steps = {0};
        prepare_lower(build, next, &steps);
        steps_run(&build->runner, &steps);
        next = next->lower && next->lower->step.succeeded ? next->lower : NULL;
    } while (next && cost_of(next, memory) >= cost_of(now, memory));
    candidate->next = next;
    // Of two that lose nothing, the one that saves more goes first.
    if (next)
        candidate->loss_a_byte = (fmax(0, loss_of(next) - loss_of(now)) + 1e-6) /
                                 (double)(cost_of(now, memory) - cost_of(next, memory));
}

static Candidates candidates_in(Build *build, const AssetSet *scene, Memory memory) {
    Candidates candidates = {0};
    Steps steps = {0};
    for (size_t i = 0; i < scene->assets.count; i++) {
        Unit *unit = build->origins.items[scene->assets.items[i]].unit;
        const bool repeats =
            candidates.count && candidates.items[candidates.count - 1].unit == unit;
        if (repeats || !unit->rules->fit || !unit->recipe->lowering ||
            !cost_of(unit->variant, memory))
            continue;
        LIST_PUSH(build->job->arena, &candidates, (Candidate){unit});
        prepare_lower(build, unit->variant, &steps);
    }
    steps_run(&build->runner, &steps);
    for (size_t i = 0; i < candidates.count; i++)
        weigh(build, &candidates.items[i], memory);
    return candidates;
}

static bool lower_scene(Build *build, const AssetSet *scene, Memory memory) {
    const Memory peak = scene_peak(&build->link, scene, memory);
    const Candidates candidates = candidates_in(build, scene, peak);
    // Where the sum fits and only the gaps do not, one step may be all that it takes.
    // On the PS2 the shortfall counts all of each texture left out, which may be far more.
    const uint64_t cost = scene_cost(&build->link, scene, memory),
                   capacity = build->link.machine.capacity[memory];
    const uint64_t wanted =
        cost > capacity ? KILN_MIN(cost - capacity, scene->shortfall[memory]) : 1;
    uint64_t saved = 0;
    while (saved < wanted) {
        Candidate *best = NULL;
        for (Candidate *at = candidates.items; at < candidates.items + candidates.count; at++)
            if (at->next && (!best || at->loss_a_byte < best->loss_a_byte))
                best = at;
        if (!best)
            break;
        saved += cost_of(best->unit->variant, peak) - cost_of(best->next, peak);
        best->unit->variant = best->next;
        weigh(build, best, peak);
    }
    return saved;
}

bool fit_lower(Build *build) {
    // One scene at a time, since what it saves may be what another needs too.
    for (const AssetSet *scene = build->link.scenes.items;
         scene < build->link.scenes.items + build->link.scenes.count; scene++)
        for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
            if (scene->shortfall[memory] && lower_scene(build, scene, memory))
                return true;
    return false;
}

// As a rule would give it: "bpp": 4.
static const char *option_text(Arena *arena, const Variant *variant) {
    const LoweredOption *lowered = &variant->lowered;
    const Option *option = option_find(variant->unit->recipe->tool->options, lowered->option);
    for (const Choice *choice = option->choices; choice && choice->name; choice++) {
        const char *quote = choice->name[strspn(choice->name, "0123456789")] ? "\"" : "";
        if (choice->value == lowered->value)
            return text_format(arena, "\"%s\": %s%s%s", option->name, quote, choice->name, quote);
    }
    return text_format(arena, "\"%s\": %d", option->name, lowered->value);
}

// The last value of each option that was lowered.
static const char *options_text(Arena *arena, const Variant *variant) {
    const char *text = "";
    Map said = {0};
    for (; variant->higher; variant = variant->higher)
        if (map_add(arena, &said, text_bytes(variant->lowered.option), 0))
            text =
                text_format(arena, "%s%s%s", option_text(arena, variant), *text ? ", " : "", text);
    return text;
}

static uint64_t most_cost(const Variant *variant) {
    const Memory memory = variant->unit->recipe->lowering->memory;
    return KILN_MAX(cost_of(variant, memory),
                    memory == MEMORY_MAIN ? cost_of(variant, MEMORY_MAIN_LOADED) : 0);
}

void fit_report(Build *build) {
    Job *job = build->job;
    for (size_t i = 0; i < build->units.count; i++) {
        const Unit *unit = build->units.items[i];
        const Variant *variant = unit->variant;
        if (!variant->higher)
            continue;
        const double psnr = variant->step.record->products.items[0].quality.psnr;
        job_note(job, unit->members.items[0].path,
                 "lowered to %s so that its scene fits; it now takes %s%s",
                 options_text(job->arena, variant), text_size(job->arena, most_cost(variant)),
                 psnr > 0 ? text_format(job->arena, ", at %.1f dB", psnr) : "");
    }
}
