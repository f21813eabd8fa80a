// The tables of kinds and targets, and the linker's promises on seeded random games.
#include "converters/link/archive_write.h"
#include "converters/link/link.h"
#include "tests/support/unit.h"

static void the_tables_agree_with_each_other(void **state) {
    (void)state;
    for (int i = 0; target_at(i); i++) {
        const Target *target = target_at(i);
        assert_string_equal(target_choices[i].name, target->name);
        assert_non_null(target->memories[MEMORY_MAIN].name);
        assert_non_null(target_recipe(target, source_type_named("file"), NULL));
        for (const Recipe *recipe = target->recipes; recipe->tool; recipe++) {
            const SourceType *type = source_type_named(recipe->from);
            assert_non_null(type);
            assert_ptr_equal(target_recipe(target, type, recipe->as), recipe);
            if (recipe->shared_option)
                assert_non_null(option_find(recipe->tool->options, recipe->shared_option));
        }
    }
    assert_ptr_equal(asset_kind(1000), asset_kind(KILN_ASSET_FILE));
}

enum { ASSETS = 24, SCENES = 3 };

static AssetShape random_shape(Random *random) {
    if (random_below(random, 3) == 0)
        return (AssetShape){.kind = KILN_ASSET_SOUND,
                            .sound_bytes = 64 * (1 + random_below(random, 300))};
    AssetShape shape = {.kind = KILN_ASSET_TIM, .bpp = 4U << random_below(random, 3)};
    shape.cells = 1 + random_below(random, 8 * shape.bpp);
    shape.height = 1 + random_below(random, 128);
    shape.clut_width = shape.bpp < 16 ? 1U << shape.bpp : 0;
    shape.clut_rows = shape.bpp < 16;
    shape.video_bytes = 2 * shape.cells * shape.height;
    return shape;
}

static Link random_game(Arena *arena, Random *random) {
    Link link = {.machine = {.target = target_at(0)}, .compress = random_below(random, 2)};
    assert_true(machine_complete(arena, &link.machine));
    for (unsigned i = 0; i < SCENES; i++)
        LIST_PUSH(arena, &link.scenes, (AssetSet){.name = "scene"});
    for (unsigned i = 0; i < ASSETS; i++) {
        Asset asset = {.name = text_format(arena, "%u", random_next(random) >> i),
                       .shape = random_shape(random),
                       .pins = NO_PINS,
                       .palette_owner = i};
        asset.shape.size = random_below(random, 5000);
        asset.turn = asset.palette_turn = random_below(random, 2) ? 1 + random_below(random, 3) : 0;
        LIST_PUSH(arena, &link.assets, asset);
        for (unsigned scene = 0; scene < SCENES; scene++)
            if (random_below(random, 2))
                LIST_PUSH(arena, &link.scenes.items[scene].assets, i);
    }
    return link;
}

// Its pixels, its palette and its samples; sound RAM is one more row, above VRAM.
static VramRect area_of(const Asset *asset, unsigned part) {
    const AssetShape *shape = &asset->shape;
    const AssetPlace *at = &asset->place;
    const VramRect areas[] = {
        {at->x, at->y, (int)shape->cells, (int)shape->height},
        {at->clut_x, at->clut_y, (int)shape->clut_width, (int)shape->clut_rows},
        {(int)at->address, -1, (int)shape->sound_bytes, 1}};
    return areas[part];
}

static void check_pair(const Asset *a, const Asset *b) {
    for (unsigned part = 0; part < 3; part++) {
        for (unsigned other = 0; other < 3; other++) {
            const VramRect one = area_of(a, part), two = area_of(b, other);
            const bool shared = part == other && (a == b || (a->turn && a->turn == b->turn));
            if (shared && one.width && two.width)
                assert_true(one.x == two.x && one.y == two.y);
            else
                assert_false(vram_overlap(one, two));
        }
    }
}

static void only_assets_that_take_turns_overlap(void **state) {
    Job *job = *state;
    Random random = {1};
    for (int round = 0; round < 100; round++) {
        Link link = random_game(job->arena, &random);
        assert_true(link_pack(job->arena, &link, link.scenes.items, SCENES, PACK_THOROUGHLY));
        for (const AssetSet *scene = link.scenes.items; scene < link.scenes.items + SCENES;
             scene++) {
            for (size_t i = 0; i < scene->assets.count; i++) {
                const Asset *asset = &link.assets.items[scene->assets.items[i]];
                // A page is 256 texels each way, and starts every 64 cells.
                assert_true(asset->place.x % 64 + asset->shape.cells <= 16 * asset->shape.bpp);
                assert_true(asset->place.y % 256 + asset->shape.height <= 256);
                for (size_t j = 0; j <= i; j++)
                    check_pair(asset, &link.assets.items[scene->assets.items[j]]);
            }
        }
    }
}

static void the_count_of_main_ram_is_what_the_archive_asks_for(void **state) {
    Job *job = *state;
    Random random = {2};
    uint8_t content[5000] = {0};
    random_fill(&random, content + 100, sizeof content - 100); // packs, but only just
    for (int round = 0; round < 100; round++) {
        const Link link = random_game(job->arena, &random);
        const AssetSet *scene = &link.scenes.items[0];
        ArchiveMember members[ASSETS];
        for (size_t i = 0; i < scene->assets.count; i++) {
            const Asset *asset = &link.assets.items[scene->assets.items[i]];
            members[i] = (ArchiveMember){.name = asset->name,
                                         .kind = asset_stored_kind(asset),
                                         .bytes = {content, asset->shape.size}};
        }
        KilnArchive archive;
        const KilnBytes file =
            archive_write(job->arena, members, scene->assets.count, link.compress);
        assert_int_equal(kiln_archive_open(file, &archive), KILN_OK);
        assert_in_range(scene_load_bytes(&link, scene), archive.loaded_size,
                        archive.loaded_size + (link.compress ? 2 * KILN_ARCHIVE_SECTOR : 0));
    }
}

static void a_prepared_copy_counts_whether_or_not_anything_is_dropped(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    Link link = {.machine = {.target = target_at(0)}};
    assert_true(machine_complete(arena, &link.machine));
    AssetSet scene = {0};
    LIST_PUSH(arena, &link.assets,
              (Asset){.name = "a",
                      .shape = {.kind = KILN_ASSET_MODEL, .size = 1600, .prepared_bytes = 9000}});
    LIST_PUSH(arena, &scene.assets, 0);
    assert_int_equal(scene_cost(&link, &scene, MEMORY_MAIN), KILN_ARCHIVE_SECTOR + 9000);
    LIST_PUSH(arena, &link.assets,
              (Asset){.name = "b", .shape = {.kind = KILN_ASSET_TIM, .size = 3200}});
    LIST_PUSH(arena, &scene.assets, 1);
    // The directory takes 112 bytes, and the texture is gone.
    assert_int_equal(scene_cost(&link, &scene, MEMORY_MAIN), 112 + 1600 + 9000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(the_tables_agree_with_each_other),
        JOB_TEST(only_assets_that_take_turns_overlap),
        JOB_TEST(the_count_of_main_ram_is_what_the_archive_asks_for),
        JOB_TEST(a_prepared_copy_counts_whether_or_not_anything_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
