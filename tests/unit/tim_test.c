#include "converters/ps1/texture/tim_convert.h"
#include "tests/support/unit.h"

extern const Format tim_format;

static TimFile convert_with(Job *job, Image image, const TimSettings *settings) {
    TimFile file;
    assert_true(
        tim_convert(job, &(ImagePage){"a.png", image}, 1, settings, EFFORT_NORMAL, true, &file));
    assert_int_equal(count_findings(&tim_format, (KilnBytes){file.data, file.size}, NULL), 0);
    return file;
}

static TimFile convert(Job *job, Image image, int bpp) {
    TimSettings settings = TIM_DEFAULTS;
    settings.image.bpp = bpp;
    return convert_with(job, image, &settings);
}

// `colours` different 15-bit colours, black among them, and then perhaps a clear pixel.
static Image swatch(Arena *arena, unsigned width, unsigned colours, bool clear) {
    const Image image = image_new(arena, width, colours / width + 1);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = tim_colour((uint16_t)(KILN_TEXEL_STP | i % colours * 101), 255);
    if (clear)
        image.pixels[colours] = (Rgba){200, 10, 10, 127};
    return image;
}

// Asserts that the TIM is clear exactly where the image is, and gives whether the rest is the same.
static bool shows(Arena *arena, const TimFile *file, const Image *image) {
    const Image shown = tim_to_image(arena, &file->view, 0, 255);
    bool same = true;
    for (size_t i = 0; i < image_area(image); i++) {
        const Rgba got = shown.pixels[i / image->width * shown.width + i % image->width];
        assert_int_equal(got.a, image->pixels[i].a < 128 ? 0 : 255);
        same &= !got.a || rgba_word(got) == rgba_word(image->pixels[i]);
    }
    return same;
}

static void opaque_black_is_never_a_hole(void **state) {
    Job *job = *state;
    const Image image = {2, 1, (Rgba[]){{0, 0, 0, 255}, {4, 4, 4, 128}}};
    for (int bpp = 4; bpp <= 16; bpp *= 2) {
        const TimFile file = convert(job, image, bpp);
        const Image shown = tim_to_image(job->arena, &file.view, 0, 1);
        assert_int_equal(rgba_word(shown.pixels[0]), rgba_word((Rgba){0, 0, 0, 1}));
        assert_int_equal(rgba_word(shown.pixels[1]), rgba_word((Rgba){0, 0, 0, 1}));
    }
}

static void the_depth_is_the_smallest_that_loses_nothing(void **state) {
    Job *job = *state;
    static const unsigned counts[] = {3, 15, 16, 17, 255, 256, 257};
    for (size_t i = 0; i < KILN_COUNT(counts); i++) {
        for (unsigned clear = 0; clear < 2; clear++) {
            const unsigned entries = counts[i] + clear;
            const Image image = swatch(job->arena, 8, counts[i], clear);
            const TimFile chosen = convert(job, image, 0), small = convert(job, image, 4);
            assert_int_equal(kiln_tim_bpp(chosen.view.mode), entries <= 16 ? 4 : 8);
            assert_int_equal(chosen.view.clut.width, entries <= 16 ? 16 : 256);
            assert_int_equal(shows(job->arena, &chosen, &image), entries <= 256);
            assert_int_equal(chosen.psnr == PSNR_EXACT, entries <= 256);
            assert_int_equal(shows(job->arena, &small, &image), entries <= 16);
        }
    }
}

static void assert_padding(Arena *arena, const TimFile *file, unsigned width, uint8_t alpha) {
    const Image shown = tim_to_image(arena, &file->view, 0, 255);
    assert_int_equal(shown.width, width);
    for (size_t i = 0; i < image_area(&shown); i++)
        if (i % width >= file->width)
            assert_int_equal(shown.pixels[i].a, alpha);
}

static void odd_widths_are_padded_with_clear_texels(void **state) {
    Job *job = *state;
    const Image few = swatch(job->arena, 5, 3, false), many = swatch(job->arena, 5, 40, false);
    TimFile file = convert(job, few, 4);
    assert_true(shows(job->arena, &file, &few));
    assert_padding(job->arena, &file, 8, 0);
    file = convert(job, many, 4);
    assert_padding(job->arena, &file, 8, 0);
    assert_int_equal(convert(job, many, 24).view.pixels.width, 9);
    assert_int_equal(job->messages.count, 0);

    TimSettings settings = TIM_DEFAULTS;
    settings.pad_with_edge = true;
    file = convert_with(job, few, &settings);
    assert_padding(job->arena, &file, 8, 255);
}

static void padding_never_spoils_art_that_fits(void **state) {
    Job *job = *state;
    const Image full = swatch(job->arena, 5, 16, false);
    TimFile file = convert(job, full, 0);
    assert_true(shows(job->arena, &file, &full));
    assert_padding(job->arena, &file, 6, 0);
    file = convert(job, full, 4);
    assert_true(shows(job->arena, &file, &full));
    assert_true(memory_job_said(job, "copies of its edge"));
}

static void one_pixel_and_no_visible_pixel(void **state) {
    Job *job = *state;
    const Image images[] = {{1, 1, &(Rgba){255, 0, 0, 255}}, image_new(job->arena, 7, 3)};
    for (size_t i = 0; i < KILN_COUNT(images); i++) {
        for (int bpp = 0; bpp <= 16; bpp += 8) {
            const TimFile file = convert(job, images[i], bpp);
            assert_true(shows(job->arena, &file, &images[i]));
        }
    }
}

static void an_indexed_png_keeps_its_order_duplicates_and_transparency(void **state) {
    Job *job = *state;
    const Palette palette = {
        {{255, 0, 0, 255}, {9, 9, 9, 0}, {255, 0, 0, 255}, {0, 0, 255, 255}, {0, 255, 0, 255}}, 5};
    Image image = image_from_indices(job->arena, 4, 1, (uint8_t[]){3, 2, 1, 0}, &palette);
    KilnWriter png = arena_writer(job->arena);
    image_write_png(job->arena, &image, &png);
    assert_true(image_decode(job, "a.png", kiln_written(&png), &image));

    TimFile file = convert(job, image, 0);
    assert_memory_equal(file.view.pixels.data, "\x23\x01", 2);
    assert_memory_equal(file.view.clut.data, "\x1F\0\0\0\x1F\0\0\x7C\xE0\x03", 10);
    assert_memory_equal(convert(job, image, 8).view.pixels.data, "\3\2\1\0", 4);

    TimSettings settings = TIM_DEFAULTS;
    settings.image.key_index = 2;
    file = convert_with(job, image, &settings);
    assert_memory_equal(file.view.clut.data, "\x1F\0\0\0\0\0\0\x7C", 8);
}

// Each is 4x1 pixels with the indices 3, 2, 1, 0, on the palette red, lime, red, blue.
static void other_indexed_formats_keep_their_order_too(void **state) {
#define FILE_OF(text)                                                                              \
    { (const uint8_t *)(text), sizeof(text) - 1 }
#define BMP(coding)                                                                                \
    "BM\0\0\0\0\0\0\0\0F\0\0\0(\0\0\0\4\0\0\0\1\0\0\0\1\0\4\0" coding "\0\0\0"                     \
    "\0\0\0\0\0\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0"                                                     \
    "\0\0\377\0\0\377\0\0\0\0\377\0\377\0\0\0"
    static const KilnBytes files[] = {
        FILE_OF(BMP("\0") "\x32\x10"),
        FILE_OF(BMP("\2") "\2\x32\1\x10\0\2\1\0\0\1"),
        FILE_OF(BMP("\2") "\0\4\x32\x10\0\1"),
        FILE_OF("\0\1\1\0\0\4\0\30\0\0\0\0\4\0\1\0\10\0"
                "\0\0\377\0\377\0\0\0\377\377\0\0\3\2\1\0"),
        FILE_OF("GIF89a\4\0\1\0\201\0\0\377\0\0\0\377\0\377\0\0\0\0\377"
                ",\0\0\0\0\4\0\1\0\0\2\3\x9C\x02\x05\0;"),
    };
    Job *job = *state;
    for (size_t i = 0; i < KILN_COUNT(files); i++) {
        Image image;
        assert_true(image_decode(job, "a", files[i], &image));
        const TimFile file = convert(job, image, 0);
        assert_memory_equal(file.view.pixels.data, "\x23\x01", 2);
        assert_memory_equal(file.view.clut.data, "\x1F\0\xE0\x03\x1F\0\0\x7C", 8);
        for (size_t size = 1; files[i].data[0] == 'B' && size < files[i].size; size++)
            assert_false(image_decode(job, "a", (KilnBytes){files[i].data, size}, &image));
    }
}

static void moving_changes_only_the_coordinates(void **state) {
    Job *job = *state;
    TimFile file = convert(job, swatch(job->arena, 8, 3, false), 0);
    uint8_t *want = arena_copy(job->arena, file.data, file.size);
    kiln_put_le32(want + 12, 32 | 500 << 16);
    kiln_put_le32(want + 56, 70 | 300 << 16);
    assert_int_equal(kiln_tim_move_clut(file.data, file.size, 32, 500), KILN_OK);
    assert_int_equal(kiln_tim_move_pixels(file.data, file.size, 70, 300), KILN_OK);
    assert_memory_equal(file.data, want, file.size);
    file = convert(job, swatch(job->arena, 8, 3, false), 16);
    assert_int_equal(kiln_tim_move_clut(file.data, file.size, 0, 0), KILN_NOT_FOUND);
}

static void the_checker_names_each_fault(void **state) {
    Job *job = *state;
    const TimFile file = convert(job, swatch(job->arena, 8, 3, false), 0);
    static const struct {
        size_t offset;
        uint32_t word;
        const char *code;
    } faults[] = {{0, 0x20, "tim-magic"},         {4, 13, "tim-mode"},
                  {4, 0x28F608, "tim-flags"},     {8, 46, "tim-length"},
                  {12, 7, "tim-clut-misaligned"}, {12, 640, "tim-clut-overlap"},
                  {56, 1023, "tim-outside-vram"}, {60, 0xFFFFFFFF, "tim-truncated"}};
    for (size_t i = 0; i < KILN_COUNT(faults); i++) {
        uint8_t *copy = arena_copy(job->arena, file.data, file.size);
        kiln_put_le32(copy + faults[i].offset, faults[i].word);
        assert_int_equal(count_findings(&tim_format, (KilnBytes){copy, file.size}, faults[i].code),
                         1);
    }
    for (size_t size = 1; size < file.size; size++) {
        const KilnBytes cut = {arena_copy(job->arena, file.data, size), size};
        assert_int_equal(count_findings(&tim_format, cut, NULL), 1);
        exercise_format(&tim_format, cut);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(opaque_black_is_never_a_hole),
        JOB_TEST(the_depth_is_the_smallest_that_loses_nothing),
        JOB_TEST(odd_widths_are_padded_with_clear_texels),
        JOB_TEST(padding_never_spoils_art_that_fits),
        JOB_TEST(one_pixel_and_no_visible_pixel),
        JOB_TEST(an_indexed_png_keeps_its_order_duplicates_and_transparency),
        JOB_TEST(other_indexed_formats_keep_their_order_too),
        JOB_TEST(moving_changes_only_the_coordinates),
        JOB_TEST(the_checker_names_each_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
