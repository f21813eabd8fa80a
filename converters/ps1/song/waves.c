// Which regions share a sample, and how much of each recording is ever heard.
#include "converters/ps1/song/plan.h"

#include <string.h>

#include "converters/base/maths.h"

#define WIDEST_BEND_CENTS 4800 // that a sample's rate is lowered to make room for

double region_step(const BankPlan *plan, const BankRegion *region, int key) {
    const size_t instrument = plan->layers.items[region->layer].instrument;
    const Articulation *articulation = &region->articulation;
    const double glide = articulation->glide_cents *
                         font_envelope_height(&articulation->modulation, region->glide_seconds);
    return zone_step(region->source, key) *
           exact_exp2((plan->instruments.items[instrument].tuning_cents +
                       articulation->detune_cents + glide) /
                      1200);
}

double usual_step(const BankPlan *plan, const BankRegion *region) {
    return region_step(plan, region, (int)lround(plan->layers.items[region->layer].key));
}

static double region_weight(const BankPlan *plan, const BankRegion *region) {
    return plan->layers.items[region->layer].weight * region->gain;
}

static bool same_recording(const BankRegion *a, const BankRegion *b) {
    return memcmp(&a->source->recording, &b->source->recording, sizeof(Recording)) == 0;
}

typedef struct {
    double weight;
    BankRegion *region;
} Ranked;

static int heaviest_first(const void *a, const void *b) {
    const Ranked *first = a;
    const Ranked *second = b;
    return first->weight != second->weight ? ORDER(second->weight, first->weight)
                                           : ORDER(first->region, second->region);
}

static void share_waves(BankPlan *plan, const Ranked *ranked, double tolerance) {
    plan->waves.count = 0;
    for (size_t i = 0; i < plan->regions.count; i++) {
        BankRegion *region = ranked[i].region;
        region->wave = 0;
        while (region->wave < plan->waves.count &&
               !(same_recording(region, plan->waves.items[region->wave].model) &&
                 bake_distance(plan, region, plan->waves.items[region->wave].model) <= tolerance))
            region->wave++;
        if (region->wave == plan->waves.count)
            LIST_PUSH(plan->job->arena, &plan->waves, (BankWave){.model = region});
        plan->waves.items[region->wave].weight += ranked[i].weight;
    }
}

// The region with the same place in the instrument's nearest other layer, or NULL.
static const BankRegion *nearest_sibling(const BankPlan *plan, const BankRegion *region) {
    const BankLayer *layer = &plan->layers.items[region->layer];
    const size_t place = (size_t)(region - plan->regions.items) - layer->first_region;
    const BankRegion *nearest = NULL;
    // Another key of a kit is another drum.
    double least = plan->instruments.items[layer->instrument].drums ? 0.5 : 24;
    for (size_t i = 0; i < plan->layers.count; i++) {
        const BankLayer *other = &plan->layers.items[i];
        if (other->instrument != layer->instrument || place >= other->region_count)
            continue;
        const BankRegion *sibling = &plan->regions.items[other->first_region + place];
        if (sibling->wave != region->wave && fabs(other->key - layer->key) < least) {
            least = fabs(other->key - layer->key);
            nearest = sibling;
        }
    }
    return nearest;
}

// Hands a wave's regions to their siblings' waves, if all have one.
static bool retire(BankPlan *plan, size_t wave) {
    BankRegion *const regions = plan->regions.items;
    for (size_t i = 0; i < plan->regions.count; i++)
        if (regions[i].wave == wave && !nearest_sibling(plan, &regions[i]))
            return false;
    for (size_t i = 0; i < plan->regions.count; i++) {
        const BankRegion *sibling =
            regions[i].wave == wave ? nearest_sibling(plan, &regions[i]) : NULL;
        if (sibling) {
            regions[i].source = sibling->source;
            regions[i].wave = sibling->wave;
        }
    }
    return true;
}

static bool thin_out(BankPlan *plan, const Ranked *ranked) {
    const size_t wanted = plan->waves.count;
    size_t left = wanted;
    for (size_t wave = wanted; wave-- && left > KILN_VAB_SAMPLES;)
        left -= retire(plan, wave);
    plan->overflowed = left > KILN_VAB_SAMPLES;
    if (plan->overflowed)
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

// Widens the wave's range of pitches to the region's, and gives the frames that its notes reach.
static double survey(const BankPlan *plan, const BankRegion *region, BankWave *wave) {
    const BankLayer *layer = &plan->layers.items[region->layer];
    const double bend = exact_exp2(fmin(layer->widest_bend_cents, WIDEST_BEND_CENTS) / 1200);
    double reach = 0;
    for (int key = 0; key < MIDI_KEYS; key++) {
        if (!layer->keys[key].longest)
            continue;
        const double step = region_step(plan, region, key);
        const double held = (double)layer->keys[key].longest / plan->scores[0].frame_rate;
        wave->lowest_step = fmin(wave->lowest_step > 0 ? wave->lowest_step : INFINITY, step / bend);
        wave->highest_step = fmax(wave->highest_step, step * bend);
        reach =
            fmax(reach, region_audible_seconds(layer, region, held) * step * bend * KILN_SPU_CLOCK);
    }
    return reach;
}

static void trim_waves(BankPlan *plan) {
    double reach[KILN_VAB_SAMPLES] = {0};
    for (size_t i = 0; i < plan->regions.count; i++) {
        const BankRegion *region = &plan->regions.items[i];
        const double frames = survey(plan, region, &plan->waves.items[region->wave]);
        // A glide may start higher than it settles.
        reach[region->wave] =
            fmax(reach[region->wave],
                 frames * exact_exp2(fabs(region->articulation.glide_cents) / 1200));
    }
    for (size_t i = 0; i < plan->waves.count; i++) {
        Recording *recording = &plan->waves.items[i].recording;
        *recording = plan->waves.items[i].model->source->recording;
        if (reach[i] + KILN_ADPCM_FRAMES < recording->frames) {
            recording->frames = (uint32_t)reach[i] + KILN_ADPCM_FRAMES;
            recording->loop_start = recording->loop_end = 0;
        }
    }
}

bool plan_waves(BankPlan *plan) {
    Ranked *ranked = ARENA_NEW(plan->job->arena, Ranked, plan->regions.count);
    for (size_t i = 0; i < plan->regions.count; i++)
        ranked[i] = (Ranked){region_weight(plan, &plan->regions.items[i]), &plan->regions.items[i]};
    sort_items(ranked, plan->regions.count, sizeof *ranked, heaviest_first);

    // In octaves of cutoff: how unlike the regions that share a wave may be.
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
