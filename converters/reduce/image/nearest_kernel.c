#include "converters/reduce/image/lanes.h"

ColourBox KERNEL(points_box)(const AxisPair *xy, const AxisPair *zw, size_t count) {
    PointLanes high = points_load(xy, zw, 0), negated_low = {-high.xy, -high.zw};
    for (size_t i = LANES; i < count; i += LANES) {
        const PointLanes points = points_load(xy, zw, i);
        high = (PointLanes){halves_max(high.xy, points.xy), halves_max(high.zw, points.zw)};
        negated_low = (PointLanes){halves_max(negated_low.xy, -points.xy),
                                   halves_max(negated_low.zw, -points.zw)};
    }
    ColourBox box = {point_fetch(xy, zw, 0), point_fetch(xy, zw, 0)};
    for (int i = 0; i < 2 * LANES; i += 2) {
        for (int axis = 0; axis < 2; axis++) {
            int16_t *low = box.low.at + axis, *top = box.high.at + axis;
            low[0] = (int16_t)KILN_MIN(low[0], -negated_low.xy[i + axis]);
            low[2] = (int16_t)KILN_MIN(low[2], -negated_low.zw[i + axis]);
            top[0] = (int16_t)KILN_MAX(top[0], high.xy[i + axis]);
            top[2] = (int16_t)KILN_MAX(top[2], high.zw[i + axis]);
        }
    }
    return box;
}

// Lists the entries that may be the nearest, or one of the two nearest, to a point in the box.
static size_t shortlist(const Centres *centres, const ColourBox *box, bool two, uint8_t *list) {
    const PointLanes low = points_of(box->low), high = points_of(box->high);
    Lanes furthest = lanes_of(NO_MATCH);
    for (size_t i = 0; i < centres->count; i += LANES) {
        const Lanes far = box_far(low, high, points_load(centres->xy, centres->zw, i));
        furthest = lanes_min(furthest, far << MATCH_INDEX_BITS | lanes_load(centres->tags + i));
    }
    int32_t bound = lanes_least(furthest);
    if (two)
        bound = lanes_least(furthest | ((furthest == bound) & NO_MATCH));

    size_t count = 0;
    for (size_t i = 0; i < centres->count; i += LANES) {
        const Lanes near = box_near(low, high, points_load(centres->xy, centres->zw, i));
        const Lanes tags = lanes_load(centres->tags + i);
        count = lanes_list((near <= match_distance(bound)) & (tags != NO_MATCH), i, list, count);
    }
    return count;
}

static inline Lanes match_entry(const Centres *centres, uint8_t entry, PointLanes points) {
    const PointLanes centre = points_repeat(centres->xy + entry, centres->zw + entry);
    return points_distance(points, centre) << MATCH_INDEX_BITS | lanes_of(centres->tags[entry]);
}

void KERNEL(match_points)(const Centres *centres, const AxisPair *xy, const AxisPair *zw,
                          size_t count, const ColourBox *box, int32_t *best, int32_t *second) {
    uint8_t list[PALETTE_LIMIT];
    const size_t listed = shortlist(centres, box, second, list);
    for (size_t i = 0; i < count; i += LANES) {
        const PointLanes points = points_load(xy, zw, i);
        Lanes least = lanes_of(NO_MATCH), next = least;
        if (second) {
            for (size_t j = 0; j < listed; j++) {
                const Lanes match = match_entry(centres, list[j], points);
                next = lanes_min(next, lanes_max(least, match));
                least = lanes_min(least, match);
            }
            lanes_store(second + i, next);
        } else {
            for (size_t j = 0; j < listed; j++)
                least = lanes_min(least, match_entry(centres, list[j], points));
        }
        lanes_store(best + i, least);
    }
}

size_t KERNEL(list_nearest)(const Centres *centres, const ColourBox *box, uint8_t *list) {
    return shortlist(centres, box, false, list);
}
