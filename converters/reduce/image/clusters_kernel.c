#include "converters/reduce/image/clusters.h"
#include "converters/reduce/image/lanes.h"

enum { RUN = 64 }; // groups and samples are sifted a bit mask at a time, which spares branches

static inline Lanes in_reach(const SampleGroups *groups, size_t first, PointLanes points) {
    return box_near(points_load(groups->low_xy, groups->low_zw, first),
                    points_load(groups->high_xy, groups->high_zw, first),
                    points) <= lanes_load(groups->reach + first);
}

// Lists the groups that either point is in reach of. `other` may be NULL.
static inline size_t groups_in_reach(const SampleGroups *groups, PointLanes points,
                                     const PointLanes *other, uint8_t *list) {
    size_t count = 0;
    for (size_t first = 0; first < groups->count; first += RUN) {
        uint64_t found = 0;
        for (size_t i = 0; i < KILN_MIN(RUN, groups->count - first); i += LANES) {
            Lanes near = in_reach(groups, first + i, points);
            if (other)
                near |= in_reach(groups, first + i, *other);
            found |= (uint64_t)lanes_true(near) << i;
        }
        for (; found; found &= found - 1)
            list[count++] = (uint8_t)(first + (size_t)__builtin_ctzll(found));
    }
    return count;
}

void KERNEL(clusters_try)(const Clusters *clusters, ColourPoint point, ExchangeTrial *trial) {
    const PointLanes points = points_of(point);
    uint8_t list[PALETTE_LIMIT];
    const size_t listed = groups_in_reach(&clusters->groups, points, NULL, list);
    int64_t gain = 0;
    for (size_t g = 0; g < listed; g++) {
        const size_t end = clusters->groups.starts[list[g] + 1];
        for (size_t first = clusters->groups.starts[list[g]]; first < end; first += RUN) {
            int32_t gains[RUN], refunds[RUN];
            uint64_t touched = 0;
            for (size_t i = 0; i < KILN_MIN(RUN, end - first); i += LANES) {
                const Lanes distance =
                    points_distance(points, points_load(clusters->xy, clusters->zw, first + i));
                const Lanes best = lanes_load(clusters->best + first + i) >> MATCH_INDEX_BITS;
                const Lanes second = lanes_load(clusters->second + first + i) >> MATCH_INDEX_BITS;
                const Lanes kept = lanes_max(distance, best);
                lanes_store(gains + i, kept - distance);
                lanes_store(refunds + i, second - kept);
                touched |= (uint64_t)lanes_true(distance < second) << i;
            }
            const int64_t *const weights = clusters->weights + first;
            const int32_t *const best = clusters->best + first;
            for (; touched; touched &= touched - 1) {
                const size_t i = (size_t)__builtin_ctzll(touched);
                const int64_t weight = weights[i];
                gain += weight * gains[i];
                trial->refunds[match_index(best[i])] += weight * refunds[i];
            }
        }
    }
    trial->gain = gain;
}

static void move_mass(Clusters *clusters, size_t sample, uint8_t from, uint8_t to) {
    const ColourPoint point = point_fetch(clusters->xy, clusters->zw, sample);
    colour_sum_add(&clusters->masses[from], point, -clusters->weights[sample]);
    colour_sum_add(&clusters->masses[to], point, clusters->weights[sample]);
}

static inline void rematch(Clusters *clusters, size_t sample, int32_t best, int32_t second) {
    const int32_t old = clusters->best[sample], old_second = clusters->second[sample];
    const int64_t weight = clusters->weights[sample];
    clusters->error += weight * (match_distance(best) - match_distance(old));
    clusters->losses[match_index(old)] -=
        weight * (match_distance(old_second) - match_distance(old));
    clusters->losses[match_index(best)] += weight * (match_distance(second) - match_distance(best));
    if (match_index(best) != match_index(old))
        move_mass(clusters, sample, match_index(old), match_index(best));
    clusters->best[sample] = best;
    clusters->second[sample] = second;
}

static void measure_reach(Clusters *clusters, size_t group) {
    SampleGroups *groups = &clusters->groups;
    Lanes furthest = {0};
    for (size_t i = groups->starts[group]; i < groups->starts[group + 1]; i += LANES)
        furthest = lanes_max(furthest, lanes_load(clusters->second + i));
    groups->reach[group] = match_distance(-lanes_least(-furthest));
}

// Samples that are waiting to be matched again, gathered so as to fill the lanes.
enum { QUEUE_LIMIT = 256 };
typedef struct {
    size_t count;
    uint32_t samples[QUEUE_LIMIT];
} Queue;

static void match_queue(Clusters *clusters, Queue *queue) {
    if (!queue->count)
        return;
    AxisPair xy[QUEUE_LIMIT], zw[QUEUE_LIMIT];
    int32_t best[QUEUE_LIMIT], second[QUEUE_LIMIT];
    const size_t padded = KILN_ROUND_UP(queue->count, POINT_BATCH);
    for (size_t i = 0; i < padded; i++) {
        const size_t sample = queue->samples[KILN_MIN(i, queue->count - 1)];
        xy[i] = clusters->xy[sample];
        zw[i] = clusters->zw[sample];
    }
    const ColourBox box = KERNEL(points_box)(xy, zw, padded);
    KERNEL(match_points)(&clusters->centres, xy, zw, padded, &box, best, second);
    for (size_t i = 0; i < queue->count; i++)
        rematch(clusters, queue->samples[i], best[i], second[i]);
    queue->count = 0;
}

// Where the moved entry is no further than a sample's second match, it is one of the sample's two,
// and the other is known. Where it was one of the two and is now further, all must be tried again.
static inline void move_within(Clusters *clusters, size_t first, size_t end, int32_t entry,
                               PointLanes points, Queue *queue) {
    int32_t nearer[RUN], further[RUN];
    uint64_t kept = 0, lost = 0;
    for (size_t i = 0; i < end - first; i += LANES) {
        const Lanes best = lanes_load(clusters->best + first + i);
        const Lanes second = lanes_load(clusters->second + first + i);
        const Lanes match =
            points_distance(points, points_load(clusters->xy, clusters->zw, first + i))
                << MATCH_INDEX_BITS |
            entry;
        const Lanes was_best = (best & UINT8_MAX) == entry, stays = match <= second;
        const Lanes other = best ^ ((best ^ second) & was_best);
        lanes_store(nearer + i, lanes_min(match, other));
        lanes_store(further + i, lanes_max(match, other));
        kept |= (uint64_t)lanes_true(stays) << i;
        lost |= (uint64_t)lanes_true(~stays & (was_best | ((second & UINT8_MAX) == entry))) << i;
    }
    for (; kept; kept &= kept - 1) {
        const size_t i = (size_t)__builtin_ctzll(kept);
        rematch(clusters, first + i, nearer[i], further[i]);
    }
    for (; lost; lost &= lost - 1)
        queue->samples[queue->count++] = (uint32_t)first + (unsigned)__builtin_ctzll(lost);
    if (queue->count > QUEUE_LIMIT - RUN)
        match_queue(clusters, queue);
}

void KERNEL(clusters_move)(Clusters *clusters, size_t entry, ColourPoint point) {
    Centres *centres = &clusters->centres;
    const PointLanes old = points_of(point_fetch(centres->xy, centres->zw, entry));
    const PointLanes points = points_of(point);
    point_store(centres->xy, centres->zw, entry, point);
    uint8_t list[PALETTE_LIMIT];
    const size_t listed = groups_in_reach(&clusters->groups, points, &old, list);
    Queue queue;
    queue.count = 0;
    for (size_t g = 0; g < listed; g++) {
        const size_t *bounds = clusters->groups.starts + list[g];
        for (size_t first = bounds[0]; first < bounds[1]; first += RUN)
            move_within(clusters, first, KILN_MIN(first + RUN, bounds[1]), (int32_t)entry, points,
                        &queue);
    }
    match_queue(clusters, &queue);
    for (size_t g = 0; g < listed; g++)
        measure_reach(clusters, list[g]);
}

// Gives the group's error. `second` is NULL, or all the samples' second matches.
static int64_t match_group(Clusters *clusters, size_t group, int32_t *second) {
    const SampleGroups *groups = &clusters->groups;
    const size_t first = groups->starts[group], end = groups->starts[group + 1];
    const ColourBox box = {point_fetch(groups->low_xy, groups->low_zw, group),
                           point_fetch(groups->high_xy, groups->high_zw, group)};
    int32_t *const best = clusters->best, *const found = clusters->found;
    KERNEL(match_points)
    (&clusters->centres, clusters->xy + first, clusters->zw + first, end - first, &box,
     found + first, second ? second + first : NULL);
    int64_t error = 0;
    for (size_t i = first; i < end; i += LANES) {
        const Lanes changed = (lanes_load(best + i) ^ lanes_load(found + i)) & UINT8_MAX;
        for (unsigned bits = lanes_true(changed != 0); bits; bits &= bits - 1) {
            const size_t sample = i + (size_t)__builtin_ctz(bits);
            move_mass(clusters, sample, match_index(best[sample]), match_index(found[sample]));
        }
        lanes_store(best + i, lanes_load(found + i));
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            error += clusters->weights[i + lane] * match_distance(found[i + lane]);
    }
    return error;
}

void KERNEL(clusters_match_best)(Clusters *clusters) {
    clusters->error = 0;
    for (size_t g = 0; g < clusters->groups.count; g++)
        clusters->error += match_group(clusters, g, NULL);
}

void KERNEL(clusters_match)(Clusters *clusters) {
    clusters->error = 0;
    for (size_t g = 0; g < clusters->groups.count; g++) {
        clusters->error += match_group(clusters, g, clusters->second);
        measure_reach(clusters, g);
    }
    memset(clusters->losses, 0, sizeof clusters->losses);
    for (size_t i = 0; i < clusters->count; i++)
        clusters->losses[match_index(clusters->best[i])] +=
            clusters->weights[i] *
            (match_distance(clusters->second[i]) - match_distance(clusters->best[i]));
}
