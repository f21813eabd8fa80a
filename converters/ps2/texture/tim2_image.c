#include "converters/ps2/texture/tim2_image.h"

#include "converters/base/json.h"
#include "converters/ps2/texture/gs_image.h"

typedef LIST(KilnTim2Picture) Pictures;

static bool read_pictures(Job *job, const char *name, KilnBytes file, Pictures *pictures) {
    KilnTim2 tim2;
    KilnStatus status = kiln_tim2_view(file, &tim2);
    *pictures = (Pictures){0};
    while (status == KILN_OK && pictures->count < tim2.pictures) {
        KilnTim2Picture picture = {0};
        status = kiln_tim2_next(&tim2, &picture);
        LIST_PUSH(job->arena, pictures, picture);
    }
    return status == KILN_OK || job_fail(job, name, "%s", kiln_status_text(status));
}

static unsigned palette_count(const KilnTim2Picture *picture) {
    const unsigned colours = kiln_gs_colours(kiln_gs_layout(picture->shape.psm));
    return colours ? KILN_DIVIDE_UP(picture->clut_colours, colours) : 0;
}

// Entries that a short palette lacks are clear; with no palette at all they are greys.
static void unpack_palette(Arena *arena, const KilnTim2Picture *picture, unsigned which,
                           KilnGsTexture *texture) {
    const unsigned colours = kiln_gs_colours(kiln_gs_layout(picture->shape.psm));
    const unsigned bits = kiln_gs_layout(picture->shape.palette_psm)->bits;
    uint8_t *entries = ARENA_NEW(arena, uint8_t, 4 * colours);
    for (unsigned i = 0; i < colours; i++) {
        const unsigned stored =
            kiln_gs_palette_place(picture->clut_exchanged ? 256 : 16, which * colours + i);
        uint32_t entry = picture->clut_colours ? 0 : i * (255 / (colours - 1)) * 0x010101;
        if (stored < picture->clut_colours)
            entry = kiln_gs_sent_pixel(picture->clut, bits, stored);
        if (bits == 24 || !picture->clut_colours)
            entry |= (uint32_t)KILN_GS_OPAQUE << 24;
        if (bits == 16 && picture->clut_colours)
            kiln_put_le16(entries + 2 * kiln_gs_palette_place(colours, i), entry);
        else
            kiln_put_le32(entries + 4 * kiln_gs_palette_place(colours, i), entry);
    }
    texture->shape.palette_psm = bits == 16 && picture->clut_colours ? KILN_PSMCT16 : KILN_PSMCT32;
    texture->pixels[KILN_GS_PALETTE] = entries;
}

static KilnGsTexture unpack(Arena *arena, const KilnTim2Picture *picture, unsigned palette) {
    KilnGsTexture texture = {.shape = picture->shape, .tex1 = picture->tex1};
    for (unsigned level = 0; level < picture->shape.levels; level++) {
        const KilnGsPiece piece = kiln_gs_piece(&picture->shape, level);
        texture.pixels[level] = picture->levels[level];
        if (piece.layout->bits != 4)
            continue;
        uint8_t *indices = ARENA_NEW(arena, uint8_t, piece.width * piece.height);
        for (size_t i = 0; i < piece.width * piece.height; i++)
            indices[i] = (uint8_t)kiln_gs_sent_pixel(picture->levels[level], 4, i);
        texture.pixels[level] = indices;
    }
    if (kiln_gs_piece(&picture->shape, KILN_GS_PALETTE).layout)
        unpack_palette(arena, picture, palette, &texture);
    return texture;
}

// --- Alpha, on which writers disagree

// The piece that holds a texture's colours.
static unsigned colour_piece(const KilnGsTexture *texture) {
    return texture->pixels[KILN_GS_PALETTE] ? KILN_GS_PALETTE : 0;
}

// For 16 bits, the highest is 1 if any texel has its top bit.
static unsigned highest_alpha(const uint8_t *texels, size_t count, unsigned bits) {
    unsigned highest = 0;
    for (size_t i = 0; bits != 24 && i < count; i++)
        highest = KILN_MAX(highest, bits == 32 ? texels[4 * i + 3] : texels[2 * i + 1] >> 7U);
    return highest;
}

// Multiplies by 128 / 255, or with `solid` sets it to 128.
static void rescale_alpha(Arena *arena, KilnGsTexture *texture, bool solid) {
    for (unsigned index = 0; index < KILN_GS_PIECES; index++) {
        const KilnGsPiece piece = kiln_gs_piece(&texture->shape, index);
        if (!piece.layout || piece.layout->bits != 32)
            continue;
        const size_t size = (size_t)4 * piece.width * piece.height;
        uint8_t *copy = arena_copy(arena, texture->pixels[index], size);
        for (size_t at = 3; at < size; at += 4)
            copy[at] = (uint8_t)(solid ? KILN_GS_OPAQUE : (copy[at] * KILN_GS_OPAQUE + 127) / 255);
        texture->pixels[index] = copy;
    }
}

// Many writers leave TEX0's "use alpha" bit clear for the game to set, so that counts only where
// alpha would hide the whole picture. All of a picture's palettes are on one scale. Gives its TEXA.
static uint64_t settle_alpha(Arena *arena, const KilnTim2Picture *picture, KilnGsTexture *texture) {
    const KilnGsPiece piece = kiln_gs_piece(&picture->shape, colour_piece(texture));
    const unsigned bits = piece.layout->bits;
    const unsigned highest =
        colour_piece(texture)
            ? highest_alpha(picture->clut, picture->clut_colours, bits)
            : highest_alpha(picture->levels[0], (size_t)piece.width * piece.height, bits);
    const bool unused = !highest && !kiln_gs_get(picture->tex0, KILN_TEX0_TCC);
    if (bits == 32 && (unused || highest > KILN_GS_OPAQUE))
        rescale_alpha(arena, texture, unused);
    const uint64_t opaque =
        kiln_gs_put(KILN_TEXA_TA0, KILN_GS_OPAQUE) | kiln_gs_put(KILN_TEXA_TA1, KILN_GS_OPAQUE);
    if (picture->texa & ~kiln_gs_put(KILN_TEXA_AEM, 1))
        return picture->texa;
    return picture->texa || unused ? picture->texa | opaque : kiln_gs_texa(&texture->shape);
}

bool tim2_texture(Job *job, const char *name, KilnBytes file, unsigned index,
                  KilnGsTexture *texture, uint64_t *texa, unsigned *count) {
    Pictures pictures;
    if (!read_pictures(job, name, file, &pictures))
        return false;
    *count = 0;
    for (size_t i = 0; i < pictures.count; i++) {
        const unsigned first = *count;
        *count += KILN_MAX(palette_count(&pictures.items[i]), 1);
        if (index < first || index >= *count)
            continue;
        *texture = unpack(job->arena, &pictures.items[i], index - first);
        *texa = settle_alpha(job->arena, &pictures.items[i], texture);
    }
    return index < *count ||
           job_fail(job, name, "has pictures and palettes 0 to %u, so there is no --index %u",
                    *count - 1, index);
}

static bool recognise(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_TIM2_MAGIC);
}

static void check_picture(const KilnTim2Picture *picture, unsigned index, KilnChecker *checker) {
    const KilnGsShape *shape = &picture->shape;
    if (KILN_MAX(shape->width, shape->height) > KILN_GS_MAX_SIDE)
        kiln_report(checker, KILN_WARNING, "tim2-too-large",
                    "picture %u is %ux%u, and the GS samples at most %d a side", index,
                    shape->width, shape->height, KILN_GS_MAX_SIDE);
    if (kiln_gs_piece(shape, KILN_GS_PALETTE).layout && !picture->clut_colours)
        kiln_report(checker, KILN_NOTE, "tim2-no-palette", "picture %u has no palette", index);
}

static void check(KilnBytes file, KilnChecker *checker) {
    KilnTim2 tim2;
    KilnStatus status = kiln_tim2_view(file, &tim2);
    for (unsigned i = 0; status == KILN_OK && i < tim2.pictures; i++) {
        KilnTim2Picture picture;
        status = kiln_tim2_next(&tim2, &picture);
        if (status == KILN_OK)
            check_picture(&picture, i, checker);
    }
    if (status != KILN_OK)
        kiln_report(checker, KILN_ERROR,
                    status == KILN_TRUNCATED ? "tim2-truncated" : "tim2-header", "%s",
                    kiln_status_text(status));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnBytes file;
    Pictures pictures;
    if (!source_bytes(job, source, &file) || !read_pictures(job, source->path, file, &pictures))
        return false;
    cJSON *rows = cJSON_AddArrayToObject(facts, "pictures");
    for (size_t i = 0; i < pictures.count; i++) {
        cJSON *row = json_append_object(rows);
        gs_add_shape_facts(row, &pictures.items[i].shape);
        cJSON_AddNumberToObject(row, "palettes", palette_count(&pictures.items[i]));
    }
    return true;
}

bool tim2_picture(Job *job, const Source *source, int index, Image *image) {
    KilnBytes file;
    KilnGsTexture texture;
    uint64_t texa;
    unsigned count;
    if (!source_bytes(job, source, &file) ||
        !tim2_texture(job, source->path, file, (unsigned)index, &texture, &texa, &count))
        return false;
    *image = gs_texture_image(job->arena, &texture, 0, texa);
    return true;
}

static bool export(Job *job, const Source *source, const ExportSettings *settings) {
    KilnBytes file;
    KilnGsTexture texture;
    uint64_t texa;
    unsigned count;
    return source_bytes(job, source, &file) &&
           tim2_texture(job, source->path, file, (unsigned)settings->index, &texture, &texa,
                        &count) &&
           gs_export_level(job, source->path, &texture, texa, settings);
}

const Format tim2_format = {
    .name = "TIM2",
    .extensions = "tm2 tim2",
    .recognise = recognise,
    .check_bytes = check,
    .describe = describe,
    .export_extensions = "png",
    .export = export,
};
