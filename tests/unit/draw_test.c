// What runtime/common/draw.c hands to a console, which here is a grid that notes each pixel's
// texel.
#include "converters/link/archive_write.h"
#include "runtime/common/blit.h"
#include "tests/support/unit.h"

enum { WIDTH = 24, HEIGHT = 16 };

static const KilnSurface screen = {.width = WIDTH, .height = HEIGHT};
static uint32_t grid[HEIGHT][WIDTH];

// A picture's file is one byte, its number, which a texel has in its third byte.
static uint32_t texel(int32_t picture, int32_t u, int32_t v) {
    return (uint32_t)(picture << 16 | v << 8 | u);
}

const char kiln_picture_extension[] = ".pic";

KilnStatus kiln_picture_view(KilnBytes file, KilnPicture *picture) {
    *picture = (KilnPicture){.width = 40, .height = 30, .select = file.data};
    return KILN_OK;
}

void kiln_blit(const KilnSurface *surface, const KilnPicture *picture, const KilnBlit *blit) {
    assert_true(surface == &screen && blit->width > 0 && blit->height > 0);
    for (int32_t y = 0; y < blit->height; y++)
        for (int32_t x = 0; x < blit->width; x++)
            grid[blit->y + y][blit->x + x] =
                texel(*picture->select, blit->u + (blit->flip_x ? blit->width - 1 - x : x),
                      blit->v + (blit->flip_y ? blit->height - 1 - y : y));
}

void kiln_fill(const KilnSurface *surface, const KilnRegion *box, uint32_t colour) {
    (void)surface;
    for (int32_t y = 0; y < box->height; y++)
        for (int32_t x = 0; x < box->width; x++)
            grid[box->y + y][box->x + x] = colour;
}

static void a_part_is_flipped_about_its_place_and_clipped(void **state) {
    (void)state;
    Random random = {1};
    KilnPicture picture;
    kiln_picture_view(text_bytes("\1"), &picture);
    for (int round = 0; round < 3000; round++) {
        const KilnRegion part = {random_between(&random, -1, 12), random_between(&random, -1, 12),
                                 random_between(&random, 0, 30), random_between(&random, 0, 20)};
        const KilnPlace place = {random_between(&random, -30, 50), random_between(&random, -20, 35),
                                 round & 1, round & 2, round & 4};
        const bool inside =
            part.x >= 0 && part.y >= 0 && part.x + part.width <= 40 && part.y + part.height <= 30;
        kiln_draw_clear(&screen, 0);
        kiln_draw_region(&screen, &picture, part, place);
        for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
            const int32_t x = i % WIDTH - place.x, y = i / WIDTH - place.y;
            const int32_t u = (place.flip_x ? -1 - x : x) + place.centred * (part.width / 2);
            const int32_t v = (place.flip_y ? -1 - y : y) + place.centred * (part.height / 2);
            const bool drawn = inside && u >= 0 && u < part.width && v >= 0 && v < part.height;
            assert_int_equal(grid[i / WIDTH][i % WIDTH],
                             drawn ? texel(1, part.x + u, part.y + v) : 0);
        }
    }
}

static void text_finds_its_pages_and_follows_kerning(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const KilnGlyph glyphs[] = {
        {.code = 'a', .rect = {.u = 1, .width = 1, .height = 1}, .advance = 3},
        {.code = 0xE9, .rect = {.page = 1, .u = 2, .width = 1, .height = 1}, .y = 1, .advance = 5},
    };
    KilnWriter table = arena_writer(arena);
    kiln_font_write(&table, &(KilnFontContent){.page_count = 2,
                                               .glyph_count = 2,
                                               .kerning_count = 1,
                                               .line_height = 4,
                                               .glyphs = glyphs,
                                               .kernings = &(KilnKerning){'a', 0xE9, -2}});
    ArchiveMember members[] = {
        {.name = "f.10.pic", .bytes = text_bytes("\7")},
        {.name = "f.1.pic", .bytes = text_bytes("\2")},
        {.name = "f.kfn", .bytes = kiln_written(&table)},
        {.name = "f.pic", .bytes = text_bytes("\1")},
        {.name = "g.kfn", .bytes = kiln_written(&table)},
    };
    const KilnBytes file = archive_write(arena, members, KILN_COUNT(members), false);
    KilnArchive scene;
    KilnPagedFont font;
    assert_int_equal(kiln_archive_unpack((uint8_t *)file.data, file.size, file.size, &scene),
                     KILN_OK);
    assert_int_equal(kiln_find_font(&scene, "g.kfn", &font), KILN_NOT_FOUND);
    assert_int_equal(kiln_find_font(&scene, "f.pic", &font), KILN_WRONG_FORMAT);
    assert_int_equal(kiln_find_font(&scene, "f.kfn", &font), KILN_OK);
    kiln_draw_clear(&screen, 0);
    kiln_draw_text(&screen, &font, "a\xC3\xA9?\na", (KilnPlace){.x = 10, .y = 2, .centred = true});
    assert_int_equal(grid[2][7], texel(1, 1, 0));
    assert_int_equal(grid[3][8], texel(2, 2, 0));
    assert_int_equal(grid[6][9], texel(1, 1, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_is_flipped_about_its_place_and_clipped),
        JOB_TEST(text_finds_its_pages_and_follows_kerning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
