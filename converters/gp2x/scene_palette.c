// The GP2X's 8-bit screen has one palette, so all the 8-bit pictures of a scene must too.
#include "converters/common/bitmap_convert.h"
#include "converters/common/bitmap_image.h"
#include "converters/common/linking/recipe.h"

static bool applies(const void *given) {
    const BitmapSettings *settings = given;
    return bitmap_chosen_format(settings) == KILN_BITMAP_PAL8 && !settings->image.palette;
}

static void agree(Arena *arena, const KilnBytes *files, size_t count, Effort effort,
                  KilnWriter *agreed) {
    LIST(Image) pictures = {0};
    bool alike = true;
    for (size_t i = 0; i < count; i++) {
        KilnBitmap bitmap;
        if (kiln_bitmap_view(files[i], &bitmap) != KILN_OK) // a sheet's table
            continue;
        const Image picture = bitmap_to_image(arena, &bitmap);
        LIST_PUSH(arena, &pictures, picture);
        alike &= palettes_equal(picture.palette, pictures.items[0].palette);
    }
    if (alike)
        return;
    const QuantiseSettings wanted = {.space = {.bits = {8, 8, 8}, .alpha = ALPHA_CUT_OUT},
                                     .colours = PALETTE_LIMIT,
                                     .effort = effort};
    const Palette palette = quantise(arena, pictures.items, pictures.count, &wanted).palette;
    kiln_write_bytes(agreed, &palette, sizeof palette);
}

static void adopt(void *settings, const void *agreed) {
    ((BitmapSettings *)settings)->scene_palette = agreed;
}

const SceneSharing gp2x_scene_palette = {.applies = applies, .agree = agree, .adopt = adopt};
