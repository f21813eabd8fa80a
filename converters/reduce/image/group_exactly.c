// Art that was drawn for many palettes, with few colours in each tile, is packed like bins.
#include "converters/reduce/image/grouping.h"
#include "converters/reduce/image/palette_groups.h"

enum { MOST_COLOURS = 16 };

typedef struct {
    uint32_t colours[MOST_COLOURS];
    unsigned count;
    size_t region;
} FewColours;

static bool add_colour(FewColours *set, uint32_t colour, unsigned limit) {
    for (unsigned i = 0; i < set->count; i++)
        if (set->colours[i] == colour)
            return true;
    if (set->count == limit)
        return false;
    set->colours[set->count++] = colour;
    return true;
}

static int compare_counts(const void *first, const void *second) {
    return ORDER(((const FewColours *)second)->count, ((const FewColours *)first)->count);
}

// Into the palette to which it adds fewest colours, or a new one if it shares under half of its own
// with any and `sparing` is not set.
static bool pack(const FewColours *sets, size_t count, unsigned colours, unsigned limit,
                 bool sparing, uint8_t *groups) {
    FewColours palettes[PALETTE_GROUP_LIMIT];
    unsigned used = 0;
    for (const FewColours *set = sets; set < sets + count; set++) {
        FewColours best = *set;
        unsigned chosen = used;
        unsigned fewest = sparing || used == limit ? colours + 1 : set->count / 2 + 1;
        for (unsigned i = 0; i < used; i++) {
            FewColours merged = palettes[i];
            bool fits = true;
            for (unsigned j = 0; fits && j < set->count; j++)
                fits = add_colour(&merged, set->colours[j], colours);
            if (fits && merged.count - palettes[i].count < fewest) {
                fewest = merged.count - palettes[i].count;
                best = merged;
                chosen = i;
            }
        }
        if (chosen == limit)
            return false;
        used += chosen == used;
        palettes[chosen] = best;
        groups[set->region] = (uint8_t)chosen;
    }
    return true;
}

bool group_exactly(Arena *arena, const RegionPixels *regions, size_t count,
                   const QuantiseSettings *settings, unsigned limit, uint8_t *groups) {
    Snapper snapper;
    snapper_init(&snapper, &settings->space);
    FewColours *sets = ARENA_NEW(arena, FewColours, count);
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++) {
        sets[i].region = i;
        for (size_t at = 0; fits && at < regions[i].count; at++)
            fits = add_colour(&sets[i], rgba_word(snapper_snap(&snapper, regions[i].pixels[at])),
                              settings->colours);
    }
    sort_items(sets, fits ? count : 0, sizeof *sets, compare_counts);
    fits = fits && (pack(sets, count, settings->colours, limit, true, groups) ||
                    pack(sets, count, settings->colours, limit, false, groups));
    arena_release(arena, sets);
    return fits;
}
