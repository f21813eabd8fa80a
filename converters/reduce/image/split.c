#include "converters/reduce/image/split.h"

static SampleRun measure(const ColourSample *samples, size_t first, size_t count,
                         AlphaModel model) {
    ColourSum mass = {0};
    int64_t squares[POINT_AXES] = {0};
    const ColourPoint origin = samples[first].point;
    const ColourSample *sample = samples + first;
    do { // a part is never empty
        mass.weight += sample->weight;
#pragma GCC unroll 4
        for (int axis = 0; axis < POINT_AXES; axis++) {
            const int offset = sample->point.at[axis] - origin.at[axis];
            mass.sum[axis] += offset * sample->weight;
            squares[axis] += offset * offset * sample->weight;
        }
    } while (++sample < samples + first + count);
    SampleRun part = {first, count};
    for (int axis = 0; axis < POINT_AXES; axis++) {
        const double sum = (double)mass.sum[axis];
        const double spread = (double)squares[axis] - sum * sum / (double)mass.weight;
        // Rounded down, so that samples lie both above it and not above it.
        part.mean.at[axis] =
            (int16_t)((mass.sum[axis] + origin.at[axis] * mass.weight) / mass.weight);
        const bool mixed = model == ALPHA_THREE_WAY && axis == 3 && squares[axis];
        if (squares[axis] && (spread > part.error || mixed)) {
            part.error = spread;
            part.axis = axis;
        }
    }
    return part;
}

// Moves the samples that are not above the mean to the front, and gives their number.
static size_t partition(ColourSample *samples, const SampleRun *part) {
    ColourSample *run = samples + part->first;
    size_t low = 0;
    for (size_t i = 0; i < part->count; i++) {
        const ColourSample sample = run[i];
        run[i] = run[low];
        run[low] = sample;
        low += sample.point.at[part->axis] <= part->mean.at[part->axis];
    }
    return low;
}

size_t split_samples(ColourSample *samples, size_t count, AlphaModel model, SampleRun *parts,
                     size_t limit) {
    parts[0] = measure(samples, 0, count, model);
    size_t made = 1;
    for (; made < limit; made++) {
        SampleRun *worst = parts;
        for (size_t i = 1; i < made; i++)
            if (parts[i].error > worst->error)
                worst = &parts[i];
        if (worst->error <= 0)
            break;
        const size_t low = partition(samples, worst);
        parts[made] = measure(samples, worst->first + low, worst->count - low, model);
        *worst = measure(samples, worst->first, low, model);
    }
    return made;
}
