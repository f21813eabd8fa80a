#include "converters/ps1/model/texture_regions.h"

#include "converters/base/disjoint_sets.h"

enum { SIDE = TEXTURE_SQUARES, AREA = SIDE * SIDE };

// Squares along one axis. They may go on into the next copy of the image.
typedef struct {
    unsigned first, end;
} SquareRun;

static SquareRun squares_under(const AxisLayout *axis, unsigned texel) {
    const TextureBand *band = axis->bands;
    while (band + 1 < axis->bands + axis->band_count && texel >= band[1].at)
        band++;
    // In 1 / band->texels of a pixel.
    const uint64_t start =
        (uint64_t)band->from * band->texels + (uint64_t)(texel - band->at) * band->length;
    const uint64_t whole = (uint64_t)axis->size * band->texels;
    const unsigned first = (unsigned)(start * SIDE / whole);
    const unsigned end = (unsigned)KILN_DIVIDE_UP((start + band->length) * SIDE, whole);
    return (SquareRun){first, KILN_MIN(end, first + SIDE)};
}

static void join_by_faces(const SquareUse *use, unsigned *parents) {
    for (uint32_t square = 0; square < AREA; square++)
        parents[square] = square;
    for (uint32_t square = 0; square < AREA; square++) {
        if (use->joined_right[square / SIDE] >> square % SIDE & 1)
            set_join(parents, square, square + 1);
        if (use->joined_down[square / SIDE] >> square % SIDE & 1)
            set_join(parents, square, square + SIDE);
    }
}

// A texel has one index, so it joins the used squares that it lies over. Gives one, or NO_REGION.
static uint32_t join_by_texel(const SquareUse *use, SquareRun across, SquareRun down,
                              unsigned *parents) {
    uint32_t found = NO_REGION;
    for (unsigned y = down.first; y < down.end; y++) {
        for (unsigned x = across.first; x < across.end; x++) {
            if (!(use->used[y % SIDE] >> x % SIDE & 1))
                continue;
            if (found != NO_REGION)
                set_join(parents, y % SIDE * SIDE + x % SIDE, found);
            found = y % SIDE * SIDE + x % SIDE;
        }
    }
    return found;
}

TextureRegions *texture_find_regions(Arena *arena, const TextureUse *use,
                                     const TextureLayout *layout) {
    const size_t width = axis_texels(&layout->axes[0]), height = axis_texels(&layout->axes[1]);
    uint32_t *labels = ARENA_NEW(arena, uint32_t, width * height);
    unsigned *parents = ARENA_NEW(arena, unsigned, AREA);
    SquareRun *columns = ARENA_NEW(arena, SquareRun, width);
    for (unsigned u = 0; u < width; u++)
        columns[u] = squares_under(&layout->axes[0], u);
    join_by_faces(&use->squares, parents);
    for (unsigned v = 0; v < height; v++) {
        const SquareRun down = squares_under(&layout->axes[1], v);
        for (unsigned u = 0; u < width; u++)
            labels[v * width + u] = join_by_texel(&use->squares, columns[u], down, parents);
    }

    TextureRegions *found = ARENA_NEW(arena, TextureRegions, 1);
    uint32_t *numbers = ARENA_NEW(arena, uint32_t, AREA), count = 0; // of each root, from 1
    for (uint32_t square = 0; square < AREA; square++) {
        const bool used = use->squares.used[square / SIDE] >> square % SIDE & 1;
        uint32_t *number = &numbers[set_root(parents, square)];
        if (used && !*number)
            *number = ++count;
        found->of_squares[square] = used ? *number - 1 : NO_REGION;
    }
    for (size_t i = 0; i < width * height; i++)
        labels[i] = labels[i] == NO_REGION ? NO_REGION : found->of_squares[labels[i]];
    found->regions = (ImageRegions){.labels = arena_copy(arena, &labels, sizeof labels),
                                    .count = count,
                                    .palettes = ARENA_NEW(arena, uint8_t, count)};
    return found;
}

void texture_note_palettes(const TextureRegions *found, TextureLayout *layout) {
    for (size_t square = 0; square < AREA; square++) {
        if (found->of_squares[square] != NO_REGION)
            layout->palettes[square] = found->regions.palettes[found->of_squares[square]];
        layout->last_palette = KILN_MAX(layout->last_palette, layout->palettes[square]);
    }
}

// The used squares under a texel have one palette between them, and the others have 0.
unsigned texture_palette_at(const TextureLayout *layout, unsigned u, unsigned v) {
    const SquareRun across = squares_under(&layout->axes[0], u);
    const SquareRun down = squares_under(&layout->axes[1], v);
    for (unsigned y = down.first; y < down.end; y++)
        for (unsigned x = across.first; x < across.end; x++)
            if (layout->palettes[y % SIDE * SIDE + x % SIDE])
                return layout->palettes[y % SIDE * SIDE + x % SIDE];
    return 0;
}
