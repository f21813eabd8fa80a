#include "converters/reduce/image/remap.h"

#include <string.h>

#include "converters/reduce/image/grid.h"

// Where dithered pixels go: onto a palette as `indices`, or without one, into `pixels`.
typedef struct {
    const ColourSpace *space;
    Snapper snapper;
    const Palette *palette;
    ColourGrid *grid;
    uint8_t *indices;
    Rgba *pixels;
} Destination;

static Rgba with_snapped_alpha(const Destination *to, Rgba colour) {
    colour.a = to->snapper.a[colour.a];
    return colour;
}

static uint8_t nearest_entry(const Destination *to, ColourPoint point) {
    return KERNEL_PICK(grid_nearest)(to->grid, point);
}

// --- Ordered dithering

enum { THRESHOLD_STEPS = 32 };

// Odd numbers below THRESHOLD_STEPS, in Bayer's pattern.
static int threshold_at(size_t x, size_t y) {
    static const uint8_t ranks[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    return 2 * ranks[y % 4][x % 4] + 1;
}

static uint8_t order_channel(const ColourSpace *space, int channel, uint8_t value, int threshold) {
    int low, high;
    channel_bracket(space, channel, value, &low, &high);
    return (uint8_t)((value - low) * THRESHOLD_STEPS > (high - low) * threshold ? high : low);
}

// Mixes the nearest entry with one on the far side of the colour, in the share that comes closest.
static uint8_t order_entry(const Destination *to, Rgba colour, int threshold) {
    enum { OVERSHOOT = 4 };
    const Centres *centres = to->grid->centres;
    const ColourPoint wanted = point_of(to->space->alpha, colour);
    const uint8_t first = nearest_entry(to, wanted);
    const ColourPoint near = point_fetch(centres->xy, centres->zw, first);
    ColourPoint beyond = wanted;
    for (int axis = 0; axis < 3; axis++) {
        const int value = wanted.at[axis] + OVERSHOOT * (wanted.at[axis] - near.at[axis]);
        beyond.at[axis] = (int16_t)KILN_CLAMP(value, 0, POINT_WHITE);
    }
    const uint8_t second = nearest_entry(to, beyond);
    const ColourPoint far = point_fetch(centres->xy, centres->zw, second);
    int along = 0;
    for (int axis = 0; axis < POINT_AXES; axis++)
        along += (wanted.at[axis] - near.at[axis]) * (far.at[axis] - near.at[axis]);
    // The brighter of a pair always takes the low thresholds, so the pattern has no seams.
    if (rgba_luma(to->palette->colours[second]) < rgba_luma(to->palette->colours[first]))
        threshold = THRESHOLD_STEPS - threshold;
    return along * THRESHOLD_STEPS > point_distance(near, far) * threshold ? second : first;
}

static void dither_ordered(const Destination *to, const Image *image) {
    const ColourSpace *space = to->space;
    for (size_t y = 0, i = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++, i++) {
            const Rgba colour = with_snapped_alpha(to, image->pixels[i]);
            const int threshold = threshold_at(x, y);
            if (colour.a && to->palette)
                to->indices[i] = order_entry(to, colour, threshold);
            else if (colour.a)
                to->pixels[i] = (Rgba){order_channel(space, 0, colour.r, threshold),
                                       order_channel(space, 1, colour.g, threshold),
                                       order_channel(space, 2, colour.b, threshold), colour.a};
        }
    }
}

// --- Error diffusion: Floyd and Steinberg's weights, on rows that run each way in turn

enum {
    DIFFUSION_UNIT = 16,
    DIFFUSION_LIMIT = 48, // a colour that the palette cannot reach must not smear without end
};

typedef struct {
    int of[3]; // in 1/DIFFUSION_UNIT of a step
} CarriedError;

static Rgba show(const Destination *to, size_t index, Rgba wanted) {
    if (!to->palette)
        return to->pixels[index] = snapper_snap(&to->snapper, wanted);
    to->indices[index] = nearest_entry(to, point_of(to->space->alpha, wanted));
    return to->palette->colours[to->indices[index]];
}

// `here` and `below` point at the pixel's column; `step` leads to the next pixel.
static void diffuse_pixel(const Destination *to, size_t index, Rgba colour, CarriedError *here,
                          CarriedError *below, int step) {
    uint8_t wanted[3] = {colour.r, colour.g, colour.b};
    for (int c = 0; c < 3; c++) {
        const int owed = wanted[c] * DIFFUSION_UNIT + here->of[c] + DIFFUSION_UNIT / 2;
        wanted[c] = (uint8_t)KILN_CLAMP(owed / DIFFUSION_UNIT, 0, 255);
    }
    const Rgba shown = show(to, index, (Rgba){wanted[0], wanted[1], wanted[2], colour.a});
    const uint8_t got[3] = {shown.r, shown.g, shown.b};
    const int visible = to->space->alpha == ALPHA_GRADED ? KILN_MIN(colour.a, shown.a) : 255;
    for (int c = 0; c < 3; c++) {
        const int missed = (wanted[c] - got[c]) * visible / 255;
        const int error = KILN_CLAMP(missed, -DIFFUSION_LIMIT, DIFFUSION_LIMIT);
        here[step].of[c] += 7 * error;
        below[-step].of[c] += 3 * error;
        below[0].of[c] += 5 * error;
        below[step].of[c] += error;
    }
}

static void dither_diffuse(Arena *arena, const Destination *to, const Image *image) {
    const size_t span = image->width + 2;
    CarriedError *rows = ARENA_NEW(arena, CarriedError, 2 * span);
    for (size_t y = 0; y < image->height; y++) {
        CarriedError *here = rows + y % 2 * span, *below = rows + (y + 1) % 2 * span;
        memset(below, 0, span * sizeof *below);
        for (size_t done = 0; done < image->width; done++) {
            const size_t x = y % 2 ? image->width - 1 - done : done, i = y * image->width + x;
            const Rgba colour = with_snapped_alpha(to, image->pixels[i]);
            if (colour.a)
                diffuse_pixel(to, i, colour, here + x + 1, below + x + 1, y % 2 ? -1 : 1);
        }
    }
    arena_release(arena, rows);
}

// --- Onto a space, or onto a palette

// Clear pixels are left as they are found.
static void fill(Arena *arena, Destination *to, const Image *image, Dither dither) {
    snapper_init(&to->snapper, to->space);
    if (dither == DITHER_ORDERED) {
        dither_ordered(to, image);
    } else if (dither == DITHER_DIFFUSE) {
        dither_diffuse(arena, to, image);
    } else if (to->palette) {
        KERNEL_PICK(grid_map_image)(to->grid, image, to->snapper.a, to->indices);
    } else {
        for (size_t i = 0; i < image_area(image); i++)
            to->pixels[i] = snapper_snap(&to->snapper, image->pixels[i]);
    }
}

Image image_reduce(Arena *arena, const Image *image, const ColourSpace *space, Dither dither) {
    const Image reduced = image_new(arena, image->width, image->height);
    fill(arena, &(Destination){space, .pixels = reduced.pixels}, image, dither);
    return reduced;
}

uint8_t *image_remap(Arena *arena, const Image *image, const ColourSpace *space,
                     const Palette *palette, Dither dither) {
    Destination to = {space, .palette = palette,
                      .indices = ARENA_NEW(arena, uint8_t, image_area(image))};
    const unsigned clear_index = palette_find_clear(palette);
    if (clear_index && clear_index < palette->count)
        memset(to.indices, (int)clear_index, image_area(image));

    bool any = false;
    Centres centres;
    centres_init(&centres, palette->count);
    for (size_t i = 0; i < palette->count; i++) {
        const Rgba colour = palette->colours[i];
        point_store(centres.xy, centres.zw, i, point_of(space->alpha, colour));
        if (colour.a || space->alpha == ALPHA_GRADED)
            any = true;
        else
            centres.tags[i] = NO_MATCH;
    }
    if (any) {
        ColourGrid grid = grid_new(arena, &centres, space->alpha, image_area(image));
        to.grid = &grid;
        fill(arena, &to, image, dither);
        grid_release(&grid);
    }
    return to.indices;
}
