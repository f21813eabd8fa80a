// Each corner is sampled a little way into its face. Corners that share a place and a normal then
// share the mean of their samples, leaving out those that are buried in a wall.
#include "converters/reduce/level/bake.h"

#include "converters/read/model/welder.h"

static const double LIFT = 3;                           // units off the face
static const double INSET = KILN_METRE / 8.0;           // towards its centre, at most
static const double OCCLUSION_REACH = 1.5 * KILN_METRE; // of what shades a corner
static const double FAINTEST = 1.0 / 256;               // light that is worth a shadow ray
static const double NEAREST_LAMP = KILN_METRE / 2.0;    // a corner is lit as if no nearer

static const double LEVEL_SPAN = 1 << 22; // more than across any level

enum { FACES_A_TASK = 256 };

typedef struct {
    Vector direct;
    double openness; // from 0 to 1
    double weight;   // nearly 0 if it is buried
} LightSample;

typedef struct {
    const Soup *soup;
    const Tracer *tracer;
    const BakeSettings *settings;
    double gain;
    BoxTree lamps; // each as far as it reaches
    LightSample *samples;
} Bake;

// What arrives at a point, before shadows. `towards` leads to the light.
static double arriving(const BakedLight *light, double gain, Vector at, Vector *towards) {
    if (light->kind == MODEL_SUN) {
        *towards = vector_scale(light->direction, -LEVEL_SPAN);
        return gain;
    }
    *towards = vector_subtract(light->position, at);
    const double squared = vector_dot(*towards, *towards);
    double share = gain / fmax(squared, NEAREST_LAMP * NEAREST_LAMP);
    share = fmax(share - FAINTEST / vector_largest(light->power), 0);
    // The window and the cone are those of glTF's KHR_lights_punctual.
    if (light->range > 0) {
        const double part = squared / (light->range * light->range);
        share *= fmax(1 - part * part, 0);
    }
    if (light->kind == MODEL_SPOT_LIGHT) {
        const double cosine = -vector_dot(vector_unit(*towards), light->direction);
        const double edge = fmax(light->inner_cosine - light->outer_cosine, 0.001);
        const double within = KILN_CLAMP((cosine - light->outer_cosine) / edge, 0, 1);
        share *= within * within;
    }
    return share;
}

static Vector direct_light(const Bake *bake, Vector at, Vector normal) {
    Vector sum = {0};
    for (BoxSearch near = {&bake->lamps, {at, at}}; box_search(&near);) {
        const BakedLight *light = &bake->settings->lights[near.item];
        Vector towards;
        double share = arriving(light, bake->gain, at, &towards);
        share *= vector_dot(normal, vector_unit(towards));
        if (!(share > 0))
            continue;
        // A lamp is often set inside a model of one.
        const double length = vector_length(towards), end = 1 - fmin(INSET * 2 / length, 0.5);
        if (!tracer_is_blocked(bake->tracer, at, vector_add(at, vector_scale(towards, end))))
            sum = vector_add(sum, vector_scale(light->power, share));
    }
    return sum;
}

// Brighter from above and from one side, so that every wall differs from the next.
static Vector sky_light(Vector normal) {
    const Vector sun = {0.48, -0.8, -0.36};
    const double level = 0.42 - 0.2 * normal.y + 0.5 * fmax(vector_dot(normal, sun), 0);
    return (Vector){level, level, level};
}

// `side` is 1 for the front and -1 for the back. Every face takes the same directions for its nth
// corner, so that flat ground is even and copies of a mesh are alike.
static LightSample sample_corner(const Bake *bake, const SoupFace *face, unsigned corner,
                                 double side) {
    const Vector flat = vector_scale(vector_unit(soup_normal(face)), side);
    const Vector normal =
        vector_scale(vector_unit(vector_from_model(face->corners[corner].normal)), side);
    const Vector inward = vector_subtract(soup_centre(face), soup_position(face, corner));
    const Vector inset = vector_scale(inward, fmin(INSET / vector_length(inward), 0.3));
    const Vector at =
        vector_add(vector_add(soup_position(face, corner), inset), vector_scale(flat, LIFT));

    const unsigned rays = bake->settings->rays;
    RaySampler sampler = {corner + 1};
    double shade = 0, backs = 0;
    Vector turn = {0};
    for (unsigned i = 0; i < rays; i++) {
        turn = i % 2 ? vector_scale(turn, -1) : sample_direction(&sampler);
        const Vector direction = vector_unit(vector_add(vector_scale(flat, 1.001), turn));
        RayHit hit;
        if (bake->tracer->trace(bake->tracer, at, direction, 0, (float)OCCLUSION_REACH, &hit)) {
            shade += 1 - hit.distance / OCCLUSION_REACH;
            backs += hit.from_behind && !soup_is_two_sided(&bake->soup->items[hit.triangle / 2]);
        }
    }
    LightSample sample = {.openness = 1 - shade / rays, .weight = 2 * backs > rays ? 1e-3 : 1};
    sample.direct = bake->settings->light_count ? direct_light(bake, at, normal)
                                                : vector_scale(sky_light(normal), sample.openness);
    return sample;
}

static double brightness(const LightSample *sample) {
    return sample->direct.x + sample->direct.y + sample->direct.z + sample->openness / 64;
}

// A two-sided face has one colour, and takes that of its brighter side.
static void sample_faces(void *context, size_t task) {
    const Bake *bake = context;
    const size_t end = KILN_MIN((task + 1) * FACES_A_TASK, bake->soup->count);
    for (size_t i = task * FACES_A_TASK; i < end; i++) {
        const SoupFace *face = &bake->soup->items[i];
        LightSample *front = &bake->samples[4 * i], back[4];
        double lead = 0;
        for (unsigned corner = 0; corner < face->sides && !face->unlit; corner++) {
            front[corner] = sample_corner(bake, face, corner, 1);
            back[corner] =
                soup_is_two_sided(face) ? sample_corner(bake, face, corner, -1) : front[corner];
            lead += brightness(&back[corner]) - brightness(&front[corner]);
        }
        // Under a sky, the side that was modelled is the one that is meant.
        if (lead > 0.05 && bake->settings->light_count)
            memcpy(front, back, face->sides * sizeof *back);
    }
}

static int compare_levels(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

// By the light that a tenth of the faces would pass, were there no shadows.
static double choose_gain(Arena *arena, const Soup *soup, const BakeSettings *settings) {
    enum { PROBES = 256 };
    const double darkest = 0.02, brightest = 40, unfaded = 1e12;
    double *levels = ARENA_NEW(arena, double, PROBES);
    for (size_t probe = 0; probe < PROBES; probe++) {
        const Vector at = soup_centre(&soup->items[probe * soup->count / PROBES]);
        for (size_t i = 0; i < settings->light_count; i++) {
            Vector towards;
            const BakedLight *light = &settings->lights[i];
            levels[probe] +=
                arriving(light, unfaded, at, &towards) / unfaded * vector_largest(light->power);
        }
    }
    sort_items(levels, PROBES, sizeof *levels, compare_levels);
    const double level = levels[PROBES * 9 / 10];
    return level > 0 && (level < darkest || level > brightest) ? 1 / level : 1;
}

static BoxTree find_lamps(Arena *arena, const BakeSettings *settings, double gain) {
    BoundingBox *boxes = ARENA_NEW(arena, BoundingBox, settings->light_count);
    for (size_t i = 0; i < settings->light_count; i++) {
        const BakedLight *light = &settings->lights[i];
        const double reach = sqrt(gain * vector_largest(light->power) / FAINTEST);
        boxes[i] = box_grown((BoundingBox){light->position, light->position},
                             light->kind == MODEL_SUN ? LEVEL_SPAN : fmin(reach, LEVEL_SPAN));
    }
    return box_tree(arena, boxes, settings->light_count, 1, INFINITY);
}

static uint32_t shared_corner(Arena *arena, Welder *places, const SoupCorner *corner) {
    enum { NORMAL_STEPS = 8 };
    const KilnVector key[2] = {
        corner->at,
        whole_vector(vector_scale(vector_unit(vector_from_model(corner->normal)), NORMAL_STEPS))};
    return WELD(arena, places, &key);
}

double soup_bake(const Job *job, Soup *soup, const Tracer *tracer, const BakeSettings *settings) {
    Arena *arena = job->arena;
    if (!soup->count)
        return 1;
    Bake bake = {.soup = soup,
                 .tracer = tracer,
                 .settings = settings,
                 .gain = choose_gain(arena, soup, settings),
                 .samples = ARENA_NEW(arena, LightSample, 4 * soup->count)};
    bake.lamps = find_lamps(arena, settings, bake.gain);
    job_parallel(job, KILN_DIVIDE_UP(soup->count, FACES_A_TASK), sample_faces, &bake);

    Welder places = {0};
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, 4 * soup->count);
    LightSample *sums = ARENA_NEW(arena, LightSample, 4 * soup->count);
    for (size_t i = 0; i < 4 * soup->count; i++) {
        const LightSample *sample = &bake.samples[i];
        if (sample->weight == 0)
            continue;
        numbers[i] = shared_corner(arena, &places, &soup->items[i / 4].corners[i % 4]);
        LightSample *sum = &sums[numbers[i]];
        sum->direct = vector_add(sum->direct, vector_scale(sample->direct, sample->weight));
        sum->openness += sample->openness * sample->weight;
        sum->weight += sample->weight;
    }
    for (size_t i = 0; i < 4 * soup->count; i++) {
        if (bake.samples[i].weight == 0)
            continue;
        const LightSample *sum = &sums[numbers[i]];
        const double ambient = settings->light_count ? settings->ambient * sum->openness : 0;
        const double light[3] = {sum->direct.x, sum->direct.y, sum->direct.z};
        float *colour = soup->items[i / 4].corners[i % 4].colour;
        for (int channel = 0; channel < 3; channel++) // the screen's gamma is near enough to 2
            colour[channel] *= (float)sqrt(fmin((light[channel] + ambient) / sum->weight, 64));
    }
    welder_release(arena, &places);
    arena_release(arena, numbers);
    arena_release(arena, sums);
    arena_release(arena, bake.samples);
    return bake.gain;
}
