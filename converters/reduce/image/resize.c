#include "converters/reduce/image/resize.h"

#include "converters/base/maths.h"

// Red, green and blue in linear light, each times alpha, and alpha.
typedef float Light __attribute__((vector_size(16)));

// Catmull and Rom's cubic, which is sharp and leaves an axis that keeps its size untouched.
static float cubic(float distance) {
    const float x = fabsf(distance);
    if (x < 1)
        return (1.5f * x - 2.5f) * x * x + 1;
    return x < 2 ? ((-0.5f * x + 2.5f) * x - 4) * x + 2 : 0;
}

ResizeTaps *resize_plan_axis(Arena *arena, unsigned from, unsigned to) {
    const float scale = (float)from / (float)to, stretch = fmaxf(scale, 1);
    ResizeTaps *taps = ARENA_NEW(arena, ResizeTaps, to);
    float *weights = ARENA_NEW(arena, float, to *(size_t)(4 * stretch + 2));
    for (unsigned i = 0; i < to; i++) {
        const float centre = ((float)i + 0.5f) * scale - 0.5f;
        const unsigned first = (unsigned)fmaxf(ceilf(centre - 2 * stretch), 0);
        const unsigned last = (unsigned)fminf(centre + 2 * stretch, (float)from - 1);
        taps[i] = (ResizeTaps){first, last - first + 1, weights};
        float total = 0;
        for (unsigned j = 0; j < taps[i].count; j++) {
            weights[j] = cubic(((float)(first + j) - centre) / stretch);
            total += weights[j];
        }
        for (unsigned j = 0; j < taps[i].count; j++)
            *weights++ /= total;
    }
    return taps;
}

// Rounded to 20 bits, which a float holds exactly.
static void make_srgb_curve(float linear[256]) {
    for (int i = 0; i < 256; i++) {
        const double value = i / 255.0;
        const double light =
            value <= 0.04045 ? value / 12.92 : exact_pow((value + 0.055) / 1.055, 2.4);
        linear[i] = (float)(round(light * 0x100000) / 0x100000);
    }
}

static uint8_t encode(const float linear[256], float light) {
    unsigned value = 0;
    for (unsigned step = 128; step; step /= 2)
        value += linear[value + step - 1] + linear[value + step] <= 2 * light ? step : 0;
    return (uint8_t)value;
}

static Rgba colour_of(const float linear[256], Light light) {
    const uint8_t alpha = (uint8_t)KILN_CLAMP(light[3] + 0.5f, 0, 255);
    if (!alpha)
        return (Rgba){0};
    light /= light[3];
    return (Rgba){encode(linear, light[0]), encode(linear, light[1]), encode(linear, light[2]),
                  alpha};
}

// Filters one source row across. `source` is room for its light.
static void filter_row(const float linear[256], const Rgba *pixels, unsigned count, Light *source,
                       const ResizeTaps *across, unsigned width, Light *row) {
    for (size_t x = 0; x < count; x++)
        source[x] = (Light){linear[pixels[x].r], linear[pixels[x].g], linear[pixels[x].b], 1} *
                    (float)pixels[x].a;
    for (size_t x = 0; x < width; x++) {
        Light sum = {0};
        for (size_t i = 0; i < across[x].count; i++)
            sum += source[across[x].first + i] * across[x].weights[i];
        row[x] = sum;
    }
}

Image image_resize(Arena *arena, const Image *image, unsigned width, unsigned height) {
    if (width == image->width && height == image->height)
        return image_crop(arena, image, 0, 0, width, height);
    float linear[256];
    make_srgb_curve(linear);
    const ResizeTaps *across = resize_plan_axis(arena, image->width, width);
    const ResizeTaps *down = resize_plan_axis(arena, image->height, height);

    // A source row adds to the few new rows under way, which take turns in a ring.
    const size_t ring_rows = KILN_MIN(height, 4 * KILN_DIVIDE_UP(height, image->height) + 3);
    Light *ring = ARENA_NEW(arena, Light, (ring_rows + 1) * width + image->width);
    Light *row = ring + ring_rows * width, *source = row + width;
    const Image result = image_new(arena, width, height);
    for (size_t from = 0, done = 0; done < height; from++) {
        filter_row(linear, image->pixels + from * image->width, image->width, source, across, width,
                   row);
        for (size_t y = done; y < height && down[y].first <= from; y++) {
            Light *sums = ring + y % ring_rows * width;
            const size_t tap = from - down[y].first;
            for (size_t x = 0; x < width; x++)
                sums[x] = (tap ? sums[x] : (Light){0}) + row[x] * down[y].weights[tap];
            if (tap + 1 < down[y].count)
                continue;
            for (size_t x = 0; x < width; x++)
                result.pixels[y * width + x] = colour_of(linear, sums[x]);
            done++;
        }
    }
    arena_release(arena, ring);
    return result;
}
