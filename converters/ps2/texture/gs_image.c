#include "converters/ps2/texture/gs_image.h"

#include "converters/pack/gs_place.h"

enum { ALPHA_BIT = 0x8000 };

ColourSpace gs_space(unsigned bits) {
    if (bits == 16)
        return (ColourSpace){.bits = {5, 5, 5}, .alpha = ALPHA_CUT_OUT, .zero_filled = true};
    return (ColourSpace){.bits = {8, 8, 8}, .alpha = bits == 24 ? ALPHA_IGNORED : ALPHA_GRADED};
}

void gs_write_texels(KilnWriter *writer, unsigned bits, const Rgba *colours, size_t count) {
    uint8_t *texel = kiln_write_space(writer, count * bits / 8);
    for (const Rgba *colour = colours; colour < colours + count; colour++, texel += bits / 8) {
        if (bits == 16) {
            kiln_put_le16(texel, (uint32_t)(colour->r >> 3 | colour->g >> 3 << 5 |
                                            colour->b >> 3 << 10 | (colour->a ? ALPHA_BIT : 0)));
            continue;
        }
        texel[0] = colour->r;
        texel[1] = colour->g;
        texel[2] = colour->b;
        if (bits == 32)
            texel[3] = (uint8_t)((colour->a * KILN_GS_OPAQUE + 127) / 255);
    }
}

static Rgba gs_colour(unsigned bits, uint32_t texel, uint64_t texa) {
    uint32_t alpha = texel >> 24;
    if (bits < 32) {
        alpha = kiln_gs_get(texa, bits == 16 && texel & ALPHA_BIT ? KILN_TEXA_TA1 : KILN_TEXA_TA0);
        if (!texel && kiln_gs_get(texa, KILN_TEXA_AEM))
            alpha = 0;
    }
    if (bits == 16)
        texel = (texel & 0x001F) << 3 | (texel & 0x03E0) << 6 | (texel & 0x7C00) << 9;
    return (Rgba){(uint8_t)texel, (uint8_t)(texel >> 8), (uint8_t)(texel >> 16),
                  (uint8_t)KILN_MIN((alpha * 255 + KILN_GS_OPAQUE / 2) / KILN_GS_OPAQUE, 255)};
}

Image gs_texture_image(Arena *arena, const KilnGsTexture *texture, unsigned level, uint64_t texa) {
    const KilnGsPiece piece = kiln_gs_piece(&texture->shape, level);
    const size_t area = (size_t)piece.width * piece.height;
    Palette palette = {.count = kiln_gs_colours(piece.layout)};
    if (!palette.count) {
        const unsigned bits = piece.layout->bits;
        const Image image = image_new(arena, piece.width, piece.height);
        for (size_t i = 0; i < area; i++)
            image.pixels[i] =
                gs_colour(bits, kiln_gs_sent_pixel(texture->pixels[level], bits, i), texa);
        return image;
    }
    const unsigned bits = kiln_gs_layout(texture->shape.palette_psm)->bits;
    for (unsigned i = 0; i < palette.count; i++) {
        const unsigned place = kiln_gs_palette_place(palette.count, i);
        palette.colours[i] = gs_colour(
            bits, kiln_gs_sent_pixel(texture->pixels[KILN_GS_PALETTE], bits, place), texa);
    }
    return image_from_indices(arena, piece.width, piece.height,
                              arena_copy(arena, texture->pixels[level], area), &palette);
}

void gs_add_shape_facts(cJSON *facts, const KilnGsShape *shape) {
    const KilnGsLayout *palette = kiln_gs_piece(shape, KILN_GS_PALETTE).layout;
    cJSON_AddNumberToObject(facts, "width", shape->width);
    cJSON_AddNumberToObject(facts, "height", shape->height);
    cJSON_AddStringToObject(facts, "psm", kiln_gs_layout(shape->psm)->name);
    cJSON_AddStringToObject(facts, "clut", palette ? palette->name : "none");
    cJSON_AddNumberToObject(facts, "levels", shape->levels);
    cJSON_AddNumberToObject(facts, "vram_bytes",
                            (double)gs_blocks_used(shape) * KILN_GS_BLOCK_BYTES);
}

bool gs_export_level(Job *job, const char *name, const KilnGsTexture *texture, uint64_t texa,
                     const ExportSettings *settings) {
    const unsigned levels = texture->shape.levels;
    if ((unsigned)settings->level >= levels)
        return job_fail(job, name, "has %u level%s, so there is no --level %d", levels,
                        text_plural(levels), settings->level);
    const Image image = gs_texture_image(job->arena, texture, (unsigned)settings->level, texa);
    return image_output_png(job, settings->output, &image);
}
