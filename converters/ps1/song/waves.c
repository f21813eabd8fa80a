// Which parts share a sample, and how much of each recording is ever heard.
#include "converters/ps1/song/plan.h"

#include <string.h>

#include "converters/base/maths.h"

#define WIDEST_BEND_CENTS 4800 // that a sample's rate is lowered to make room for

double part_step(const Plan *plan, const Part *part, int key) {
    const size_t instrument = plan->layers.items[part->layer].instrument;
    return zone_step(part->source, key) *
           exact_exp2(plan->instruments.items[instrument].tuning_cents / 1200.0);
}

double usual_step(const Plan *plan, const Part *part) {
    return part_step(plan, part, (int)lround(plan->layers.items[part->layer].key));
}

static double part_weight(const Plan *plan, const Part *part) {
    return plan->layers.items[part->layer].weight * part->gain;
}

static bool same_recording(const Part *a, const Part *b) {
    return memcmp(&a->source->recording, &b->source->recording, sizeof(Recording)) == 0;
}

typedef struct {
    double weight;
    Part *part;
} Ranked;

static int heaviest_first(const void *a, const void *b) {
    const Ranked *first = a;
    const Ranked *second = b;
    return first->weight != second->weight ? ORDER(second->weight, first->weight)
                                           : ORDER(first->part, second->part);
}

static void share_waves(Plan *plan, const Ranked *ranked, double tolerance) {
    plan->waves.count = 0;
    for (size_t i = 0; i < plan->parts.count; i++) {
        Part *part = ranked[i].part;
        part->wave = 0;
        while (part->wave < plan->waves.count &&
               !(same_recording(part, plan->waves.items[part->wave].model) &&
                 bake_distance(plan, part, plan->waves.items[part->wave].model) <= tolerance))
            part->wave++;
        if (part->wave == plan->waves.count)
            LIST_PUSH(plan->job->arena, &plan->waves, (Wave){.model = part});
        plan->waves.items[part->wave].weight += ranked[i].weight;
    }
}

// The part with the same place in the instrument's nearest other layer, or NULL.
static const Part *nearest_sibling(const Plan *plan, const Part *part) {
    const Layer *layer = &plan->layers.items[part->layer];
    const size_t place = (size_t)(part - plan->parts.items) - layer->first_part;
    const Part *nearest = NULL;
    // Another key of a kit is another drum.
    double least = plan->instruments.items[layer->instrument].drums ? 0.5 : 24;
    for (size_t i = 0; i < plan->layers.count; i++) {
        const Layer *other = &plan->layers.items[i];
        if (other->instrument != layer->instrument || place >= other->part_count)
            continue;
        const Part *sibling = &plan->parts.items[other->first_part + place];
        if (sibling->wave != part->wave && fabs(other->key - layer->key) < least) {
            least = fabs(other->key - layer->key);
            nearest = sibling;
        }
    }
    return nearest;
}

// Hands a wave's parts to their siblings' waves, if all have one.
static bool retire(Plan *plan, size_t wave) {
    Part *const parts = plan->parts.items;
    for (size_t i = 0; i < plan->parts.count; i++)
        if (parts[i].wave == wave && !nearest_sibling(plan, &parts[i]))
            return false;
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *sibling = parts[i].wave == wave ? nearest_sibling(plan, &parts[i]) : NULL;
        if (sibling) {
            parts[i].source = sibling->source;
            parts[i].wave = sibling->wave;
        }
    }
    return true;
}

static bool thin_out(Plan *plan, const Ranked *ranked) {
    const size_t wanted = plan->waves.count;
    size_t left = wanted;
    for (size_t wave = wanted; wave-- && left > KILN_VAB_SAMPLES;)
        left -= retire(plan, wave);
    if (left > KILN_VAB_SAMPLES)
        return job_fail(plan->job, plan->scores[0].path,
                        "its bank needs %zu samples and a VAB holds %d; use fewer instruments, or "
                        "fewer songs to a bank",
                        left, KILN_VAB_SAMPLES);
    job_note(plan->job, plan->scores[0].path,
             "its bank needs %zu samples and a VAB holds %d, so neighbours stand in for those "
             "heard least",
             wanted, KILN_VAB_SAMPLES);
    share_waves(plan, ranked, INFINITY);
    return true;
}

static double audible_seconds(const Envelope *envelope, double held) {
    const double dies_by = envelope->attack + envelope->hold + envelope->decay;
    return fmin(held + envelope->release, envelope->sustain < 0.001 ? dies_by : INFINITY);
}

// Widens the wave's range of pitches to the part's, and gives the frames that its notes reach.
static double survey(const Plan *plan, const Part *part, Wave *wave) {
    const Layer *layer = &plan->layers.items[part->layer];
    const double bend = exact_exp2(fmin(layer->widest_bend_cents, WIDEST_BEND_CENTS) / 1200);
    double reach = 0;
    for (int key = 0; key < MIDI_KEYS; key++) {
        if (!layer->keys[key].longest)
            continue;
        const double step = part_step(plan, part, key);
        const double held = (double)layer->keys[key].longest / plan->scores[0].frame_rate;
        wave->lowest_step = fmin(wave->lowest_step > 0 ? wave->lowest_step : INFINITY, step / bend);
        wave->highest_step = fmax(wave->highest_step, step * bend);
        reach = fmax(reach, audible_seconds(&part->envelope, held) * step * bend * KILN_SPU_CLOCK);
    }
    return reach;
}

static void trim_waves(Plan *plan) {
    double reach[KILN_VAB_SAMPLES] = {0};
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        const double frames = survey(plan, part, &plan->waves.items[part->wave]);
        reach[part->wave] = fmax(reach[part->wave], frames);
    }
    for (size_t i = 0; i < plan->waves.count; i++) {
        Recording *recording = &plan->waves.items[i].recording;
        *recording = plan->waves.items[i].model->source->recording;
        if (reach[i] + KILN_ADPCM_FRAMES < recording->frames)
            *recording = (Recording){recording->start, (uint32_t)reach[i] + KILN_ADPCM_FRAMES,
                                     .rate = recording->rate};
    }
}

bool plan_waves(Plan *plan) {
    Ranked *ranked = ARENA_NEW(plan->job->arena, Ranked, plan->parts.count);
    for (size_t i = 0; i < plan->parts.count; i++)
        ranked[i] = (Ranked){part_weight(plan, &plan->parts.items[i]), &plan->parts.items[i]};
    sort_items(ranked, plan->parts.count, sizeof *ranked, heaviest_first);

    // In octaves of cutoff: how unlike the parts that share a wave may be.
    static const double tolerances[] = {0.5, 1, 2, INFINITY};
    size_t tried = 0;
    do
        share_waves(plan, ranked, tolerances[tried++]);
    while (plan->waves.count > KILN_VAB_SAMPLES && tried < KILN_COUNT(tolerances));
    if (plan->waves.count > KILN_VAB_SAMPLES && !thin_out(plan, ranked))
        return false;
    trim_waves(plan);
    return true;
}
