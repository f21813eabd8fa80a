#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/read/image/png_rows.h"
#include "converters/reduce/image/grid.h"
#include "converters/reduce/image/quantise.h"
#include "converters/reduce/image/remap.h"
#include "converters/reduce/image/resize.h"
#include "tests/support/unit.h"

static const ColourSpace spaces[] = {
    {{5, 5, 5}, ALPHA_CUT_OUT}, {{5, 5, 5}, ALPHA_THREE_WAY}, {{5, 5, 5}, ALPHA_CUT_OUT, true},
    {{5, 6, 5}, ALPHA_IGNORED}, {{8, 8, 8}, ALPHA_IGNORED},   {{8, 8, 8}, ALPHA_GRADED},
};

// A random walk, so that neighbours are alike, as in a picture.
static Image wander(Arena *arena, Random *random, unsigned width, unsigned height) {
    const Image image = image_new(arena, width, height);
    int at[4] = {128, 128, 128, 200};
    for (size_t i = 0; i < image_area(&image); i++) {
        for (int axis = 0; axis < 4; axis++) {
            at[axis] += random_between(random, -20, 20);
            at[axis] = KILN_CLAMP(at[axis], 0, 255);
        }
        image.pixels[i] = (Rgba){(uint8_t)at[0], (uint8_t)at[1], (uint8_t)at[2], (uint8_t)at[3]};
    }
    return image;
}

static Image quantised(Arena *arena, const Image *image, const QuantiseSettings *settings) {
    const Quantised result = quantise(arena, image, 1, settings);
    assert_in_range(result.palette.count, 1, settings->colours);
    return image_from_indices(arena, image->width, image->height, result.indices[0],
                              &result.palette);
}

static void snapping_gives_the_nearest_level(void **state) {
    (void)state;
    for (const ColourSpace *space = spaces; space < spaces + KILN_COUNT(spaces); space++) {
        for (int value = 0; value < 256; value++) {
            const Rgba snapped = colour_snap(space, (Rgba){0, (uint8_t)value, 0, 255});
            for (int other = 0; other < 256; other++) {
                const Rgba rival = colour_snap(space, (Rgba){0, (uint8_t)other, 0, 255});
                assert_true(abs(snapped.g - value) <= abs(rival.g - value));
            }
        }
    }
}

// The obvious loop, as the oracle for the pruned and vectorised one.
static void assert_nearest(const ColourSpace *space, Rgba source, Rgba shown,
                           const Palette *palette) {
    const ColourPoint point = point_of(space->alpha, source);
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < palette->count; i++)
        if (palette->colours[i].a || space->alpha == ALPHA_GRADED)
            least =
                KILN_MIN(least, point_distance(point, point_of(space->alpha, palette->colours[i])));
    assert_int_equal(point_distance(point, point_of(space->alpha, shown)), least);
}

static void pixels_keep_their_kind_and_get_their_nearest_entry(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Random random = {1};
    for (unsigned round = 0; round < 36; round++) {
        const ColourSpace *space = &spaces[round % KILN_COUNT(spaces)];
        const Image image = wander(arena, &random, 25 + random_below(&random, 20), 30);
        const QuantiseSettings settings = {*space, round % 5 ? 4 + random_below(&random, 40) : 256,
                                           (Dither)(round / 12),
                                           round % 4 ? EFFORT_NORMAL : EFFORT_FAST};
        const Image shown = quantised(arena, &image, &settings);
        for (size_t i = 0; i < image_area(&image); i++) {
            Rgba source = image.pixels[i];
            source.a = alpha_snap(space->alpha, source.a);
            assert_int_equal(rgba_word(colour_snap(space, shown.pixels[i])),
                             rgba_word(shown.pixels[i]));
            if (space->alpha != ALPHA_GRADED || !source.a)
                assert_int_equal(shown.pixels[i].a, source.a);
            if (source.a && !settings.dither)
                assert_nearest(space, source, shown.pixels[i], shown.palette);
        }
        const Image again =
            quantised(arena, &(Image){shown.width, shown.height, shown.pixels}, &settings);
        assert_memory_equal(again.pixels, shown.pixels, image_area(&image) * sizeof(Rgba));
    }
}

static void a_lone_blended_pixel_keeps_an_entry(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Image image = wander(arena, &(Random){2}, 100, 100);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i].a = i == 77 ? 100 : 255;
    const Image shown = quantised(arena, &image, &(QuantiseSettings){spaces[1], 4});
    for (size_t i = 0; i < image_area(&image); i++)
        assert_int_equal(shown.pixels[i].a, i == 77 ? ALPHA_BLENDED : 255);
}

static void more_effort_gives_a_better_picture(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Image image = wander(arena, &(Random){3}, 40, 40);
    static const Effort efforts[] = {EFFORT_FAST, EFFORT_NORMAL, EFFORT_BEST};
    for (unsigned colours = 16; colours <= 64; colours *= 4) {
        double before = 0;
        for (size_t i = 0; i < KILN_COUNT(efforts); i++) {
            const Image shown = quantised(
                arena, &image, &(QuantiseSettings){spaces[3], colours, .effort = efforts[i]});
            const double psnr = image_psnr(&image, &shown, &spaces[3]);
            assert_true(psnr > before);
            before = psnr;
        }
    }
}

// Waves of light that cross in each channel, with grain.
static Image landscape(Arena *arena, Random *random, unsigned side) {
    const Image image = image_new(arena, side, side);
    const Image coarse = image_new(arena, 6, 6);
    for (size_t i = 0; i < image_area(&coarse); i++)
        coarse.pixels[i] =
            (Rgba){(uint8_t)random_below(random, 256), (uint8_t)random_below(random, 200),
                   (uint8_t)random_below(random, 120), 255};
    const Image smooth = image_resize(arena, &coarse, side, side);
    for (size_t i = 0; i < image_area(&image); i++) {
        const int grain = random_between(random, -6, 6);
        const Rgba at = smooth.pixels[i];
        image.pixels[i] = (Rgba){(uint8_t)KILN_CLAMP(at.r + grain, 0, 255),
                                 (uint8_t)KILN_CLAMP(at.g + grain, 0, 255),
                                 (uint8_t)KILN_CLAMP(at.b + grain, 0, 255), 255};
    }
    return image;
}

// Each floor lies between what its effort reaches and what the effort below it does.
static void each_effort_keeps_its_floor(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    static const struct {
        size_t space;
        unsigned colours;
        double floors[3]; // dB, by Effort
    } rows[] = {
        {0, 16, {[EFFORT_FAST] = 23.05, [EFFORT_NORMAL] = 23.13, [EFFORT_BEST] = 23.17}},
        {0, 256, {[EFFORT_FAST] = 32.6, [EFFORT_NORMAL] = 32.83, [EFFORT_BEST] = 33.03}},
        {5, 256, {[EFFORT_FAST] = 33.27, [EFFORT_NORMAL] = 33.325, [EFFORT_BEST] = 33.42}},
    };
    Random random = {7};
    const Image images[] = {landscape(arena, &random, 64), landscape(arena, &random, 64)};
    for (size_t row = 0; row < KILN_COUNT(rows); row++) {
        for (Effort effort = 0; effort < KILN_COUNT(rows->floors); effort++) {
            const QuantiseSettings settings = {
                .space = spaces[rows[row].space], .colours = rows[row].colours, .effort = effort};
            double mean = 0;
            for (size_t i = 0; i < KILN_COUNT(images); i++) {
                const Image shown = quantised(arena, &images[i], &settings);
                mean += image_psnr(&images[i], &shown, &settings.space) / 2;
            }
            if (mean < rows[row].floors[effort])
                fail_msg("row %zu, effort %d: %.3f dB", row, effort, mean);
        }
    }
}

static double mean_red(const Image *image) {
    double sum = 0;
    for (size_t i = 0; i < image_area(image); i++)
        sum += image->pixels[i].r;
    return sum / (double)image_area(image);
}

static void dithering_keeps_the_mean_of_a_flat_colour(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Palette greys = {{{66, 66, 66, 255}, {132, 132, 132, 255}}, 2};
    const Image image = image_new(arena, 32, 32);
    for (uint8_t grey = 85; grey < 115; grey += 5) {
        for (size_t i = 0; i < image_area(&image); i++)
            image.pixels[i] = (Rgba){grey, grey, grey, 255};
        for (Dither dither = DITHER_ORDERED; dither <= DITHER_DIFFUSE; dither++) {
            const Image direct = image_reduce(arena, &image, &spaces[0], dither);
            const Image mapped = quantised(
                arena, &image, &(QuantiseSettings){spaces[0], 16, dither, .fixed = &greys});
            assert_true(fabs(mean_red(&direct) - grey) < 0.6);
            assert_true(fabs(mean_red(&mapped) - grey) < 2.5);
        }
    }
}

static void every_kernel_finds_the_same_two_nearest(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    enum { COUNT = 64 };
    Random random = {4};
    for (unsigned round = 0; round < 100; round++) {
        Centres centres;
        centres_init(&centres, 2 + random_below(&random, PALETTE_LIMIT - 1));
        AxisPair xy[COUNT], zw[COUNT];
        for (size_t i = 0; i < centres.count + COUNT; i++) {
            Rgba colour;
            random_fill(&random, &colour, sizeof colour);
            if (i < COUNT)
                point_store(xy, zw, i,
                            point_of(ALPHA_GRADED, (Rgba){colour.r / 8, colour.g / 8, 9, 255}));
            else
                point_store(centres.xy, centres.zw, i - COUNT, point_of(ALPHA_GRADED, colour));
        }
        const ColourBox box = points_box_baseline(xy, zw, COUNT),
                        picked = KERNEL_PICK(points_box)(xy, zw, COUNT);
        assert_memory_equal(&box, &picked, sizeof box);
        ColourGrid grid = grid_new(arena, &centres, ALPHA_GRADED, round % 2 ? COUNT : SIZE_MAX);
        int32_t want[2][COUNT], got[2][COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            want[0][i] = want[1][i] = NO_MATCH;
            for (size_t entry = 0; entry < centres.count; entry++) {
                const int32_t distance = point_distance(point_fetch(xy, zw, i),
                                                        point_fetch(centres.xy, centres.zw, entry));
                const int32_t match = distance << MATCH_INDEX_BITS | (int32_t)entry;
                want[1][i] = KILN_CLAMP(match, want[0][i], want[1][i]);
                want[0][i] = KILN_MIN(match, want[0][i]);
            }
            const ColourPoint point = point_fetch(xy, zw, i);
            assert_int_equal(grid_nearest_baseline(&grid, point), match_index(want[0][i]));
            assert_int_equal(KERNEL_PICK(grid_nearest)(&grid, point), match_index(want[0][i]));
        }
        grid_release(&grid);
        match_points_baseline(&centres, xy, zw, COUNT, &box, got[0], got[1]);
        assert_memory_equal(got, want, sizeof want);
        KERNEL_PICK(match_points)(&centres, xy, zw, COUNT, &box, got[0], got[1]);
        assert_memory_equal(got, want, sizeof want);
    }
}

static void resizing_averages_light_and_ignores_hidden_colour(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Image stripes = {2, 1, (Rgba[]){{0, 0, 0, 255}, {255, 255, 255, 255}}};
    assert_int_equal(image_resize(arena, &stripes, 1, 1).pixels->g, 188);

    Random random = {5};
    for (int round = 0; round < 60; round++) {
        const Image image =
            image_new(arena, 1 + random_below(&random, 30), 1 + random_below(&random, 30));
        for (size_t i = 0; i < image_area(&image); i++)
            image.pixels[i] =
                random_below(&random, 3) ? (Rgba){200, 100, 3, 255} : (Rgba){0, 255, 255, 0};
        const Image resized = image_resize(arena, &image, 1 + random_below(&random, 50),
                                           1 + random_below(&random, 50));
        for (size_t i = 0; i < image_area(&resized); i++)
            if (resized.pixels[i].a)
                assert_memory_equal(&resized.pixels[i], "\xC8\x64\x03", 3);
    }
}

static void a_png_comes_back_as_it_was_written(void **state) {
    Job *job = *state;
    Random random = {6};
    for (unsigned side = 1; side < 100; side += 14) {
        const Image image = wander(job->arena, &random, side, 100 - side);
        KilnWriter png = arena_writer(job->arena);
        image_write_png(job->arena, &image, &png);
        Image back;
        assert_true(image_decode(job, "a.png", kiln_written(&png), &back));
        assert_memory_equal(back.pixels, image.pixels, image_area(&image) * sizeof(Rgba));
    }
}

// As section 9.4 of the PNG specification defines it.
static int paeth_predictor(int left, int up, int corner) {
    const int guess = left + up - corner;
    const int to_left = abs(guess - left), to_up = abs(guess - up), to_corner = abs(guess - corner);
    if (to_left <= to_up && to_left <= to_corner)
        return left;
    return to_up <= to_corner ? up : corner;
}

static void the_paeth_filter_is_undone_for_every_three_values(void **state) {
    enum { PAIRS = 256 * 256, BYTES = 2 * PAIRS, PAETH = 4 };
    Arena *arena = ((Job *)*state)->arena;
    const Image image = image_new(arena, BYTES / 4, 2);
    uint8_t *raw = ARENA_NEW(arena, uint8_t, 2 * (1 + BYTES) + 1), wanted[BYTES];
    uint8_t *const above = raw + 1, *const below = above + BYTES + 1;
    for (size_t pair = 0; pair < PAIRS; pair++) {
        above[pair / 4 * 8 + pair % 4] = (uint8_t)(pair >> 8);
        above[pair / 4 * 8 + pair % 4 + 4] = (uint8_t)pair;
    }
    below[-1] = PAETH;
    for (int value = 0; value < 256; value++) {
        memset(wanted, value, sizeof wanted);
        for (size_t i = 0; i < BYTES; i++)
            below[i] = (uint8_t)(value - (i < 4 ? above[i]
                                                : paeth_predictor(value, above[i], above[i - 4])));
        assert_true(KERNEL_PICK(png_unfilter)(raw, 4, &image));
        assert_int_equal(memcmp(image.pixels + image.width, wanted, sizeof wanted), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(snapping_gives_the_nearest_level),
        JOB_TEST(pixels_keep_their_kind_and_get_their_nearest_entry),
        JOB_TEST(a_lone_blended_pixel_keeps_an_entry),
        JOB_TEST(more_effort_gives_a_better_picture),
        JOB_TEST(each_effort_keeps_its_floor),
        JOB_TEST(dithering_keeps_the_mean_of_a_flat_colour),
        JOB_TEST(every_kernel_finds_the_same_two_nearest),
        JOB_TEST(resizing_averages_light_and_ignores_hidden_colour),
        JOB_TEST(a_png_comes_back_as_it_was_written),
        JOB_TEST(the_paeth_filter_is_undone_for_every_three_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
