// k-means alone stalls early: it never moves an entry far, and at five bits a channel, rounding
// swallows its small steps too. So the search has two stages.
//
// 1. Free of the space's levels: k-means, and kicks, which move a cheap entry to where the error is
//    high, let k-means run, and are undone unless they helped. This decides a small palette.
// 2. Within the space: exchanges, which try a colour, find the entry that could best be spared for
//    it, and swap the two if the error falls. This decides a large one.
#include "converters/reduce/image/palette_search.h"

#include <string.h>

#include "converters/reduce/image/clusters.h"
#include "converters/reduce/image/histogram.h"
#include "converters/reduce/image/split.h"

typedef struct {
    unsigned samples; // the histogram's limit
    unsigned pixels;  // that are enough to fill it from
    unsigned kicks;
    unsigned rounds; // of exchanges
    unsigned trials; // colours drawn in a round, for each entry
    bool corners;    // also try the eight colours round each entry's mean
    // What an exchange may cost in the first round, in thousandths of an average entry's error.
    // Accepting a few bad ones shakes the palette out of a poor arrangement.
    unsigned tolerance;
} Plan;

// For each effort: a small palette, and a large one.
static const Plan plans[][2] = {
    [EFFORT_FAST] = {{1024, 8192, 0, 1, 1}, {8192, 65536, 0, 1, 1}},
    [EFFORT_NORMAL] = {{2048, 16384, 8, 4, 2, true, 100}, {24576, 262144, 0, 3, 2, false, 20}},
    [EFFORT_BEST] = {{32768, UINT32_MAX, 100, 30, 4, true, 80},
                     {32768, UINT32_MAX, 0, 24, 6, true, 60}},
};

enum {
    SMALL_PALETTE = 32,
    KICK_CHOICES = 8,
    // k-means stops at a step that gains less than 1 in this many of the error.
    ROUGHLY = 200,
    CLOSELY = 2000,
    RELAX_STEP_LIMIT = 20,
};

typedef struct {
    Clusters clusters;
    const ColourSpace *space;
    size_t pinned;  // leading entries that must stay: the clear one, where colours may fade to it
    uint32_t noise; // a fixed pseudo-random sequence
} Search;

static ColourPoint snap(const Search *search, ColourPoint point) {
    return point_of(search->space->alpha, point_colour(search->space, point));
}

static ColourPoint entry_point(const Search *search, size_t entry) {
    return point_fetch(search->clusters.centres.xy, search->clusters.centres.zw, entry);
}

static void start(Arena *arena, Search *search, Histogram *histogram, size_t entries) {
    SampleRun parts[PALETTE_LIMIT];
    Clusters *clusters = &search->clusters;
    SampleGroups *groups = &clusters->groups;
    groups->count = split_samples(histogram->samples, histogram->count, search->space->alpha, parts,
                                  entries - search->pinned);
    const size_t room = histogram->count + groups->count * POINT_BATCH;
    clusters->xy = ARENA_NEW(arena, AxisPair, room);
    clusters->zw = ARENA_NEW(arena, AxisPair, room);
    clusters->weights = ARENA_NEW(arena, int64_t, room);
    clusters->best = ARENA_NEW(arena, int32_t, room);
    clusters->second = ARENA_NEW(arena, int32_t, room);
    clusters->found = ARENA_NEW(arena, int32_t, room);
    memset(groups->reach, -1, sizeof groups->reach);

    Centres *centres = &clusters->centres;
    centres_init(centres, search->pinned + groups->count);
    point_store(centres->xy, centres->zw, 0, point_of(search->space->alpha, (Rgba){0}));
    for (size_t g = 0; g < groups->count; g++) {
        const SampleRun *part = &parts[g];
        const size_t first = clusters->count, padded = KILN_ROUND_UP(part->count, POINT_BATCH);
        for (size_t i = 0; i < padded; i++) {
            const ColourSample *sample =
                &histogram->samples[part->first + KILN_MIN(i, part->count - 1)];
            point_store(clusters->xy, clusters->zw, first + i, sample->point);
            clusters->weights[first + i] = i < part->count ? sample->weight : 0;
            clusters->best[first + i] = (int32_t)(search->pinned + g);
            colour_sum_add(&clusters->masses[search->pinned + g], sample->point,
                           clusters->weights[first + i]);
        }
        groups->starts[g + 1] = clusters->count += padded;
        const ColourBox box =
            KERNEL_PICK(points_box)(clusters->xy + first, clusters->zw + first, padded);
        point_store(groups->low_xy, groups->low_zw, g, box.low);
        point_store(groups->high_xy, groups->high_zw, g, box.high);
        point_store(centres->xy, centres->zw, search->pinned + g, part->mean);
    }
}

static void finish(Arena *arena, const Clusters *clusters) {
    arena_release(arena, clusters->xy);
    arena_release(arena, clusters->zw);
    arena_release(arena, clusters->weights);
    arena_release(arena, clusters->best);
    arena_release(arena, clusters->second);
    arena_release(arena, clusters->found);
}

// k-means with no regard to the space's levels. It overshoots each mean, which halves the steps.
static void relax(Search *search, int64_t patience) {
    Clusters *clusters = &search->clusters;
    for (int step = 0; step < RELAX_STEP_LIMIT; step++) {
        const ColourSum *masses = clusters->masses;
        for (size_t entry = search->pinned; entry < clusters->centres.count; entry++) {
            if (!masses[entry].weight)
                continue;
            ColourPoint mean = colour_sum_mean(&masses[entry]);
            const ColourPoint old = entry_point(search, entry);
            for (int axis = 0; axis < 3 && step; axis++) {
                const int beyond = mean.at[axis] + (mean.at[axis] - old.at[axis]) * 3 / 4;
                mean.at[axis] = (int16_t)KILN_CLAMP(beyond, 0, POINT_WHITE);
            }
            point_store(clusters->centres.xy, clusters->centres.zw, entry, mean);
        }
        const int64_t before = clusters->error;
        KERNEL_PICK(clusters_match_best)(clusters);
        if (before - clusters->error <= before / patience)
            break;
    }
}

// One step of k-means within the space.
static void settle(Search *search) {
    Clusters *clusters = &search->clusters;
    ColourSum masses[PALETTE_LIMIT];
    memcpy(masses, clusters->masses, clusters->centres.count * sizeof *masses); // moves change them
    for (size_t entry = search->pinned; entry < clusters->centres.count; entry++) {
        if (!masses[entry].weight)
            continue;
        const ColourPoint mean = colour_sum_mean(&masses[entry]), better = snap(search, mean);
        if (point_distance(mean, better) < point_distance(mean, entry_point(search, entry)))
            KERNEL_PICK(clusters_move)(clusters, entry, better);
    }
}

// Blended and solid pixels never share an entry, so the last of either kind must stay.
static bool may_replace(const Search *search, size_t entry, ColourPoint point) {
    const int kind = entry_point(search, entry).at[3];
    if (search->space->alpha != ALPHA_THREE_WAY || kind == point.at[3])
        return true;
    for (size_t other = 0; other < search->clusters.centres.count; other++)
        if (other != entry && entry_point(search, other).at[3] == kind)
            return true;
    return false;
}

static void try_exchange(Search *search, ColourPoint point, int64_t tolerance) {
    Clusters *clusters = &search->clusters;
    ExchangeTrial trial;
    memset(trial.refunds, 0, clusters->centres.count * sizeof *trial.refunds);
    KERNEL_PICK(clusters_try)(clusters, point, &trial);
    if (!trial.gain)
        return;
    size_t spared = 0;
    int64_t cost = INT64_MAX;
    for (size_t entry = search->pinned; entry < clusters->centres.count; entry++) {
        if (clusters->losses[entry] - trial.refunds[entry] < cost) {
            cost = clusters->losses[entry] - trial.refunds[entry];
            spared = entry;
        }
    }
    if (cost - trial.gain < tolerance && may_replace(search, spared, point)) {
        KERNEL_PICK(clusters_move)(clusters, spared, point);
    }
}

static uint32_t next_noise(Search *search) {
    search->noise = search->noise * 1664525 + 1013904223;
    return search->noise >> 8;
}

// Draws up to `wanted` of the samples, each as often as its share of the error, in no order.
static size_t draw(Search *search, ColourPoint *drawn, size_t wanted) {
    const Clusters *clusters = &search->clusters;
    const int64_t stride = clusters->error / (int64_t)wanted + 1;
    size_t count = 0;
    int64_t until_next = stride / 256 * (next_noise(search) % 256);
    for (size_t i = 0; i < clusters->count; i++) {
        until_next -= clusters->weights[i] * match_distance(clusters->best[i]);
        if (until_next >= 0)
            continue;
        until_next += KILN_ROUND_UP(-until_next, stride);
        const size_t place = next_noise(search) % (count + 1);
        drawn[count++] = drawn[place];
        drawn[place] = point_fetch(clusters->xy, clusters->zw, i);
    }
    return count;
}

static void try_drawn(Arena *arena, Search *search, size_t trials, int64_t tolerance) {
    ColourPoint *drawn = ARENA_NEW(arena, ColourPoint, trials);
    for (size_t i = draw(search, drawn, trials); i-- > 0;)
        try_exchange(search, snap(search, drawn[i]), tolerance);
    arena_release(arena, drawn);
}

static void try_corners(Search *search, int64_t tolerance) {
    ColourSum masses[PALETTE_LIMIT];
    memcpy(masses, search->clusters.masses, search->clusters.centres.count * sizeof *masses);
    for (size_t entry = search->pinned; entry < search->clusters.centres.count; entry++) {
        const unsigned first = next_noise(search);
        for (unsigned corner = first; corner < first + 8 && masses[entry].weight; corner++) {
            ColourPoint point = colour_sum_mean(&masses[entry]);
            for (int axis = 0; axis < 3; axis++) {
                const int half_level = POINT_UNIT << (8 - search->space->bits[axis]) >> 1;
                const int value = point.at[axis] + (corner >> axis & 1 ? half_level : -half_level);
                point.at[axis] = (int16_t)value;
            }
            point = snap(search, point);
            if (point_distance(point, entry_point(search, entry)))
                try_exchange(search, point, tolerance);
        }
    }
}

// Of a few samples, the one at which a further entry would gain most.
static ColourPoint promising_point(Search *search) {
    ColourPoint drawn[KICK_CHOICES] = {0}, chosen = entry_point(search, search->pinned);
    int64_t most = 0;
    for (size_t i = draw(search, drawn, KICK_CHOICES); i-- > 0;) {
        ExchangeTrial trial = {0};
        KERNEL_PICK(clusters_try)(&search->clusters, drawn[i], &trial);
        if (trial.gain > most) {
            most = trial.gain;
            chosen = drawn[i];
        }
    }
    return chosen;
}

// One of the entries that would be missed least.
static size_t cheap_entry(Search *search) {
    size_t chosen = search->pinned;
    int64_t least = INT64_MAX;
    for (size_t entry = search->pinned; entry < search->clusters.centres.count; entry++) {
        const int64_t loss = search->clusters.losses[entry] / 64 * (32 + next_noise(search) % 64);
        if (loss < least) {
            least = loss;
            chosen = entry;
        }
    }
    return chosen;
}

static void kick(Search *search) {
    Clusters *clusters = &search->clusters;
    const Centres before = clusters->centres;
    const int64_t error = clusters->error;
    const ColourPoint point = promising_point(search);
    const size_t entry = cheap_entry(search);
    if (!may_replace(search, entry, point))
        return;
    KERNEL_PICK(clusters_move)(clusters, entry, point);
    relax(search, ROUGHLY);
    if (clusters->error >= error)
        clusters->centres = before;
    KERNEL_PICK(clusters_match)(clusters);
}

static void search_freely(Search *search, const Plan *plan) {
    KERNEL_PICK(clusters_match_best)(&search->clusters);
    relax(search, ROUGHLY);
    KERNEL_PICK(clusters_match)(&search->clusters);
    for (unsigned i = 0; i < plan->kicks; i++)
        kick(search);
    if (plan->kicks)
        relax(search, CLOSELY);
}

static Centres search_in_space(Arena *arena, Search *search, const Plan *plan) {
    Clusters *clusters = &search->clusters;
    const size_t entries = clusters->centres.count;
    for (size_t entry = search->pinned; entry < entries; entry++)
        point_store(clusters->centres.xy, clusters->centres.zw, entry,
                    snap(search, entry_point(search, entry)));
    KERNEL_PICK(clusters_match)(clusters);
    settle(search);
    Centres best = clusters->centres;
    int64_t least_error = clusters->error;
    for (unsigned left = plan->rounds; left-- > 0;) {
        // It falls to 0 for the last eighth of the rounds.
        const int64_t tolerance = least_error / (int64_t)entries / 1000 * plan->tolerance *
                                  (left - KILN_MIN(left, plan->rounds / 8)) / plan->rounds;
        if (plan->trials)
            try_drawn(arena, search, plan->trials * entries, tolerance);
        if (plan->corners)
            try_corners(search, tolerance);
        settle(search);
        if (clusters->error < least_error) {
            least_error = clusters->error;
            best = clusters->centres;
        }
    }
    return best;
}

static int compare_brightness(const void *first, const void *second) {
    const Rgba *a = first, *b = second;
    const int order = a->a != b->a ? ORDER(a->a, b->a) : ORDER(rgba_luma(*a), rgba_luma(*b));
    return order ? order : ORDER(rgba_word(*a), rgba_word(*b));
}

Palette palette_search(Arena *arena, const Image *images, size_t count,
                       const QuantiseSettings *settings) {
    const Plan *plan = &plans[settings->effort][settings->colours > SMALL_PALETTE];
    Histogram histogram =
        histogram_gather(arena, images, count, &settings->space, plan->samples, plan->pixels);
    const bool clear = histogram.has_clear || settings->wants_clear;
    Search *search = ARENA_NEW(arena, Search, 1);
    search->space = &settings->space;
    search->pinned = clear && settings->space.alpha == ALPHA_GRADED;
    start(arena, search, &histogram, settings->colours - clear + search->pinned);
    arena_release(arena, histogram.samples);
    // A large palette's entries lie only a few coarse levels apart, so rounding would undo this.
    if (settings->colours <= SMALL_PALETTE || settings->space.bits[0] == 8)
        search_freely(search, plan);
    const Centres centres = search_in_space(arena, search, plan);

    Palette palette = {.count = clear};
    for (size_t i = search->pinned; i < centres.count; i++)
        palette.colours[palette.count++] =
            point_colour(search->space, point_fetch(centres.xy, centres.zw, i));
    sort_items(palette.colours, palette.count, sizeof(Rgba), compare_brightness);
    finish(arena, &search->clusters);
    arena_release(arena, search);
    return palette;
}
