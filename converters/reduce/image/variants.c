#include "converters/reduce/image/variants.h"

#include <string.h>

#include "converters/reduce/image/point.h"

// Gives `rows[row]` the variant's own colours, splitting an entry for each further colour that it
// has to show. Fails if the palette fills up.
static bool split_entries(const Image *variant, const QuantiseSettings *settings, uint8_t *indices,
                          Palette *rows, size_t row) {
    Snapper snapper;
    snapper_init(&snapper, &settings->space);
    bool taken[PALETTE_LIMIT] = {0};
    uint8_t next_twin[PALETTE_LIMIT] = {0}; // entries split from one form a chain, which 0 ends
    Rgba *colours = rows[row].colours;
    for (size_t i = 0; i < image_area(variant); i++) {
        const Rgba colour = snapper_snap(&snapper, variant->pixels[i]);
        uint8_t entry = indices[i];
        while (taken[entry] && rgba_word(colours[entry]) != rgba_word(colour)) {
            if (!next_twin[entry]) {
                if (rows->count == settings->colours)
                    return false;
                next_twin[entry] = (uint8_t)rows->count;
                for (Palette *palette = rows; palette <= rows + row; palette++)
                    palette->colours[palette->count++] = palette->colours[entry];
            }
            entry = next_twin[entry];
        }
        taken[entry] = true;
        colours[entry] = colour;
        indices[i] = entry;
    }
    return true;
}

// Gives each entry the mean of the variant's pixels under it. Fails if their kinds of alpha differ.
static bool average_entries(const Image *variant, const ColourSpace *space, const uint8_t *indices,
                            Palette *row) {
    ColourSum masses[PALETTE_LIMIT] = {0};
    for (size_t i = 0; i < image_area(variant); i++) {
        Rgba colour = variant->pixels[i];
        colour.a = alpha_snap(space->alpha, colour.a);
        if (masses[indices[i]].weight && row->colours[indices[i]].a != colour.a)
            return false;
        row->colours[indices[i]] = (Rgba){.a = colour.a};
        colour_sum_add(&masses[indices[i]], point_of(space->alpha, colour), 1);
    }
    for (size_t i = 0; i < row->count; i++)
        if (masses[i].weight && row->colours[i].a)
            row->colours[i] = point_colour(space, colour_sum_mean(&masses[i]));
    return true;
}

// An entry that no pixel uses comes from the variant's own palette if it has the same indices.
static Palette starting_row(const Image *variant, const ColourSpace *space, const uint8_t *indices,
                            const Palette *original) {
    Palette row = *original;
    if (variant->indices && memcmp(variant->indices, indices, image_area(variant)) == 0)
        for (size_t i = 0; i < KILN_MIN(row.count, variant->palette->count); i++)
            if (row.colours[i].a)
                row.colours[i] = colour_snap(space, variant->palette->colours[i]);
    return row;
}

VariantFit variants_fit(Arena *arena, const Image *variants, size_t count,
                        const QuantiseSettings *settings, uint8_t *indices, Palette *rows) {
    if (!count)
        return VARIANTS_EXACT;
    const size_t area = image_area(variants);
    const Palette original = rows[0];
    uint8_t *split = arena_copy(arena, indices, area);
    bool exact = true;
    for (size_t i = 0; i < count && exact; i++) {
        rows[i + 1] = starting_row(&variants[i], &settings->space, indices, rows);
        exact = split_entries(&variants[i], settings, split, rows, i + 1);
    }
    if (exact)
        memcpy(indices, split, area);
    arena_release(arena, split);
    if (exact)
        return VARIANTS_EXACT;

    rows[0] = original;
    for (size_t i = 0; i < count; i++) {
        rows[i + 1] = original;
        if (!average_entries(&variants[i], &settings->space, indices, &rows[i + 1]))
            return VARIANTS_IMPOSSIBLE;
    }
    return VARIANTS_AVERAGED;
}
