#include "converters/reduce/video/scale_kernel.h"

#include "converters/reduce/video/lanes.h"

static void filter_down(const VideoPlane *from, const ResizeTaps *taps, float *row) {
    for (size_t x = 0; x < from->width; x += 8) {
        const uint8_t *samples = from->samples + taps->first * from->stride + x;
        EightFloats sum = {0};
        for (size_t i = 0; i < taps->count; i++)
            sum += eight_from_bytes(samples + i * from->stride) * taps->weights[i];
        FLOATS_AT(row + x) = sum;
    }
}

static void filter_across(const float *from, const ResizeTaps *taps, size_t width, float *row) {
    for (size_t x = 0; x < width; x++, taps++) {
        const float *samples = from + taps->first;
        EightFloats sums = {0};
        size_t i = 0;
        for (; i + 8 <= taps->count; i += 8)
            sums += FLOATS_AT(samples + i) * FLOATS_AT(taps->weights + i);
        row[x] = eight_sum(&sums);
        for (; i < taps->count; i++)
            row[x] += samples[i] * taps->weights[i];
    }
}

void KERNEL(plane_scale)(const PlaneScaling *scaling, const VideoPlane *from,
                         const VideoPlane *to) {
    const float *row = scaling->across ? scaling->row : scaling->wide_row;
    for (unsigned y = 0; y < to->height; y++) {
        const ResizeTaps same = {.first = y, .count = 1, .weights = &(float){1}};
        filter_down(from, scaling->down ? &scaling->down[y] : &same, scaling->wide_row);
        if (scaling->across)
            filter_across(scaling->wide_row, scaling->across, to->width, scaling->row);
        for (size_t x = 0; x < to->width; x += 8) {
            EightFloats levels = FLOATS_AT(row + x) * scaling->gain + (scaling->offset + 0.5F);
            levels = EIGHT_MAX(levels, EIGHT_OF(0));
            levels = EIGHT_MIN(levels, EIGHT_OF(UINT8_MAX));
            const EightShorts shorts = __builtin_convertvector(EIGHT_TO_INTS(levels), EightShorts);
            const EightBytes bytes = __builtin_convertvector(shorts, EightBytes);
            memcpy(to->samples + y * to->stride + x, &bytes, sizeof bytes);
        }
    }
}
