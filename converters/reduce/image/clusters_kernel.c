#include "converters/reduce/image/clusters.h"
#include "converters/reduce/image/lanes.h"

static size_t groups_in_reach(const SampleGroups *groups, ColourPoint point, uint8_t *list) {
    const PointLanes points = points_of(point);
    size_t count = 0;
    for (size_t i = 0; i < groups->count; i += LANES) {
        const Lanes near = box_near(points_load(groups->low_xy, groups->low_zw, i),
                                    points_load(groups->high_xy, groups->high_zw, i), points);
        count = lanes_list(near <= lanes_load(groups->reach + i), i, list, count);
    }
    return count;
}

void KERNEL(clusters_try)(const Clusters *clusters, ColourPoint point, ExchangeTrial *trial) {
    enum { RUN = 64 }; // samples are sifted a bit mask at a time, which spares branches
    const PointLanes points = points_of(point);
    uint8_t list[PALETTE_LIMIT];
    const size_t listed = groups_in_reach(&clusters->groups, point, list);
    int64_t gain = 0;
    for (size_t g = 0; g < listed; g++) {
        const size_t end = clusters->groups.starts[list[g] + 1];
        for (size_t first = clusters->groups.starts[list[g]]; first < end; first += RUN) {
            int32_t distances[RUN];
            uint64_t touched = 0;
            for (size_t i = 0; i < KILN_MIN(RUN, end - first); i += LANES) {
                const Lanes distance =
                    points_distance(points, points_load(clusters->xy, clusters->zw, first + i));
                const Lanes second = lanes_load(clusters->second + first + i) >> MATCH_INDEX_BITS;
                lanes_store(distances + i, distance);
                touched |= (uint64_t)lanes_true(distance < second) << i;
            }
            for (; touched; touched &= touched - 1) {
                const size_t offset = (size_t)__builtin_ctzll(touched), i = first + offset;
                const int32_t kept = KILN_MAX(distances[offset], match_distance(clusters->best[i]));
                gain += clusters->weights[i] * (kept - distances[offset]);
                trial->refunds[match_index(clusters->best[i])] +=
                    clusters->weights[i] * (match_distance(clusters->second[i]) - kept);
            }
        }
    }
    trial->gain = gain;
}

static inline void tally(Clusters *clusters, size_t sample, int64_t weight) {
    const int32_t best = clusters->best[sample], second = clusters->second[sample];
    clusters->error += weight * match_distance(best);
    clusters->losses[match_index(best)] += weight * (match_distance(second) - match_distance(best));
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
    for (size_t i = 0; i < queue->count; i++) {
        const size_t sample = queue->samples[i];
        tally(clusters, sample, -clusters->weights[sample]);
        clusters->best[sample] = best[i];
        clusters->second[sample] = second[i];
        tally(clusters, sample, clusters->weights[sample]);
    }
    queue->count = 0;
}

// Matches again the samples that have `entry` as one of their two, or might have it at `point`.
static void match_around(Clusters *clusters, size_t entry, ColourPoint point) {
    const PointLanes points = points_of(point);
    uint8_t list[PALETTE_LIMIT];
    const size_t listed = groups_in_reach(&clusters->groups, point, list);
    Queue queue;
    queue.count = 0;
    for (size_t g = 0; g < listed; g++) {
        const size_t *bounds = clusters->groups.starts + list[g];
        for (size_t i = bounds[0]; i < bounds[1]; i += LANES) {
            const Lanes distance =
                points_distance(points, points_load(clusters->xy, clusters->zw, i));
            const Lanes match = distance << MATCH_INDEX_BITS | (int32_t)entry;
            for (unsigned bits = lanes_true(match <= lanes_load(clusters->second + i)); bits;
                 bits &= bits - 1)
                queue.samples[queue.count++] = (uint32_t)i + (unsigned)__builtin_ctz(bits);
            if (queue.count > QUEUE_LIMIT - POINT_BATCH)
                match_queue(clusters, &queue);
        }
    }
    match_queue(clusters, &queue);
    for (size_t g = 0; g < listed; g++)
        measure_reach(clusters, list[g]);
}

void KERNEL(clusters_move)(Clusters *clusters, size_t entry, ColourPoint point) {
    Centres *centres = &clusters->centres;
    const ColourPoint old = point_fetch(centres->xy, centres->zw, entry);
    point_store(centres->xy, centres->zw, entry, point);
    match_around(clusters, entry, old);
    match_around(clusters, entry, point);
}

void KERNEL(clusters_match)(Clusters *clusters) {
    const SampleGroups *groups = &clusters->groups;
    for (size_t g = 0; g < groups->count; g++) {
        const size_t first = groups->starts[g], count = groups->starts[g + 1] - first;
        const ColourBox box = {point_fetch(groups->low_xy, groups->low_zw, g),
                               point_fetch(groups->high_xy, groups->high_zw, g)};
        const AxisPair *xy = clusters->xy + first, *zw = clusters->zw + first;
        int32_t *best = clusters->best + first, *second = clusters->second + first;
        KERNEL(match_points)(&clusters->centres, xy, zw, count, &box, best, second);
        measure_reach(clusters, g);
    }
    int64_t error = 0;
    memset(clusters->losses, 0, sizeof clusters->losses);
    for (size_t i = 0; i < clusters->count; i++) {
        const int32_t distance = match_distance(clusters->best[i]);
        error += clusters->weights[i] * distance;
        clusters->losses[match_index(clusters->best[i])] +=
            clusters->weights[i] * (match_distance(clusters->second[i]) - distance);
    }
    clusters->error = error;
}
