#include "formats/debug_font.h"
#include "tests/support/random.h"
#include "tests/target/gp2x/machine.h"

enum { BACKGROUND = 0x77, KEY = 3 };

static uint32_t canvas_pixel(const KilnGp2xCanvas *canvas, int x, int y) {
    const uint8_t *at = canvas->pixels + y * canvas->stride + x * canvas->pixel_bytes;
    return canvas->pixel_bytes == 1 ? *at : kiln_le16(at);
}

static uint32_t shown_address(const KilnGp2x *gp2x) {
    const uint32_t odd = get_register(gp2x, 0x290E) | get_register(gp2x, 0x2910) << 16;
    CHECK(odd == (get_register(gp2x, 0x2912) | get_register(gp2x, 0x2914) << 16) && odd % 4 == 0);
    return odd;
}

static void block_moves_stop_at_the_word(void) {
    static uint32_t from[24], to[24];
    for (uint32_t words = 0; words < 23; words++) {
        kiln_gp2x_fill_words(from, words + 1, sizeof from);
        kiln_gp2x_fill_words(to, 0, sizeof to);
        kiln_gp2x_copy_words(to, from, 4 * words);
        kiln_gp2x_fill_words(from, 99, 4 * words);
        for (uint32_t i = 0; i < 24; i++)
            CHECK(to[i] == (i < words ? words + 1 : 0) && from[i] == (i < words ? 99 : words + 1));
    }
}

static void bitmaps_are_clipped_and_keyed(int pixel_bytes) {
    static _Alignas(4) uint8_t pixels[48 * 9], guarded[3][40 * 12];
    const KilnGp2xCanvas canvas = {guarded[1], 20, 12, pixel_bytes, 20 * pixel_bytes};
    static KilnBitmap bitmap = {.height = 9, .key = KEY, .stride = 48, .pixels = pixels};
    Random random = {5};
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_below(&random, i % 2 ? 2 : 5);
    bitmap.format = pixel_bytes == 1 ? KILN_BITMAP_PAL8 : KILN_BITMAP_RGB565;
    for (int round = 0; round < 1000; round++) {
        const int left = random_between(&random, -25, 22), top = random_between(&random, -10, 13);
        bitmap.width = 1 + random_below(&random, 24);
        bitmap.keyed = round % 2;
        kiln_gp2x_clear(&canvas, BACKGROUND);
        CHECK(kiln_gp2x_draw(&canvas, &bitmap, left, top) == KILN_OK);
        for (int i = 0; i < 20 * 12; i++) {
            const uint32_t x = (uint32_t)(i % 20 - left), y = (uint32_t)(i / 20 - top);
            const uint32_t value =
                x < bitmap.width && y < 9 ? kiln_bitmap_pixel(&bitmap, x, y) : BACKGROUND;
            CHECK(canvas_pixel(&canvas, i % 20, i / 20) ==
                  (bitmap.keyed && value == KEY ? BACKGROUND : value));
        }
    }
    kiln_gp2x_text(&canvas, -3, -3, 1, "#####\n#####");
    for (size_t i = 0; i < sizeof *guarded; i++)
        CHECK(!guarded[0][i] && !guarded[2][i]);
    bitmap.format = KILN_BITMAP_RGBA16;
    CHECK(kiln_gp2x_draw(&canvas, &bitmap, 0, 0) == KILN_BAD_ARGUMENT);
}

static void numbers_are_written_in_the_font(const KilnGp2xCanvas *canvas) {
    static const char expected[] = "-2147483648";
    kiln_gp2x_clear(canvas, 0);
    CHECK(kiln_gp2x_number(canvas, 0, 0, 9, INT32_MIN) == 66);
    for (int x = 0; x < 66; x++)
        for (int y = 0; y < 8; y++)
            CHECK(canvas_pixel(canvas, x, y) ==
                  (kiln_debug_glyph(expected[x / 6])[y] << x % 6 & 0x10 ? 9 : 0));
}

static void a_flip_waits_for_the_rise_of_sync(KilnGp2x *gp2x) {
    CHECK(kiln_gp2x_set_mode(gp2x, 16, 320, 240) == KILN_OK);
    CHECK(get_register(gp2x, 0x28DA) == 0x04AB && get_register(gp2x, 0x290C) == 640);
    CHECK(get_register(gp2x, 0x2906) == 1024 && get_register(gp2x, 0x2908) == 640);
    const uint32_t first = shown_address(gp2x);
    kiln_gp2x_clear(&gp2x->canvas, 0x1234);
    machine.sync_polls = 0;
    CHECK(kiln_gp2x_flip(gp2x) == KILN_OK && machine.polls_at_last_write == 7);
    CHECK(shown_address(gp2x) != first);
    const uint8_t *frame = gp2x->shared + (shown_address(gp2x) - 0x02000000);
    CHECK(kiln_le16(frame) == 0x1234 && kiln_le32(frame + 153598) == 0x1234);
    CHECK(kiln_le16(gp2x->shared + (first - 0x02000000)) == 0);

    machine.sync_stuck = true;
    CHECK(kiln_gp2x_flip(gp2x) == KILN_DEVICE_ERROR && shown_address(gp2x) == first);
    machine.sync_stuck = false;
}

static void scrolling_stays_inside_the_canvas(KilnGp2x *gp2x) {
    CHECK(kiln_gp2x_set_mode(gp2x, 8, 320, 240) == KILN_OK);
    CHECK(get_register(gp2x, 0x28DA) == 0x02AB && get_register(gp2x, 0x290C) == 320);
    CHECK(kiln_gp2x_set_mode(gp2x, 8, 501, 300) == KILN_OK && get_register(gp2x, 0x290C) == 504);
    const uint32_t origin = shown_address(gp2x);
    kiln_gp2x_scroll(gp2x, 4, 2);
    CHECK(kiln_gp2x_show(gp2x) == KILN_OK && shown_address(gp2x) == origin + 2 * 504 + 4);
    kiln_gp2x_scroll(gp2x, -9, 9999);
    CHECK(kiln_gp2x_show(gp2x) == KILN_OK && shown_address(gp2x) == origin + 60 * 504);
    CHECK(kiln_gp2x_set_mode(gp2x, 16, 1024, 1025) == KILN_NO_ROOM);
    CHECK(kiln_gp2x_set_mode(gp2x, 24, 320, 240) == KILN_BAD_ARGUMENT);
}

static void scrolling_goes_by_single_pixels(KilnGp2x *gp2x, int bits) {
    const KilnGp2xCanvas *canvas = &gp2x->canvas;
    CHECK(kiln_gp2x_set_mode(gp2x, bits, 328, 241) == KILN_OK);
    random_fill(&(Random){7}, canvas->pixels, (size_t)(canvas->stride * canvas->height));
    kiln_gp2x_flip(gp2x);
    for (int x = 0; x <= 8; x++) {
        kiln_gp2x_scroll(gp2x, x, 1);
        kiln_gp2x_show(gp2x);
        KilnGp2xCanvas shown = *canvas;
        shown.pixels = gp2x->shared + (shown_address(gp2x) - 0x02000000);
        for (int i = 0; i < 320 * 240; i += i % 320 == 319 ? 1 : 29)
            CHECK(canvas_pixel(&shown, i % 320, i / 320) ==
                  canvas_pixel(canvas, i % 320 + x, i / 320 + 1));
    }
}

static void parts_are_flipped_faded_and_looked_up(const KilnGp2xCanvas *canvas) {
    static const uint32_t palette[] = {0xFF0000, 0x0000FF, 0x00FF00};
    static const _Alignas(4) uint8_t pixels[] = {0, 1, 2, 0, 1, 1, 0, 0};
    const KilnPicture picture = {.width = 3,
                                 .height = 2,
                                 .bitmap = {.format = KILN_BITMAP_PAL8,
                                            .keyed = true,
                                            .key = 2,
                                            .stride = 4,
                                            .palette = (const uint8_t *)palette,
                                            .pixels = pixels}};
    const KilnSurface surface = kiln_gp2x_surface(canvas);
    kiln_draw_clear(&surface, 0xFFFFFF);
    kiln_draw_picture(&surface, &picture,
                      (KilnPlace){.x = 3, .y = 2, .flip_x = true, .flip_y = true});
    kiln_draw_picture(&surface, &picture, (KilnPlace){.x = 3, .fade = 128});
    static const uint16_t wanted[2][4] = {{0xF800, 0x001F, 0x001F, 0xFBEF},
                                          {0xFFFF, 0x001F, 0xF800, 0x7BFF}};
    for (int i = 0; i < 8; i++)
        CHECK(canvas_pixel(canvas, i % 4, i / 4) == wanted[i / 4][i % 4]);
}

static void old_debug_lines_scroll_away(const KilnGp2xCanvas *canvas) {
    static KilnGp2xLog log;
    static uint8_t wanted[640 * 27];
    kiln_gp2x_clear(canvas, 0);
    kiln_gp2x_text(canvas, 0, 0, 1,
                   "line 39\n"
                   "abcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabc\nd");
    __builtin_memcpy(wanted, canvas->pixels, sizeof wanted);
    for (int i = 0; i < 40; i++) {
        kiln_gp2x_log(&log, "line ");
        kiln_gp2x_log_number(&log, i);
        kiln_gp2x_log(&log, "\n");
    }
    kiln_gp2x_log(&log, "abcdefghijabcdefghijabcdefghijabcdefghijabcdefghijabcd\n");
    kiln_gp2x_clear(canvas, 0);
    kiln_gp2x_draw_log(canvas, &log, 0, 0, 3, 1);
    CHECK(__builtin_memcmp(wanted, canvas->pixels, sizeof wanted) == 0);
}

static void the_palette_goes_in_512_writes(const KilnGp2x *gp2x) {
    static uint32_t colours[256];
    for (uint32_t i = 0; i < 256; i++)
        colours[i] = i << 16 | (255 - i) << 8 | 0x42;
    machine.write_count = 0;
    kiln_gp2x_set_palette(gp2x, colours, 256);
    CHECK(machine.write_count == 513 && machine.writes[0] == 0x29580000);
    for (uint32_t i = 0; i < 256; i++)
        CHECK(machine.writes[1 + 2 * i] == (0x295A0042 | (255 - i) << 8) &&
              machine.writes[2 + 2 * i] == (0x295A0000 | i));
}

void test_screen(KilnGp2x *gp2x) {
    block_moves_stop_at_the_word();
    bitmaps_are_clipped_and_keyed(1);
    bitmaps_are_clipped_and_keyed(2);
    a_flip_waits_for_the_rise_of_sync(gp2x);
    numbers_are_written_in_the_font(&gp2x->canvas);
    parts_are_flipped_faded_and_looked_up(&gp2x->canvas);
    old_debug_lines_scroll_away(&gp2x->canvas);
    scrolling_goes_by_single_pixels(gp2x, 8);
    scrolling_goes_by_single_pixels(gp2x, 16);
    scrolling_stays_inside_the_canvas(gp2x);
    numbers_are_written_in_the_font(&gp2x->canvas);
    the_palette_goes_in_512_writes(gp2x);
}
