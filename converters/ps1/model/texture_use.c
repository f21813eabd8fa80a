#include "converters/ps1/model/texture.h"

static void mark_cells(AxisUse *use, UvSpan span) {
    const unsigned first = KILN_MIN((unsigned)(span.low * TEXTURE_CELLS), TEXTURE_CELLS - 1);
    const double end = KILN_MIN(span.high, 1) * TEXTURE_CELLS;
    const unsigned last = end > first + 1 ? (unsigned)end - ((unsigned)end == end) : first;
    for (unsigned word = first / 64; word <= last / 64; word++)
        use->cells[word] |= (word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX) &
                            (word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX);
    use->reach = KILN_MAX(use->reach, span.high);
}

static uint64_t pieces_along(UvSpan span, unsigned step) {
    return (uint64_t)fmax(ceil(span.high / (1 << step)), 1);
}

// A bit for each square that a face lies over. One that tiles lies over them all.
static uint64_t squares_of(UvSpan span) {
    const double float_error = 1e-6;
    if (span.high > 1)
        return UINT64_MAX;
    const int first =
        KILN_MIN((int)((span.low + float_error) * TEXTURE_SQUARES), TEXTURE_SQUARES - 1);
    const int last = KILN_MAX((int)((span.high - float_error) * TEXTURE_SQUARES), first);
    return UINT64_MAX << first & UINT64_MAX >> (TEXTURE_SQUARES - 1 - last);
}

static void mark_squares(SquareUse *use, const UvSpan spans[2]) {
    const uint64_t columns = squares_of(spans[0]), rows = squares_of(spans[1]);
    for (int row = __builtin_ctzll(rows); row < TEXTURE_SQUARES && rows >> row & 1; row++) {
        use->used[row] |= columns;
        use->joined_right[row] |= columns & columns >> 1;
        use->joined_down[row] |= rows >> row & 2 ? columns : 0;
    }
}

void texture_use_add(TextureUse *use, const UvSpan spans[2]) {
    mark_squares(&use->squares, spans);
    mark_cells(&use->axes[0], spans[0]);
    mark_cells(&use->axes[1], spans[1]);
    if (spans[0].high <= 1 && spans[1].high <= 1)
        return;
    for (unsigned across = 0; across < TEXTURE_REPEAT_STEPS; across++)
        for (unsigned down = 0; down < TEXTURE_REPEAT_STEPS; down++)
            use->cuts[across][down] +=
                pieces_along(spans[0], across) * pieces_along(spans[1], down) - 1;
}

void texture_merge(TextureUse *use, const TextureUse *other) {
    for (int axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < KILN_COUNT(use->axes[axis].cells); i++)
            use->axes[axis].cells[i] |= other->axes[axis].cells[i];
        use->axes[axis].reach = fmax(use->axes[axis].reach, other->axes[axis].reach);
    }
    for (unsigned across = 0; across < TEXTURE_REPEAT_STEPS; across++)
        for (unsigned down = 0; down < TEXTURE_REPEAT_STEPS; down++)
            use->cuts[across][down] += other->cuts[across][down];
    for (size_t row = 0; row < TEXTURE_SQUARES; row++) {
        use->squares.used[row] |= other->squares.used[row];
        use->squares.joined_right[row] |= other->squares.joined_right[row];
        use->squares.joined_down[row] |= other->squares.joined_down[row];
    }
    use->alpha = KILN_MAX(use->alpha, other->alpha);
}
