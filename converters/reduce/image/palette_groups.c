#include "converters/reduce/image/palette_groups.h"

#include <string.h>

#include "converters/reduce/image/grouping.h"
#include "converters/reduce/image/remap.h"

// Every region's pixels, one region after another, each in the order of the images' own.
typedef struct {
    Rgba *pixels;
    size_t *starts; // and one more for the end
    RegionPixels *regions;
} Gathered;

static Gathered gather(Arena *arena, const Image *images, size_t count,
                       const ImageRegions *regions) {
    Gathered all = {.starts = ARENA_NEW(arena, size_t, regions->count + 1),
                    .regions = ARENA_NEW(arena, RegionPixels, regions->count)};
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0, area = image_area(&images[i]); at < area; at++)
            if (regions->labels[i][at] != NO_REGION)
                all.starts[regions->labels[i][at] + 1]++;
    for (size_t i = 0; i < regions->count; i++)
        all.starts[i + 1] += all.starts[i];
    all.pixels = arena_resize(arena, NULL, all.starts[regions->count], sizeof(Rgba));
    for (size_t i = 0; i < regions->count; i++)
        all.regions[i].pixels = all.pixels + all.starts[i];
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0, area = image_area(&images[i]); at < area; at++) {
            const uint32_t region = regions->labels[i][at];
            if (region != NO_REGION)
                all.pixels[all.starts[region] + all.regions[region].count++] = images[i].pixels[at];
        }
    }
    return all;
}

// Numbers the groups that have pixels from 0, and gives how many there are.
static unsigned drop_empty_groups(const Gathered *all, const ImageRegions *regions) {
    uint8_t numbers[PALETTE_GROUP_LIMIT] = {0}; // from 1
    uint8_t count = 0;
    for (size_t i = 0; i < regions->count; i++) {
        uint8_t *number = &numbers[regions->palettes[i]];
        if (!*number && all->regions[i].count)
            *number = ++count;
        regions->palettes[i] = *number ? *number - 1 : 0;
    }
    return count;
}

// The group's pixels are quantised as a narrow picture, whose rows suit the search for their
// nearest entries. `indices` lie as the gathered pixels do.
static Quantised quantise_group(Arena *arena, const Gathered *all, const ImageRegions *regions,
                                unsigned group, const QuantiseSettings *settings,
                                uint8_t *indices) {
    enum { WIDTH = 16 };
    size_t count = 0;
    for (size_t i = 0; i < regions->count; i++)
        count += regions->palettes[i] == group ? all->regions[i].count : 0;
    Image strip = image_new(arena, WIDTH, (unsigned)KILN_DIVIDE_UP(count, WIDTH));
    for (size_t i = 0, at = 0; i < regions->count; i++) {
        if (regions->palettes[i] != group)
            continue;
        memcpy(strip.pixels + at, all->regions[i].pixels, all->regions[i].count * sizeof(Rgba));
        at += all->regions[i].count;
    }
    for (size_t at = count; at < image_area(&strip); at++)
        strip.pixels[at] = strip.pixels[count - 1];

    const Quantised result = quantise(arena, &strip, 1, settings);
    for (size_t i = 0, at = 0; i < regions->count; i++) {
        if (regions->palettes[i] != group)
            continue;
        memcpy(indices + all->starts[i], result.indices[0] + at, all->regions[i].count);
        at += all->regions[i].count;
    }
    arena_release(arena, result.indices[0]);
    image_release(arena, &strip);
    return result;
}

// A pattern needs the pixels where they lie, so the other groups' are made clear.
static void dither_group(Arena *arena, const Image *image, const uint32_t *labels,
                         const uint8_t *groups, unsigned group, const QuantiseSettings *settings,
                         const Palette *palette, uint8_t *indices) {
    Image alone = image_new(arena, image->width, image->height);
    for (size_t at = 0; at < image_area(image); at++)
        if (labels[at] != NO_REGION && groups[labels[at]] == group)
            alone.pixels[at] = image->pixels[at];
    const uint8_t *dithered =
        image_remap(arena, &alone, &settings->space, palette, settings->dither);
    for (size_t at = 0; at < image_area(image); at++)
        indices[at] = alone.pixels[at].a ? dithered[at] : indices[at];
    arena_release(arena, dithered);
    image_release(arena, &alone);
}

void quantise_in_groups(Arena *arena, const Image *images, size_t count,
                        const ImageRegions *regions, const QuantiseSettings *settings,
                        unsigned limit, GroupedPalettes *result) {
    const Gathered all = gather(arena, images, count, regions);
    if (!group_exactly(arena, all.regions, regions->count, settings, limit, regions->palettes))
        group_by_likeness(arena, all.regions, regions->count, settings, limit, regions->palettes);
    result->count = drop_empty_groups(&all, regions);

    const QuantiseSettings each = {
        .space = settings->space, .colours = settings->colours, .effort = settings->effort};
    uint8_t *indices = ARENA_NEW(arena, uint8_t, all.starts[regions->count]);
    bool exact[PALETTE_GROUP_LIMIT] = {0};
    for (unsigned group = 0; group < result->count; group++) {
        const Quantised one = quantise_group(arena, &all, regions, group, &each, indices);
        result->palettes[group] = one.palette;
        exact[group] = one.exact;
    }
    result->indices = ARENA_NEW(arena, uint8_t *, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *labels = regions->labels[i];
        uint8_t *own = result->indices[i] = ARENA_NEW(arena, uint8_t, image_area(&images[i]));
        for (size_t at = 0, area = image_area(&images[i]); at < area; at++)
            own[at] = labels[at] == NO_REGION ? 0 : indices[all.starts[labels[at]]++];
        for (unsigned group = 0; settings->dither && group < result->count; group++)
            if (!exact[group])
                dither_group(arena, &images[i], labels, regions->palettes, group, settings,
                             &result->palettes[group], own);
    }
    arena_release(arena, indices);
    arena_release(arena, all.pixels);
}
