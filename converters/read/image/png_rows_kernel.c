#include <string.h>

#include "converters/read/image/png_rows.h"

typedef enum { FILTER_NONE, FILTER_LEFT, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } Filter;

// One pixel's channels, in the first four lanes.
typedef int16_t Channels __attribute__((vector_size(16)));
typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef uint32_t Words __attribute__((vector_size(16)));

static inline Channels load(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return (Channels)__builtin_shufflevector((Bytes)(Words){word}, (Bytes){0}, 0, 16, 1, 17, 2, 18,
                                             3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

static inline void store(Rgba *to, Channels channels) {
    const Bytes bytes = __builtin_shufflevector((Bytes)channels, (Bytes)channels, 0, 2, 4, 6, 8, 10,
                                                12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    memcpy(to, &bytes, sizeof *to);
}

static inline Channels choose(Channels condition, Channels yes, Channels no) {
    return (condition & yes) | (~condition & no);
}

static inline Channels predict(Filter filter, Channels left, Channels up, Channels corner) {
    if (filter == FILTER_PAETH) {
        // Each pixel waits for the one before, so this has fewer steps from `left` than the three
        // distances of the specification. The tests compare the two for every three values.
        const Channels turn = corner + corner + corner - up - left, is_lower = left < up;
        const Channels low = choose(is_lower, left, up), high = choose(is_lower, up, left);
        return choose(turn > low, choose(high > turn, corner, low), high);
    }
    if (filter == FILTER_AVERAGE)
        return (left + up) >> 1;
    if (filter == FILTER_UP)
        return up;
    return filter == FILTER_LEFT ? left : (Channels){0};
}

// Inlined once for each filter, so that none of them tests it for each pixel.
__attribute__((always_inline)) static inline void unfilter_row(Filter filter, const uint8_t *raw,
                                                               size_t channels, const Rgba *above,
                                                               Rgba *row, size_t width) {
    const Channels opaque = {0, 0, 0, channels == 3 ? 255 : 0};
    Channels left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++) {
        const Channels up = above ? load(above + x) : (Channels){0};
        left = (load(raw + x * channels) + predict(filter, left, up, corner)) & 255;
        corner = up;
        store(row + x, left | opaque);
    }
}

bool KERNEL(png_unfilter)(const uint8_t *raw, size_t channels, const Image *image) {
    const size_t width = image->width;
    for (size_t y = 0; y < image->height; y++, raw += width * channels) {
        Rgba *row = image->pixels + y * width;
        const Rgba *above = y ? row - width : NULL;
        switch (*raw++) {
        case FILTER_NONE:
            unfilter_row(FILTER_NONE, raw, channels, above, row, width);
            break;
        case FILTER_LEFT:
            unfilter_row(FILTER_LEFT, raw, channels, above, row, width);
            break;
        case FILTER_UP:
            unfilter_row(FILTER_UP, raw, channels, above, row, width);
            break;
        case FILTER_AVERAGE:
            unfilter_row(FILTER_AVERAGE, raw, channels, above, row, width);
            break;
        case FILTER_PAETH:
            unfilter_row(FILTER_PAETH, raw, channels, above, row, width);
            break;
        default:
            return false;
        }
    }
    return true;
}
