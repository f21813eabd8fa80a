// k-means on two levels: each region goes to the palette that shows it best, and each entry moves
// to the mean of what it then stands for. A region is first reduced to a few weighted points,
// which makes trying it on a palette a matter of nanoseconds.
#include <string.h>

#include "converters/reduce/image/grouping.h"
#include "converters/reduce/image/nearest.h"
#include "converters/reduce/image/palette_groups.h"
#include "converters/reduce/image/split.h"

enum { SUMMARY_POINTS = 16, MOST_ENTRIES = 16 };

typedef struct {
    AxisPair xy[SUMMARY_POINTS], zw[SUMMARY_POINTS];
    int64_t weights[SUMMARY_POINTS]; // 0 for padding
    ColourBox box;
    bool has_clear;
    int64_t error; // on its group's palette
} Summary;

typedef struct {
    const QuantiseSettings *settings;
    Summary *regions;
    size_t count;
    uint8_t *groups;
    Centres palettes[PALETTE_GROUP_LIMIT];
    unsigned palette_count;
    ColourSample *scratch; // room for every region's points
} Grouping;

static void summarise(const QuantiseSettings *settings, RegionPixels region, Summary *summary) {
    enum { MOST_SAMPLES = 256, FEWEST_SAMPLES = 80 };
    const AlphaModel model = settings->space.alpha;
    ColourSample samples[MOST_SAMPLES];
    // An odd stride falls on every column of a tile.
    const size_t stride = (region.count / FEWEST_SAMPLES - (region.count >= FEWEST_SAMPLES)) | 1;
    size_t count = 0;
    for (size_t at = 0; at < region.count && count < MOST_SAMPLES; at += stride) {
        Rgba colour = region.pixels[at];
        colour.a = colour.a == 255 ? 255 : alpha_snap(model, colour.a);
        summary->has_clear |= !colour.a;
        if (colour.a)
            samples[count++] = (ColourSample){point_of(model, colour), (int64_t)stride};
    }
    SampleRun parts[SUMMARY_POINTS] = {0};
    const size_t made = count ? split_samples(samples, count, model, parts, SUMMARY_POINTS) : 0;
    for (size_t i = 0; i < SUMMARY_POINTS; i++) {
        point_store(summary->xy, summary->zw, i, parts[i < made ? i : 0].mean);
        summary->weights[i] = i < made ? (int64_t)(parts[i].count * stride) : 0;
    }
    summary->box = KERNEL_PICK(points_box)(summary->xy, summary->zw, SUMMARY_POINTS);
}

static int64_t error_on(const Summary *region, const Centres *palette, int32_t *matches) {
    KERNEL_PICK(match_points)
    (palette, region->xy, region->zw, SUMMARY_POINTS, &region->box, matches, NULL);
    int64_t error = 0;
    for (size_t i = 0; i < SUMMARY_POINTS; i++)
        error += region->weights[i] * match_distance(matches[i]);
    return error;
}

// Moves a group's entries to the means of their points, and sets its regions' errors.
static void relax(Grouping *grouping, unsigned group, unsigned steps) {
    Centres *palette = &grouping->palettes[group];
    for (unsigned step = 0; step <= steps; step++) {
        ColourSum sums[MOST_ENTRIES] = {0};
        for (size_t i = 0; i < grouping->count; i++) {
            Summary *region = &grouping->regions[i];
            int32_t matches[SUMMARY_POINTS];
            if (grouping->groups[i] != group)
                continue;
            region->error = error_on(region, palette, matches);
            for (size_t j = 0; step < steps && j < SUMMARY_POINTS; j++)
                colour_sum_add(&sums[match_index(matches[j])],
                               point_fetch(region->xy, region->zw, j), region->weights[j]);
        }
        for (size_t entry = 0; entry < palette->count; entry++)
            if (sums[entry].weight)
                point_store(palette->xy, palette->zw, entry, colour_sum_mean(&sums[entry]));
    }
}

// Makes a group's palette anew, so that no entry stays where a region that has left put it.
static void refit(Grouping *grouping, unsigned group) {
    size_t count = 0;
    bool has_clear = false;
    for (size_t i = 0; i < grouping->count; i++) {
        const Summary *region = &grouping->regions[i];
        if (grouping->groups[i] != group)
            continue;
        has_clear |= region->has_clear;
        for (size_t j = 0; j < SUMMARY_POINTS && region->weights[j]; j++)
            grouping->scratch[count++] =
                (ColourSample){point_fetch(region->xy, region->zw, j), region->weights[j]};
    }
    SampleRun parts[MOST_ENTRIES] = {0};
    const size_t made =
        count ? split_samples(grouping->scratch, count, grouping->settings->space.alpha, parts,
                              grouping->settings->colours - has_clear)
              : 1;
    Centres *palette = &grouping->palettes[group];
    centres_init(palette, made);
    for (size_t i = 0; i < made; i++)
        point_store(palette->xy, palette->zw, i, parts[i].mean);
    relax(grouping, group, 1);
}

// Gives a group every region that its palette shows better.
static void offer(Grouping *grouping, unsigned group) {
    for (size_t i = 0; i < grouping->count; i++) {
        Summary *region = &grouping->regions[i];
        int32_t matches[SUMMARY_POINTS];
        if (grouping->groups[i] == group)
            continue;
        const int64_t error = error_on(region, &grouping->palettes[group], matches);
        if (error < region->error) {
            region->error = error;
            grouping->groups[i] = (uint8_t)group;
        }
    }
}

// A new group grows from the worst region of the group with the most error. False if no group has
// two regions and any error.
static bool add_group(Grouping *grouping) {
    int64_t totals[PALETTE_GROUP_LIMIT] = {0};
    size_t members[PALETTE_GROUP_LIMIT] = {0}, worst[PALETTE_GROUP_LIMIT] = {0};
    for (size_t i = 0; i < grouping->count; i++) {
        const unsigned group = grouping->groups[i];
        if (!members[group]++ || grouping->regions[i].error > grouping->regions[worst[group]].error)
            worst[group] = i;
        totals[group] += grouping->regions[i].error;
    }
    unsigned parent = 0;
    for (unsigned group = 0; group < grouping->palette_count; group++) {
        totals[group] = members[group] > 1 ? totals[group] : 0;
        parent = totals[group] > totals[parent] ? group : parent;
    }
    if (!totals[parent])
        return false;
    const unsigned added = grouping->palette_count++;
    grouping->groups[worst[parent]] = (uint8_t)added;
    for (int round = 0; round < 2; round++) {
        refit(grouping, added);
        offer(grouping, added);
    }
    refit(grouping, added);
    refit(grouping, parent);
    return true;
}

void group_by_likeness(Arena *arena, const RegionPixels *regions, size_t count,
                       const QuantiseSettings *settings, unsigned limit, uint8_t *groups) {
    static const unsigned rounds[] = {[EFFORT_FAST] = 1, [EFFORT_NORMAL] = 4, [EFFORT_BEST] = 24};
    Grouping *grouping = ARENA_NEW(arena, Grouping, 1);
    grouping->settings = settings;
    grouping->regions = ARENA_NEW(arena, Summary, count);
    grouping->count = count;
    grouping->groups = memset(groups, 0, count);
    grouping->palette_count = 1;
    grouping->scratch = arena_resize(arena, NULL, count * SUMMARY_POINTS, sizeof(ColourSample));
    for (size_t i = 0; i < count; i++)
        summarise(settings, regions[i], &grouping->regions[i]);

    refit(grouping, 0);
    while (grouping->palette_count < limit && add_group(grouping)) {
    }
    for (unsigned round = 0; round < rounds[settings->effort]; round++) {
        for (unsigned group = 0; group < grouping->palette_count; group++)
            offer(grouping, group);
        for (unsigned group = 0; group < grouping->palette_count; group++)
            relax(grouping, group, 2);
    }
    arena_release(arena, grouping->scratch);
    arena_release(arena, grouping->regions);
    arena_release(arena, grouping);
}
