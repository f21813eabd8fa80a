#include <string.h>

#include "converters/pack/vram.h"
#include "tests/support/unit.h"

typedef LIST(VramBlock) Blocks;

typedef struct {
    Arena *arena;
    Random random;
    bool powers_of_two;
    int largest; // cells that a piece may cover
    Blocks blocks;
} Cutter;

// The shallowest depth at which a rectangle is legal where it lies, or a deeper one.
static void keep_piece(Cutter *cutter, VramRect rect) {
    VramBlock block = {rect, 4 << random_below(&cutter->random, 3), .scenes = scenes_only_first()};
    while (block.bpp < 16 && rect.x % 64 + rect.width > 16 * block.bpp)
        block.bpp *= 2;
    LIST_PUSH(cutter->arena, &cutter->blocks, block);
}

static void cut(Cutter *cutter, VramRect rect) {
    const bool fits_page = rect.x % 64 + rect.width <= 256;
    const bool small = rect.width * rect.height <= cutter->largest;
    if (fits_page &&
        ((small && random_below(&cutter->random, 3)) || (rect.width < 16 && rect.height < 16))) {
        keep_piece(cutter, rect);
        return;
    }
    const bool across =
        !fits_page || rect.height < 16 || (rect.width >= 16 && random_below(&cutter->random, 2));
    const int length = across ? rect.width : rect.height;
    const int at =
        cutter->powers_of_two ? length / 2 : random_between(&cutter->random, 4, length - 4);
    VramRect first = rect, second = rect;
    *(across ? &first.width : &first.height) = at;
    *(across ? &second.width : &second.height) -= at;
    *(across ? &second.x : &second.y) += at;
    cut(cutter, first);
    cut(cutter, second);
}

// Cuts all the free VRAM into legal textures, and keeps a random `percent` of its area.
static Blocks solvable_scene(Arena *arena, uint64_t seed, bool powers_of_two, int percent) {
    Cutter cutter = {arena, {seed}, powers_of_two, 1024 << seed % 6};
    for (int y = 0; y < 512; y += 256) {
        if (!powers_of_two)
            cut(&cutter, (VramRect){320, y, 704, 256});
        for (int x = 320, width = 64; powers_of_two && x < 1024;
             x += width, width = x < 512 ? 128 : 256)
            cut(&cutter, (VramRect){x, y, width, 256});
    }
    cut(&cutter, (VramRect){0, 480, 256, 32});
    cut(&cutter, (VramRect){256, 480, 64, 32});
    int spare = (1024 * 512 - 320 * 480) * (100 - percent) / 100;
    Blocks *blocks = &cutter.blocks;
    for (int i = 0; i < 2000; i++) {
        VramBlock *dropped = &blocks->items[random_below(&cutter.random, (uint32_t)blocks->count)];
        if (dropped->rect.width * dropped->rect.height > spare)
            continue;
        spare -= dropped->rect.width * dropped->rect.height;
        *dropped = blocks->items[--blocks->count];
    }
    return *blocks;
}

static void paint(uint8_t (*cells)[1024], VramRect rect) {
    assert_true(rect.x >= 0 && rect.y >= 0);
    assert_true(rect.x + rect.width <= 1024 && rect.y + rect.height <= 512);
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        assert_null(memchr(&cells[y][rect.x], 1, (size_t)rect.width));
        memset(&cells[y][rect.x], 1, (size_t)rect.width);
    }
}

// The rules, stated apart from the packer.
static void assert_sound(const Blocks *blocks, unsigned scene) {
    static uint8_t cells[512][1024];
    memset(cells, 0, sizeof cells);
    paint(cells, (VramRect){0, 0, 320, 480});
    for (const VramBlock *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (!block->placed || !scenes_meet(block->scenes, (SceneSet){&scene, 1}))
            continue;
        const VramRect rect = block->rect;
        paint(cells, rect);
        if (!block->bpp) {
            assert_int_equal(rect.x % 16, 0);
            continue;
        }
        assert_true((rect.x % 64 + rect.width) * 16 / block->bpp <= 256);
        assert_int_equal(rect.y / 256, (rect.y + rect.height - 1) / 256);
        assert_true(!block->align_x ||
                    (rect.x % block->align_x == 0 && rect.y % block->align_y == 0));
    }
}

static bool pack(Arena *arena, const Blocks *blocks, size_t scene_count, unsigned tries) {
    VramRects reserved = {0};
    vram_reserve_screen(arena, &reserved, 320, 240);
    const bool packed =
        vram_pack(arena, &reserved, blocks->items, blocks->count, scene_count, tries);
    for (unsigned scene = 0; scene < scene_count; scene++)
        assert_sound(blocks, scene);
    return packed;
}

static int seeds_packed(Arena *arena, bool powers_of_two, int percent) {
    int packed = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        const Blocks blocks = solvable_scene(arena, seed, powers_of_two, percent);
        packed += pack(arena, &blocks, 1, VRAM_ALL_TRIES);
    }
    print_message("# %d of 100 seeds pack at %d%%\n", packed, percent);
    return packed;
}

static void powers_of_two_fill_95_percent(void **state) {
    assert_in_range(seeds_packed(((Job *)*state)->arena, true, 95), 95, 100);
}

static void any_sizes_fill_85_percent(void **state) {
    assert_in_range(seeds_packed(((Job *)*state)->arena, false, 85), 95, 100);
}

static void blocks_in_several_scenes_overlap_in_none(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    static const unsigned numbers[] = {0, 1, 2, 3};
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Blocks blocks = {0};
        LIST_PUSH(arena, &blocks,
                  (VramBlock){{640, 0, 64, 200}, 4, .pinned = true, .scenes = {numbers, 4}});
        for (int i = 0; i < 60; i++) {
            const uint32_t first = random_below(&random, 4);
            const SceneSet scenes = {numbers + first, 1 + random_below(&random, 4 - first)};
            const int bpp = 4 << random_below(&random, 2), side = 8 << random_below(&random, 4);
            VramBlock block = {
                {0, 0, random_between(&random, 1, 64), random_between(&random, 1, 128)},
                bpp,
                .scenes = scenes};
            if (i % 5 == 0)
                block = (VramBlock){
                    {0, 0, side * bpp / 16, side}, bpp, side * bpp / 16, side, .scenes = scenes};
            LIST_PUSH(arena, &blocks, block);
            LIST_PUSH(arena, &blocks, (VramBlock){{0, 0, 1 << bpp, 1}, .scenes = scenes});
        }
        assert_true(pack(arena, &blocks, 4, VRAM_ALL_TRIES));
        assert_int_equal(blocks.items[0].rect.x, 640);
    }
}

static void overlapping_reservations_count_once(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    VramRects reserved = {0};
    vram_reserve_screen(arena, &reserved, 640, 480);
    LIST_PUSH(arena, &reserved, (VramRect){600, 0, 100, 10});
    assert_int_equal(vram_free_cells(arena, &reserved), 1024 * 512 - 640 * 480 - 600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(powers_of_two_fill_95_percent),
        JOB_TEST(any_sizes_fill_85_percent),
        JOB_TEST(blocks_in_several_scenes_overlap_in_none),
        JOB_TEST(overlapping_reservations_count_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
