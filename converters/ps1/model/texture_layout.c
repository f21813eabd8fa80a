// Decides which of an image's pixels a TIM holds, and where.
#include <math.h>
#include <string.h>

#include "converters/ps1/model/texture.h"

enum {
    // The VRAM worth spending to save one polygon, which costs about 130 bytes of main memory (its
    // primitive, and a packet in each of two frames) and time in every frame.
    TEXELS_PER_POLYGON = 256,
    SMALLEST_GAP = 8, // unused columns or rows are kept unless this many lie together
};

static bool cell_is_used(const AxisUse *use, uint32_t cell) {
    return use->cells[cell / 64] >> cell % 64 & 1;
}

static uint32_t gap_after(const TextureBand *band) {
    return band[1].from - (band->from + band->length);
}

static void close_gap(TextureBand *bands, uint32_t *count, uint32_t after) {
    bands[after].length = bands[after + 1].from + bands[after + 1].length - bands[after].from;
    memmove(&bands[after + 1], &bands[after + 2], (--*count - after - 1) * sizeof *bands);
}

// The runs of columns or rows that faces cover. No face lies across a gap, so gaps can be left out.
static void find_bands(const AxisUse *use, AxisLayout *axis) {
    TextureBand bands[TEXTURE_BAND_LIMIT + 1];
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < TEXTURE_CELLS; cell++) {
        if (!cell_is_used(use, cell))
            continue;
        const uint32_t from = cell * axis->size / TEXTURE_CELLS;
        const uint32_t to = KILN_DIVIDE_UP((cell + 1) * axis->size, TEXTURE_CELLS);
        if (!count || from >= bands[count - 1].from + bands[count - 1].length + SMALLEST_GAP)
            bands[count++] = (TextureBand){.from = from};
        bands[count - 1].length = to - bands[count - 1].from;
        if (count > TEXTURE_BAND_LIMIT) {
            uint32_t narrowest = 0;
            for (uint32_t i = 1; i + 1 < count; i++)
                narrowest = gap_after(&bands[i]) < gap_after(&bands[narrowest]) ? i : narrowest;
            close_gap(bands, &count, narrowest);
        }
    }
    if (count) {
        axis->band_count = count;
        memcpy(axis->bands, bands, count * sizeof *bands);
    }
}

static uint32_t source_length(const AxisLayout *axis) {
    uint32_t length = 0;
    for (uint32_t i = 0; i < axis->band_count; i++)
        length += axis->bands[i].length;
    return length;
}

// Sets the bands side by side, shrunk alike if they pass `limit`, but never to nothing.
static void place_bands(AxisLayout *axis, uint32_t limit) {
    const uint32_t total = source_length(axis);
    uint32_t taken = 0, at = 0;
    for (uint32_t i = 0; i < axis->band_count; i++) {
        TextureBand *band = &axis->bands[i];
        taken += band->length;
        const uint32_t end =
            total <= limit ? taken : (limit - axis->band_count) * taken / total + i + 1;
        band->at = at;
        band->texels = end - at;
        at = end;
    }
}

// The axis with room for at most `copies` of the image.
static AxisLayout lay_out_axis(const AxisUse *use, uint32_t size, uint32_t copies,
                               const TextureShaping *shaping) {
    AxisLayout axis = {.size = size, .band_count = 1, .bands = {{0, size}}};
    if (use->reach > copies) {
        axis.period = copies;
        axis.bands[0].length = copies * size;
        return axis;
    }
    if (!shaping->no_crop)
        find_bands(use, &axis);
    if (use->reach > 1) {
        const uint32_t from = axis.bands[0].from;
        const double end =
            ceil(shaping->no_crop ? use->reach : use->reach * size) * (shaping->no_crop ? size : 1);
        axis = (AxisLayout){.size = size, .band_count = 1, .bands = {{from, (uint32_t)end - from}}};
    }
    return axis;
}

// Weighs the VRAM that copies take against the polygons that they save. Copies never cost detail.
TextureLayout texture_lay_out(const Image *image, const TextureUse *use,
                              const TextureShaping *shaping) {
    const uint32_t limit = shaping->max_size ? (uint32_t)shaping->max_size : KILN_PAGE_TEXELS;
    AxisLayout choices[2][TEXTURE_REPEAT_STEPS];
    unsigned counts[2] = {0};
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t size = axis ? image->height : image->width;
        for (unsigned step = 0; step < (shaping->no_repeat ? 1 : TEXTURE_REPEAT_STEPS); step++) {
            AxisLayout choice = lay_out_axis(&use->axes[axis], size, 1U << step, shaping);
            if (source_length(&choice) > KILN_MAX(limit, size))
                break;
            place_bands(&choice, limit);
            choices[axis][counts[axis]++] = choice;
            if (!choice.period)
                break;
        }
    }
    TextureLayout layout = {0};
    uint64_t lowest = UINT64_MAX;
    for (unsigned across = 0; across < counts[0]; across++) {
        for (unsigned down = 0; down < counts[1]; down++) {
            const uint64_t cost =
                axis_texels(&choices[0][across]) * axis_texels(&choices[1][down]) +
                use->cuts[across][down] * TEXELS_PER_POLYGON;
            if (cost < lowest) {
                lowest = cost;
                layout.axes[0] = choices[0][across];
                layout.axes[1] = choices[1][down];
            }
        }
    }
    return layout;
}
