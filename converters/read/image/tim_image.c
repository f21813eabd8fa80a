#include "converters/read/image/tim_image.h"

Rgba tim_colour(uint16_t texel, uint8_t stp_alpha) {
    if (texel == KILN_TEXEL_CLEAR)
        return (Rgba){0};
    const uint8_t alpha = texel & KILN_TEXEL_STP ? stp_alpha : 255;
    return (Rgba){channel_widen(texel & 31, 5), channel_widen(texel >> 5 & 31, 5),
                  channel_widen(texel >> 10 & 31, 5), alpha};
}

static unsigned palette_entries(const KilnTim *tim) {
    const unsigned size = tim->mode == KILN_TIM_4BPP ? 16 : PALETTE_LIMIT;
    return KILN_MIN(size, tim->clut.width);
}

unsigned tim_palette_count(const KilnTim *tim) {
    return tim->clut.width ? tim->clut.width / palette_entries(tim) * tim->clut.height : 0;
}

Palette tim_palette(const KilnTim *tim, unsigned index, uint8_t stp_alpha) {
    Palette palette = {.count = palette_entries(tim)};
    const size_t across = tim->clut.width / palette.count;
    const uint8_t *first =
        tim->clut.data + 2 * (index / across * tim->clut.width + index % across * palette.count);
    for (size_t i = 0; i < palette.count; i++)
        palette.colours[i] = tim_colour(kiln_le16(first + 2 * i), stp_alpha);
    return palette;
}

static Image decode_indexed(Arena *arena, const KilnTim *tim, unsigned index, uint8_t stp_alpha) {
    const unsigned size = kiln_tim_palette_size(tim->mode);
    Palette palette = {0};
    if (tim_palette_count(tim))
        palette = tim_palette(tim, index, stp_alpha);
    for (unsigned i = 0; i < size && !tim_palette_count(tim); i++) {
        const uint8_t grey = (uint8_t)(i * 255 / (size - 1));
        palette.colours[i] = (Rgba){grey, grey, grey, 255};
    }
    palette.count = size;

    const size_t area = (size_t)kiln_tim_width(tim) * tim->pixels.height;
    const uint8_t *data = tim->pixels.data;
    uint8_t *indices = ARENA_NEW(arena, uint8_t, area);
    for (size_t i = 0; i < area; i++)
        indices[i] =
            tim->mode == KILN_TIM_8BPP ? data[i] : (uint8_t)(data[i / 2] >> i % 2 * 4 & 15);
    return image_from_indices(arena, kiln_tim_width(tim), tim->pixels.height, indices, &palette);
}

Image tim_to_image(Arena *arena, const KilnTim *tim, unsigned palette, uint8_t stp_alpha) {
    if (kiln_tim_palette_size(tim->mode))
        return decode_indexed(arena, tim, palette, stp_alpha);
    const Image image = image_new(arena, kiln_tim_width(tim), tim->pixels.height);
    for (size_t y = 0; y < image.height; y++) {
        const uint8_t *row = tim->pixels.data + y * 2 * tim->pixels.width;
        for (size_t x = 0; x < image.width; x++)
            image.pixels[y * image.width + x] =
                tim->mode == KILN_TIM_24BPP
                    ? (Rgba){row[3 * x], row[3 * x + 1], row[3 * x + 2], 255}
                    : tim_colour(kiln_le16(row + 2 * x), stp_alpha);
    }
    return image;
}
