// Many palettes for one picture.
#include "converters/reduce/image/palette_groups.h"
#include "converters/reduce/image/resize.h"
#include "tests/support/unit.h"

enum { SIDE = 96, TILE = 8, ACROSS = SIDE / TILE };

static const QuantiseSettings sixteen = {.space = {{5, 5, 5}, ALPHA_THREE_WAY}, .colours = 16};

static Image in_groups(Arena *arena, const Image *image, const QuantiseSettings *settings,
                       unsigned limit, unsigned *count) {
    uint32_t *labels = ARENA_NEW(arena, uint32_t, image_area(image));
    for (uint32_t i = 0; i < image_area(image); i++)
        labels[i] = i / SIDE / TILE * ACROSS + i % SIDE / TILE;
    uint8_t palettes[ACROSS * ACROSS];
    const ImageRegions regions = {(const uint32_t *const[]){labels}, KILN_COUNT(palettes),
                                  palettes};
    GroupedPalettes result;
    quantise_in_groups(arena, image, 1, &regions, settings, limit, &result);
    assert_in_range(result.count, 1, limit);
    *count = result.count;
    const Image shown = image_new(arena, SIDE, SIDE);
    for (size_t i = 0; i < image_area(image); i++) {
        const Palette *palette = &result.palettes[palettes[labels[i]]];
        assert_in_range(result.indices[0][i], 0, KILN_MIN(palette->count, 16) - 1);
        shown.pixels[i] = palette->colours[result.indices[0][i]];
        assert_int_equal(shown.pixels[i].a, alpha_snap(ALPHA_THREE_WAY, image->pixels[i].a));
    }
    return shown;
}

static Image smooth(Arena *arena, Random *random) {
    const Image coarse = image_new(arena, 5, 5);
    for (size_t i = 0; i < image_area(&coarse); i++)
        coarse.pixels[i] =
            (Rgba){(uint8_t)random_below(random, 256), (uint8_t)random_below(random, 256),
                   (uint8_t)random_below(random, 256), 255};
    return image_resize(arena, &coarse, SIDE, SIDE);
}

// The tallest false step across the tiles' upright borders, squared.
static int tallest_step(const Image *source, const Image *shown) {
    const uint8_t *got = (const uint8_t *)shown->pixels, *wanted = (const uint8_t *)source->pixels;
    int tallest = 0;
    for (size_t i = TILE; i < image_area(source); i += TILE) {
        int sum = 0;
        for (size_t at = 4 * i; i % SIDE && at < 4 * i + 3; at++) {
            const int error = got[at] - got[at - 4] - (wanted[at] - wanted[at - 4]);
            sum += error * error;
        }
        tallest = KILN_MAX(tallest, sum);
    }
    return tallest;
}

static void
many_palettes_keep_their_floor_and_make_seams_lower_than_one_palettes_bands(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {1};
    for (int round = 0; round < 4; round++) {
        const Image image = smooth(arena, &random);
        const Quantised one = quantise(arena, &image, 1, &sixteen);
        const Image plain = image_from_indices(arena, SIDE, SIDE, one.indices[0], &one.palette);
        unsigned count;
        const Image shown = in_groups(arena, &image, &sixteen, 16, &count);
        assert_true(image_psnr(&image, &shown, &sixteen.space) >
                    image_psnr(&image, &plain, &sixteen.space) + 5);
        assert_true(tallest_step(&image, &shown) < tallest_step(&image, &plain));
    }
}

static void a_stray_clear_or_blended_pixel_keeps_its_kind(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {2};
    for (Dither dither = DITHER_NONE; dither <= DITHER_DIFFUSE; dither++) {
        const Image image = smooth(arena, &random);
        for (int i = 0; i < 9; i++)
            image.pixels[random_below(&random, SIDE * SIDE)].a = i % 2 ? 0 : 100;
        QuantiseSettings settings = sixteen;
        settings.dither = dither;
        unsigned count;
        const Image shown = in_groups(arena, &image, &settings, 3 + 5 * dither, &count);
        assert_true(image_psnr(&image, &shown, &sixteen.space) > 19);
    }
}

static void art_drawn_on_five_palettes_comes_through_exactly(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {3};
    const Image image = image_new(arena, SIDE, SIDE);
    for (size_t i = 0; i < image_area(&image); i++) {
        const size_t palette = (i / SIDE / TILE * 7 + i % SIDE / TILE) % 5;
        const Rgba colour = {(uint8_t)(random_below(&random, 16) * 16), (uint8_t)(palette * 8), 0,
                             255};
        image.pixels[i] = colour_snap(&sixteen.space, colour);
    }
    unsigned count;
    const Image shown = in_groups(arena, &image, &sixteen, 16, &count);
    assert_memory_equal(shown.pixels, image.pixels, image_area(&image) * sizeof(Rgba));
    assert_int_equal(count, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(many_palettes_keep_their_floor_and_make_seams_lower_than_one_palettes_bands),
        JOB_TEST(a_stray_clear_or_blended_pixel_keeps_its_kind),
        JOB_TEST(art_drawn_on_five_palettes_comes_through_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
