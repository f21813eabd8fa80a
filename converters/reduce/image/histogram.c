#include "converters/reduce/image/histogram.h"

#include <string.h>

#include "converters/reduce/image/alpha.h"

// A cell's key holds a byte for each axis, of which `mask` keeps the high bits.
typedef struct {
    uint32_t mask;
    unsigned coarsenings;
    size_t count, limit;
    uint32_t *keys;
    ColourSum *masses;
    uint16_t *slots; // open addressing: a cell's index plus 1, or 0
    unsigned slot_bits;
    uint32_t key_of[3][256];
    uint8_t alpha_of[256];
} Cells;

enum { FEWEST_SLOTS = 16384 }; // a sparse table makes the first probe the last

static inline ColourSum *mass_of(Cells *cells, uint32_t key) {
    key &= cells->mask;
    uint32_t slot = key * 0x9E3779B1u >> (32 - cells->slot_bits);
    for (; cells->slots[slot]; slot = (slot + 1) & ((1u << cells->slot_bits) - 1))
        if (cells->keys[cells->slots[slot] - 1] == key)
            return &cells->masses[cells->slots[slot] - 1];
    cells->keys[cells->count] = key;
    cells->masses[cells->count] = (ColourSum){0};
    cells->slots[slot] = (uint16_t)++cells->count;
    return &cells->masses[cells->count - 1];
}

// Doubles the cells along one axis, each in turn.
static void coarsen(Cells *cells) {
    static const unsigned axis_order[POINT_AXES] = {2, 0, 1, 3};
    const unsigned shift = 8 * axis_order[cells->coarsenings++ % POINT_AXES];
    const uint32_t kept = cells->mask & 0xFFu << shift;
    cells->mask ^= kept & -kept;

    const size_t old_count = cells->count;
    cells->count = 0;
    memset(cells->slots, 0, sizeof *cells->slots << cells->slot_bits);
    for (size_t i = 0; i < old_count; i++) {
        const ColourSum old = cells->masses[i];
        ColourSum *mass = mass_of(cells, cells->keys[i]);
        for (int axis = 0; axis < POINT_AXES; axis++)
            mass->sum[axis] += old.sum[axis];
        mass->weight += old.weight;
    }
}

// Positions are scaled so that cell walls fall on, and halfway between, the levels of the space.
static void make_tables(Cells *cells, const ColourSpace *space) {
    for (unsigned value = 0; value < 256; value++)
        cells->alpha_of[value] = alpha_snap(space->alpha, (uint8_t)value);
    cells->mask = 0xFF000000;
    for (unsigned axis = 0; axis < 3; axis++) {
        const unsigned spare_bits = 8u - space->bits[axis];
        const unsigned top = space->zero_filled ? 255 : 256 - (1u << spare_bits);
        for (unsigned value = 0; value < 256; value++)
            cells->key_of[axis][value] = value * top / 255 << 8 * axis;
        const unsigned half_level = KILN_DIVIDE_UP(1u << spare_bits, 2);
        cells->mask |= (256 - half_level) << 8 * axis;
    }
}

// Inlined for graded alpha and for the rest, whose points cost far less to find. Gives whether any
// pixel is clear.
__attribute__((always_inline)) static inline bool add_pixels(Cells *cells, const Image *image,
                                                             AlphaModel model, size_t stride) {
    bool has_clear = false;
    for (size_t at = 0, area = image_area(image); at < area; at += stride) {
        const Rgba *pixel = &image->pixels[at];
        const Rgba colour = {pixel->r, pixel->g, pixel->b, cells->alpha_of[pixel->a]};
        if (!colour.a) {
            has_clear = true;
            continue;
        }
        const ColourPoint point = point_of(model, colour);
        uint32_t key = (uint32_t)colour.a << 24;
        key |= cells->key_of[0][(uint16_t)point.at[0] / POINT_UNIT];
        key |= cells->key_of[1][(uint16_t)point.at[1] / POINT_UNIT];
        key |= cells->key_of[2][(uint16_t)point.at[2] / POINT_UNIT];
        colour_sum_add(mass_of(cells, key), point, (int64_t)stride);
        while (cells->count > cells->limit)
            coarsen(cells);
    }
    return has_clear;
}

// A prime that does not divide the width, so that it falls on every column, and on every part of a
// dither pattern. A stray clear or blended pixel needs an entry, so then none is passed over.
static size_t stride_for(const Image *image, size_t enough) {
    static const uint8_t primes[] = {31, 23, 19, 17, 13, 11, 7, 5, 3};
    for (size_t i = 0; i < KILN_COUNT(primes); i++)
        if (image_area(image) / primes[i] >= enough && image->width % primes[i])
            return image_is_opaque(image) ? primes[i] : 1;
    return 1;
}

Histogram histogram_gather(Arena *arena, const Image *images, size_t count,
                           const ColourSpace *space, size_t limit, size_t enough) {
    Cells cells = {.limit = limit};
    while ((size_t)1 << cells.slot_bits < KILN_MAX(3 * limit, FEWEST_SLOTS))
        cells.slot_bits++;
    cells.slots = ARENA_NEW(arena, uint16_t, (size_t)1 << cells.slot_bits);
    cells.keys = arena_resize(arena, NULL, limit + 1, sizeof *cells.keys);
    cells.masses = arena_resize(arena, NULL, limit + 1, sizeof *cells.masses);
    make_tables(&cells, space);

    Histogram histogram = {0};
    for (const Image *image = images; image < images + count; image++) {
        const size_t stride = stride_for(image, enough);
        histogram.has_clear |= space->alpha == ALPHA_GRADED
                                   ? add_pixels(&cells, image, ALPHA_GRADED, stride)
                                   : add_pixels(&cells, image, ALPHA_THREE_WAY, stride);
    }
    histogram.count = cells.count;
    histogram.samples = ARENA_NEW(arena, ColourSample, cells.count);
    for (size_t i = 0; i < cells.count; i++)
        histogram.samples[i] =
            (ColourSample){colour_sum_mean(&cells.masses[i]), cells.masses[i].weight};
    arena_release(arena, cells.slots);
    arena_release(arena, cells.keys);
    arena_release(arena, cells.masses);
    return histogram;
}
