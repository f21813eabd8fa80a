#include "converters/reduce/image/quantise.h"

#include <string.h>

#include "converters/reduce/image/palette_search.h"
#include "converters/reduce/image/remap.h"

// --- Colours that fit

enum { SET_SLOT_BITS = 11 };

// Distinct colours, in the order of their first use.
typedef struct {
    Palette palette;
    uint16_t slots[1 << SET_SLOT_BITS]; // open addressing: an entry's index plus 1, or 0
} ColourSet;

// The colour's index, or `limit` if it is new and there is no room.
static unsigned set_add(ColourSet *set, Rgba colour, unsigned limit) {
    const uint32_t word = rgba_word(colour);
    uint32_t slot = word * 0x9E3779B1u >> (32 - SET_SLOT_BITS);
    while (set->slots[slot] && rgba_word(set->palette.colours[set->slots[slot] - 1]) != word)
        slot = (slot + 1) % KILN_COUNT(set->slots);
    if (!set->slots[slot]) {
        if (set->palette.count == limit)
            return limit;
        set->palette.colours[set->palette.count++] = colour;
        set->slots[slot] = (uint16_t)set->palette.count;
    }
    return set->slots[slot] - 1u;
}

// Adds an image's colours, unless there would be more than `limit`. `indices` may be NULL.
static bool set_add_image(ColourSet *set, const Image *image, const Snapper *snapper,
                          unsigned limit, uint8_t *indices) {
    unsigned index = 0;
    for (size_t i = 0, area = image_area(image); i < area; i++) {
        if (!i || rgba_word(image->pixels[i]) != rgba_word(image->pixels[i - 1]))
            index = set_add(set, snapper_snap(snapper, image->pixels[i]), limit);
        if (index == limit)
            return false;
        if (indices)
            indices[i] = (uint8_t)index;
    }
    return true;
}

static bool list_colours(const Image *images, size_t count, const ColourSpace *space,
                         unsigned limit, Palette *palette) {
    Snapper snapper;
    snapper_init(&snapper, space);
    ColourSet set = {0};
    for (size_t i = 0; i < count; i++)
        if (!set_add_image(&set, &images[i], &snapper, limit, NULL))
            return false;
    *palette = set.palette;
    return true;
}

// Whether the space runs together colours that the artist kept apart, as it does in a gradient.
static bool merges_colours(const Image *images, size_t count, const ColourSpace *space,
                           unsigned snapped_count) {
    Palette all;
    return !list_colours(images, count, &(ColourSpace){{8, 8, 8}, space->alpha}, snapped_count,
                         &all);
}

static bool fit_colours(Arena *arena, const Image *images, size_t count,
                        const QuantiseSettings *settings, Quantised *result) {
    const ColourSpace *space = &settings->space;
    Palette found;
    if (!list_colours(images, count, space, settings->colours, &found))
        return false;
    ColourSet set = {0};
    if (palette_find_clear(&found) < found.count ||
        (settings->wants_clear && found.count < settings->colours))
        set_add(&set, (Rgba){0}, PALETTE_LIMIT);
    for (unsigned i = 0; i < found.count; i++)
        set_add(&set, found.colours[i], PALETTE_LIMIT);
    result->palette = set.palette;

    const bool dithered = settings->dither && merges_colours(images, count, space, found.count);
    Snapper snapper;
    snapper_init(&snapper, space);
    for (size_t i = 0; i < count; i++) {
        if (dithered) {
            result->indices[i] =
                image_remap(arena, &images[i], space, &result->palette, settings->dither);
        } else {
            result->indices[i] = ARENA_NEW(arena, uint8_t, image_area(&images[i]));
            set_add_image(&set, &images[i], &snapper, PALETTE_LIMIT, result->indices[i]);
        }
    }
    return true;
}

// --- Indexed sources

typedef struct {
    bool used[PALETTE_LIMIT];
    unsigned count, span; // the entries in use, and the highest of them plus 1
} Usage;

// Fails unless all the images are indexed, on one palette.
static bool find_usage(const Image *images, size_t count, Usage *usage) {
    *usage = (Usage){0};
    for (const Image *image = images; image < images + count; image++) {
        if (!image->indices || !palettes_equal(image->palette, images->palette))
            return false;
        for (size_t i = 0, area = image_area(image); i < area; i++)
            usage->used[image->indices[i]] = true;
    }
    for (unsigned i = 0; i < PALETTE_LIMIT; i++) {
        usage->count += usage->used[i];
        usage->span = usage->used[i] ? i + 1 : usage->span;
    }
    return count > 0;
}

static Palette snap_palette(const Palette *source, const ColourSpace *space) {
    Palette palette = {.count = source->count};
    for (unsigned i = 0; i < source->count; i++)
        palette.colours[i] = colour_snap(space, source->colours[i]);
    return palette;
}

// Indices stay as they are if they fit. If not, dropping the unused entries may keep their order.
static bool keep_indices(Arena *arena, const Image *images, size_t count,
                         const QuantiseSettings *settings, Quantised *result) {
    Usage usage;
    if (!find_usage(images, count, &usage) || usage.count > settings->colours)
        return false;
    const Palette source = snap_palette(images->palette, &settings->space);
    Palette *palette = &result->palette;
    uint8_t renumbered[PALETTE_LIMIT];
    unsigned spare = PALETTE_LIMIT; // the last entry that no pixel uses
    for (unsigned i = 0; i < source.count && palette->count < settings->colours; i++) {
        if (usage.span > settings->colours && !usage.used[i])
            continue;
        spare = usage.used[i] ? spare : palette->count;
        renumbered[i] = (uint8_t)palette->count;
        palette->colours[palette->count++] = source.colours[i];
    }
    if (settings->wants_clear && palette_find_clear(palette) == palette->count) {
        if (palette->count < settings->colours)
            palette->count++;
        else if (spare < PALETTE_LIMIT)
            palette->colours[spare] = (Rgba){0};
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *indices = result->indices[i] = ARENA_NEW(arena, uint8_t, image_area(&images[i]));
        for (size_t at = 0, area = image_area(&images[i]); at < area; at++)
            indices[at] = renumbered[images[i].indices[at]];
    }
    return true;
}

// Whether an image's own indices show its colours through `palette`, duplicate entries and all.
static bool drawn_with(const Image *image, const Palette *palette, const ColourSpace *space) {
    Usage usage;
    if (!find_usage(image, 1, &usage) || usage.span > palette->count)
        return false;
    const Palette own = snap_palette(image->palette, space);
    return memcmp(own.colours, palette->colours, usage.span * sizeof(Rgba)) == 0;
}

Quantised quantise(Arena *arena, const Image *images, size_t count,
                   const QuantiseSettings *settings) {
    Quantised result = {.indices = ARENA_NEW(arena, uint8_t *, count)};
    result.exact = !settings->fixed && (keep_indices(arena, images, count, settings, &result) ||
                                        fit_colours(arena, images, count, settings, &result));
    if (result.exact)
        return result;
    const ColourSpace *space = &settings->space;
    result.palette = settings->fixed ? snap_palette(settings->fixed, space)
                                     : palette_search(arena, images, count, settings);
    for (size_t i = 0; i < count; i++)
        result.indices[i] =
            drawn_with(&images[i], &result.palette, space)
                ? arena_copy(arena, images[i].indices, image_area(&images[i]))
                : image_remap(arena, &images[i], space, &result.palette, settings->dither);
    return result;
}

unsigned colours_needed(const Image *images, size_t count, const ColourSpace *space) {
    Usage usage;
    Palette palette;
    if (find_usage(images, count, &usage))
        return usage.span;
    return list_colours(images, count, space, PALETTE_LIMIT, &palette) ? palette.count
                                                                       : PALETTE_LIMIT + 1;
}
