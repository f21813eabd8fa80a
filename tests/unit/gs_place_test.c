#include "converters/pack/gs_place.h"
#include "tests/support/unit.h"

static const GsScreen usual_screen = {640, 448, 2, 16, 16};

// Marks the nibbles of each word that a piece owns, block by block, and fails on any marked twice.
static void claim(uint8_t *nibbles, KilnGsPiece piece, uint32_t base) {
    const KilnGsLayout *layout = piece.layout;
    const KilnGsBuffer buffer = kiln_gs_buffer(layout, base, piece.width);
    const unsigned mask = kiln_gs_word_per_pixel(layout)
                              ? ((1U << layout->bits / 4) - 1) << layout->low_bit / 4
                              : 0xFF;
    for (uint32_t y = 0; y < piece.height; y += 1U << layout->block_height_log2) {
        for (uint32_t x = 0; x < piece.width; x += 1U << layout->block_width_log2) {
            const uint32_t block = kiln_gs_block(&buffer, x, y);
            assert_true(block < KILN_GS_BLOCKS && !(nibbles[block] & mask));
            nibbles[block] |= (uint8_t)mask;
        }
    }
}

static void assert_no_overlap(const GsScreen *screen, const GsItem *items, size_t count,
                              unsigned scene) {
    uint8_t nibbles[KILN_GS_BLOCKS] = {0};
    for (unsigned i = 0; i < screen->frames + !!screen->depth_bits; i++) {
        const unsigned bits = i < screen->frames ? screen->frame_bits : screen->depth_bits;
        static const unsigned by_bytes[] = {[2] = KILN_PSMCT16, KILN_PSMCT24, KILN_PSMCT32};
        const unsigned psm = by_bytes[bits / 8];
        claim(nibbles, (KilnGsPiece){kiln_gs_layout(psm), screen->width, screen->height},
              gs_screen_buffer(screen, i));
    }
    for (const GsItem *item = items; item < items + count; item++)
        for (unsigned i = 0; item->placed && i < KILN_GS_PIECES; i++)
            if (kiln_gs_piece(&item->shape, i).layout &&
                scenes_meet(item->scenes, (SceneSet){&scene, 1}))
                claim(nibbles, kiln_gs_piece(&item->shape, i), item->blocks[i]);
}

static void random_scenes_never_overlap(void **state) {
    static const uint8_t psms[] = {KILN_PSMCT32, KILN_PSMCT24, KILN_PSMCT16, KILN_PSMT8,
                                   KILN_PSMT4,   KILN_PSMT8H,  KILN_PSMT4HL, KILN_PSMT4HH};
    static const unsigned numbers[] = {0, 1, 2, 3};
    const Job *job = *state;
    Random random = {1};
    int fitted = 0;
    for (unsigned round = 0; round < 30; round++) {
        const GsScreen screen = {640, 224, 2, 16 + 8 * (round % 3), 16 + 8 * (round / 3 % 3)};
        GsItem items[150];
        const size_t count = 5 * round + 1;
        for (size_t i = 0; i < count; i++) {
            const uint32_t first = random_below(&random, 4);
            items[i] =
                (GsItem){{(uint16_t)random_between(&random, 1, 300),
                          (uint16_t)random_between(&random, 1, 300), psms[random_below(&random, 8)],
                          KILN_PSMCT32, (uint8_t)random_between(&random, 1, 4)},
                         {numbers + first, 1 + random_below(&random, 4 - first)}};
        }
        fitted += gs_place(job->arena, &screen, items, count, 4);
        for (unsigned scene = 0; scene < 4; scene++)
            assert_no_overlap(&screen, items, count, scene);
    }
    assert_in_range(fitted, 8, 29);
}

static void palettes_fill_the_gaps(void **state) {
    const Job *job = *state;
    GsItem item = {{256, 32, KILN_PSMT8, KILN_PSMCT32, 2}, scenes_only_first()};
    assert_true(gs_place(job->arena, &(GsScreen){0}, &item, 1, 1));
    assert_in_range(item.blocks[1], 1, 55);
    assert_in_range(item.blocks[KILN_GS_PALETTE], 1, 55);
}

static void memory_fills_to_the_last_block_and_no_further(void **state) {
    const Job *job = *state;
    enum { FIT = (KILN_GS_BLOCKS - 3 * 2240) / 64 };
    GsItem items[FIT + 1];
    for (size_t i = 0; i <= FIT; i++)
        items[i] = (GsItem){{64, 64, KILN_PSMCT32, KILN_PSMCT32, 1}, scenes_only_first()};
    assert_int_equal(gs_screen_end(&usual_screen), 3 * 2240);
    assert_true(gs_place(job->arena, &usual_screen, items, FIT, 1));
    assert_false(gs_place(job->arena, &usual_screen, items, FIT + 1, 1));
    assert_true(items[FIT - 1].placed && !items[FIT].placed);
    assert_int_equal(items[FIT].shortfall, 64);
}

static void top_bytes_of_24_bit_buffers_hold_textures(void **state) {
    const Job *job = *state;
    GsItem items[] = {{{512, 512, KILN_PSMT4HL, KILN_PSMCT32, 1}, scenes_only_first()},
                      {{512, 512, KILN_PSMT4HH, KILN_PSMCT32, 1}, scenes_only_first()}};
    assert_true(gs_place(job->arena, &(GsScreen){640, 448, 2, 24, 24}, items, 2, 1));
    assert_true(items[0].blocks[0] == 0 && items[1].blocks[0] == 0);
    assert_false(gs_place(job->arena, &(GsScreen){640, 448, 2, 32, 32}, items, 2, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(random_scenes_never_overlap),
        JOB_TEST(palettes_fill_the_gaps),
        JOB_TEST(memory_fills_to_the_last_block_and_no_further),
        JOB_TEST(top_bytes_of_24_bit_buffers_hold_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
